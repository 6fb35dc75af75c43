"""The types of a kernel's arguments, as its annotations declare them or as values have them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Tuple = TypeVar("Tuple")


class Numbers(NamedTuple):
    """A C-contiguous array, or at rank 0 a number."""

    dtype: np.dtype[Any]
    rank: int
    columns: int = 0
    """If not 0, the length of every row, which native code then takes as a constant."""


class Record(NamedTuple):
    named_tuple: Any
    fields: tuple[Kind, ...]


Kind = Numbers | Record
Signature = tuple[Kind, ...]


def declared_signature(annotated: Callable[..., Any]) -> Signature:
    """Of a function's parameters, or a named tuple's fields."""
    hints = get_type_hints(annotated, include_extras=True)
    hints.pop("return", None)
    return tuple(_declared(hint, f"{annotated.__name__}.{name}") for name, hint in hints.items())


def _declared(hint: Any, name: str) -> Kind:
    if get_origin(hint) is Annotated:
        array, *shape = get_args(hint)
        _, dtype = get_args(array)
        return Numbers(np.dtype(*get_args(dtype)), *shape)
    if hasattr(hint, "_fields"):
        return Record(hint, declared_signature(hint))
    if hint in (int, float, bool, np.float32):
        return Numbers(np.dtype(hint), 0)
    raise TypeError(f"{name} must be annotated with its dtype and rank, as in Array1[np.int64]")


def kind_of(value: Any) -> Kind:
    if isinstance(value, tuple):
        return Record(type(value), tuple(map(kind_of, value)))
    array = np.asarray(value)
    return Numbers(array.dtype, array.ndim)


def example(kind: Kind) -> Any:
    """A value of this kind, with no elements in its arrays."""
    if isinstance(kind, Record):
        return kind.named_tuple(*map(example, kind.fields))
    return np.zeros((0, kind.columns) if kind.columns else (0,) * kind.rank, kind.dtype)[()]


@cache
def blank(named_tuple: type[Tuple]) -> Tuple:
    """With empty arrays, for a caller that fills only the fields that its kernel reads."""
    return example(_declared(named_tuple, named_tuple.__name__))
