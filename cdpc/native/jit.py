"""Marking the kernel's functions, and compiling them on demand. Importing this costs nothing."""

from __future__ import annotations

import hashlib
import inspect
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Arrays = TypeVar("Arrays")

# Without numba's runtime, passing arrays around does no reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_registering = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def kernel(function: Function) -> Function:
    """Mark a function as callable from compiled code. It stays a plain Python function."""
    _unregistered.append((function, {"forceinline": False}))  # else callers pass theirs on
    return function


def inlined(function: Function) -> Function:
    """Like `kernel`, for the inner loop, where a call would cost more than the work."""
    _unregistered.append((function, {"forceinline": True}))
    return function


def by_reference(arrays: Arrays) -> Arrays:
    """An entry point passes its named tuples through this. In plain Python it does nothing.

    Their arrays then take no negative index. The entry point must leave writing to them to the
    functions that it calls, since numba takes its own writes for dead code.
    """
    return arrays


def lowest_bit(mask: int) -> int:
    """The position of the lowest bit that is on, or 0."""
    return (int(mask & -mask) >> 1).bit_length()


def compiled(function: Function) -> Function:
    """The numba version of a marked function, kept on disk between runs."""
    with _registering:
        return cast(Function, _compiled(function))


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    from numba.extending import register_jitable

    import cdpc.native.intrinsics  # noqa: F401
    from cdpc.native.linking import LinkOnlyCompiler
    from cdpc.native.numba_cache import cached_njit

    while _unregistered:
        marked, options = _unregistered.pop()
        register_jitable(pipeline_class=LinkOnlyCompiler, **options, **_OPTIONS)(marked)

    # numba notices edits to the entry's file only, but it keys its cache on the name too.
    files = sorted(file for folder in _source_folders(function) for file in folder.glob("*.py"))
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
    function.__qualname__ = f"{function.__name__}_{version}"
    return cached_njit(nogil=True, **_OPTIONS)(function)


def _source_folders(entry: Callable[..., Any]) -> set[Path]:
    """Where an entry's code and constants may come from: the folders of all that it can call."""
    modules, pending = {__name__}, [entry.__module__]
    while pending:
        modules.add(name := pending.pop())
        for value in vars(sys.modules[name]).values():
            home = getattr(value, "__module__", None) if inspect.isfunction(value) else None
            if home and home.startswith("cdpc.") and home not in modules:
                pending.append(home)
    return {Path(inspect.getfile(sys.modules[name])).parent for name in modules}
