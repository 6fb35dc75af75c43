"""The array types, and arrays that start on a line of the processor's cache."""

from __future__ import annotations

import math
from ctypes import addressof, c_char
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

# What native code is given: C-contiguous arrays of one rank and dtype, as in `Array2[np.int32]`.
_Element = TypeVar("_Element", bound=np.generic)
Array1 = Annotated[np.ndarray[Any, np.dtype[_Element]], 1]
Array2 = Annotated[np.ndarray[Any, np.dtype[_Element]], 2]
Array3 = Annotated[np.ndarray[Any, np.dtype[_Element]], 3]

CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Like `np.empty`, starting on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + CACHE_LINE, np.uint8)
    address = addressof(c_char.from_buffer(room.data))  # much quicker than `room.ctypes`
    return np.ndarray(shape, dtype, room, -address % CACHE_LINE)


def aligned_copy(array: Array) -> Array:
    copy = aligned(array.shape, array.dtype)
    copy[...] = array
    return copy


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """For all the numbers in these ranges, one after another: its range's position, and itself."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """The distinct rows of small integers in order, and the position among them of each given row.

    Sorting one number for each row is many times quicker than `np.unique` along an axis.
    """
    lowest = np.array([column.min(initial=0) for column in columns])
    shape = np.array([column.max(initial=0) for column in columns]) - lowest + 1
    keys = np.ravel_multi_index(tuple(columns - lowest[:, None]), shape)
    distinct, positions = np.unique(keys, return_inverse=True)
    return np.column_stack(np.unravel_index(distinct, shape)) + lowest, positions
