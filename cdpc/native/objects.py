"""Finding a kernel's object file: in the install, in the user's cache, or else by compiling it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from cdpc.errors import InputError
from cdpc.files import cache_folder, write_atomically
from cdpc.native.signatures import Signature
from cdpc.native.sources import key_of, reached, role_of
from cdpc.native.variants import VNNI, Variant, runs_here, variants
from cdpc.native.vectors import add_products

INSTALLED = Path(__file__).with_name("built")


def useful_variants(kernel: Callable[..., Any]) -> list[Variant]:
    """Only products of bytes gain from VNNI."""
    if role_of(kernel) == "scalar entry":
        return variants()[:1]
    multiplies = any(value is add_products for value in reached(kernel).values())
    return [variant for variant in variants() if multiplies or variant.level < VNNI]


def best_variant(kernel: Callable[..., Any]) -> Variant:
    return [*filter(runs_here, useful_variants(kernel))][-1]


def object_name(kernel: Callable[..., Any], signature: Signature, variant: Variant) -> str:
    return f"{kernel.__name__.lstrip('_')}-{key_of(kernel, signature)}-{variant.name}.o"


def object_code(kernel: Callable[..., Any], signature: Signature, variant: Variant) -> bytes:
    """Where the cache cannot be written, each process compiles for itself."""
    name = object_name(kernel, signature, variant)
    cached = cache_folder() / name
    for path in (INSTALLED / name, cached):
        with suppress(OSError):
            return path.read_bytes()

    from filelock import FileLock

    from cdpc.native.lowering.emitting import emitted

    with ExitStack() as held:
        with suppress(OSError):  # processes that want the same file wait for the first
            held.enter_context(FileLock(cached.parent / "locks" / name))
            return cached.read_bytes()
        code = emitted(kernel, signature, variant)
        with suppress(InputError):
            write_atomically(cached, code)
        return code
