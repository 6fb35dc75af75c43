"""Whole rows of int64 whose length is a multiple of LINE, such as sets of atoms."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.native.jit import inlined
from cdpc.native.vectors import LINE, Lanes, load_line, store


@inlined
def line_at(array: Array, row: int, column: int) -> Lanes:
    return load_line(array, row * array.shape[1] + column)


@inlined
def put_line(array: Array, row: int, column: int, line: Lanes) -> None:
    store(array, row * array.shape[1] + column, line)


@inlined
def copy_row(target: Array, row: int, source: Array, source_row: int) -> None:
    for column in range(0, target.shape[1], LINE):
        put_line(target, row, column, line_at(source, source_row, column))


@inlined
def clear_row(array: Array, row: int) -> None:
    for column in range(0, array.shape[1], LINE):
        put_line(array, row, column, line_at(array, row, column) ^ line_at(array, row, column))
