"""Which files make up a grammar, found without compiling it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cdpc.errors import CdpcError
from cdpc.files import read_text
from cdpc.language import tokens
from cdpc.language.locations import find_import
from cdpc.language.sources import Read

Stamp = tuple[int, int, int] | None

file_names = lru_cache(maxsize=128)(tokens.file_names)


def read_files(grammar: Path, read: Read = read_text) -> dict[Path, str]:
    """The text of the grammar and of all that it imports. Faults are left for the compiler."""
    files, seen, texts = [grammar], {grammar.resolve()}, {}
    for importer in files:
        try:
            texts[importer] = read(importer)
        except CdpcError:
            texts[importer] = ""
        for name in file_names(texts[importer], ("import",)):
            if (file := find_import(name, importer)) and file.resolve() not in seen:
                seen.add(file.resolve())
                files.append(file)
    return texts


def stamps(paths: Iterable[Path]) -> dict[Path, Stamp]:
    """A path's stamp changes when a file there is made, written, replaced or removed."""
    found: dict[Path, Stamp] = dict.fromkeys(paths)
    for path in found:
        with suppress(OSError, ValueError):
            status = path.stat()
            found[path] = status.st_ino, status.st_size, status.st_ctime_ns
    return found
