"""Compiling every entry ahead of time: `python -m cdpc.native.build [FOLDER]`.

With a folder, it gets every variant, for a wheel. Without one, the cache gets this processor's.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from cdpc.files import write_atomically
from cdpc.native.objects import best_variant, object_code, object_name, useful_variants
from cdpc.native.signatures import declared_signature
from cdpc.native.sources import is_entry, reached

_ROOT = Path(__file__).parents[2]
_ENTRY = re.compile(rb"^@\w*entry", re.MULTILINE)
_WORKERS = 3
"""Two entries take most of the time, and each worker takes half a gigabyte."""


def entries() -> list[Callable[..., Any]]:
    """The largest first."""
    files = [file for file in _ROOT.glob("cdpc/**/*.py") if _ENTRY.search(file.read_bytes())]
    modules = [import_module(".".join(f.relative_to(_ROOT).with_suffix("").parts)) for f in files]
    found = {value for module in modules for value in vars(module).values() if is_entry(value)}
    return sorted(found, key=lambda kernel: -len(reached(kernel)))


def build(folder: Path | None, kernel: Callable[..., Any]) -> None:
    signature = declared_signature(kernel)
    for variant in useful_variants(kernel) if folder else [best_variant(kernel)]:
        code = object_code(kernel, signature, variant)
        if folder:
            write_atomically(folder / object_name(kernel, signature, variant), code)


if __name__ == "__main__":
    with ProcessPoolExecutor(_WORKERS) as pool:
        list(pool.map(partial(build, Path(sys.argv[1]) if sys.argv[1:] else None), entries()))
