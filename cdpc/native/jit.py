"""Marking kernels, and getting their native code. Importing this costs nothing.

A marked function stays plain Python. It allocates nothing, and no bound is checked in it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from cdpc.native.signatures import declared_signature, kind_of
from cdpc.native.sources import is_entry, mark

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Mark a function as callable from native code."""
    return mark(function, "kernel")


def inlined(function: Function) -> Function:
    """Like `kernel`, for the inner loop, where a call would cost more than the work."""
    return mark(function, "inlined")


def expanded(function: Function) -> Function:
    """Like `inlined`, for a function that returns part of an array."""
    return mark(function, "expanded")


def entry(function: Function) -> Function:
    """Mark a kernel that Python calls, so that the wheel holds its native code.

    Each parameter is annotated as a number, an array such as `Array2[np.int32]`, or a named tuple
    of those. A named tuple is passed on as one pointer, and its arrays take no negative index.
    """
    return mark(function, "entry")


def scalar_entry(function: Function) -> Function:
    """Like `entry`, for a kernel that wider vectors do not speed up. It has only the baseline."""
    return mark(function, "scalar entry")


def lowest_bit(mask: int) -> int:
    """The position of the lowest bit that is on, or 0."""
    return (int(mask & -mask) >> 1).bit_length()


@cache
def compiled(function: Function) -> Function:
    """A kernel's native code, which checks its arguments' types and releases the GIL.

    A kernel that is no `entry` is compiled when it is called, for the types that it is given.
    """
    from cdpc.native.loading import native

    def specialised(*arguments: Any) -> Any:
        return native(function, tuple(map(kind_of, arguments)))(*arguments)

    if is_entry(function):
        return cast(Function, native(function, declared_signature(function)))
    return cast(Function, specialised)
