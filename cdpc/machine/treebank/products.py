"""Matrix products of small whole numbers.

They are exact, so no result depends on the other sentences in a batch, and with 16-bit operands
they take half the time of the floating-point library's. numba does not find the vector
instructions by itself, so the innermost tile is written in LLVM's portable ones.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from cdpc.machine.kernel.jit import compiled, kernel
from cdpc.machine.kernel.layout import Array

TILE_ROWS, TILE_COLUMNS = 4, 16
_LANES = 8
_ROWS_IN_CACHE = 64
_INT = ir.IntType(32)
_SUMS, _PAIRS = ir.VectorType(_INT, _LANES), ir.VectorType(ir.IntType(16), 2 * _LANES)


def rounded_up(size: int, step: int) -> int:
    return size + -size % step


def packed(weights: Array) -> Array:
    """(K, N) weights in the order read: tile, pair of rows, column, row of the pair."""
    rows, columns = weights.shape
    padded = np.pad(weights.astype(np.int16), ((0, rows % 2), (0, -columns % TILE_COLUMNS)))
    return padded.reshape(len(padded) // 2, 2, -1, TILE_COLUMNS).transpose(2, 0, 3, 1).copy()


class _TileBuilder:
    """Emits the code for `_tile`."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        self.left, self.right, self.out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments[:3], strict=True)
        )
        self.row, self.tile = arguments[3:]

    def emit(self) -> None:
        builder, halves = self.builder, range(TILE_COLUMNS // _LANES)
        rows = [builder.add(self.row, self.row.type(offset)) for offset in range(TILE_ROWS)]
        sums = [[cgutils.alloca_once_value(builder, _SUMS(None)) for _ in halves] for _ in rows]
        with cgutils.for_range(builder, builder.extract_value(self.right.shape, 1)) as loop:
            place = self._address(self.right, [self.tile, loop.index], _PAIRS)
            weights = [builder.load(builder.gep(place, [_INT(half)]), align=2) for half in halves]
            for row, totals in zip(rows, sums, strict=True):
                pair = self._repeated_pair(row, loop.index)
                for total, columns in zip(totals, weights, strict=True):
                    builder.store(
                        builder.add(builder.load(total), self._dots(pair, columns)), total
                    )
        for row, totals in zip(rows, sums, strict=True):
            self._store(row, totals)

    def _address(self, array: Any, indices: list[Any], kind: Any) -> Any:
        builder = self.builder
        address = builder.bitcast(array.data, ir.IntType(8).as_pointer())
        for axis, index in enumerate(indices):
            offset = builder.mul(index, builder.extract_value(array.strides, axis))
            address = builder.gep(address, [offset])
        return builder.bitcast(address, kind.as_pointer())

    def _pick(self, vector: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, _SUMS(lanes))

    def _repeated_pair(self, row: Any, pair: Any) -> Any:
        builder = self.builder
        both = builder.load(builder.gep(self._address(self.left, [row], _INT), [pair]), align=2)
        first = builder.insert_element(_SUMS(None), both, _INT(0))
        return builder.bitcast(self._pick(first, [0] * _LANES), _PAIRS)

    def _dots(self, left: Any, right: Any) -> Any:
        """The dot product of each pair: one instruction on x86."""
        builder, wide = self.builder, ir.VectorType(_INT, 2 * _LANES)
        terms = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
        return builder.add(*(self._pick(terms, list(range(n, 2 * _LANES, 2))) for n in (0, 1)))

    def _store(self, row: Any, totals: list[Any]) -> None:
        builder, floats = self.builder, ir.VectorType(ir.FloatType(), _LANES)
        column = builder.mul(self.tile, self.tile.type(TILE_COLUMNS))
        place = self._address(self.out, [row, column], floats)
        for half, total in enumerate(totals):
            value = builder.sitofp(builder.load(total), floats)
            builder.store(value, builder.gep(place, [_INT(half)]), align=4)


@intrinsic
def _tile(typing_context: Any, left: Any, right: Any, out: Any, row: Any, tile: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _TileBuilder(context, builder, signature, arguments).emit()
        return context.get_dummy_value()

    return types.void(left, right, out, types.intp, types.intp), generate


@kernel
def multiply(left: Array, right: Array, out: Array, rows: int) -> None:
    """16-bit `left` times `packed` weights. `left` and `out` have room for whole tiles."""
    for tile in range(len(right)):
        for row in range(0, rows, TILE_ROWS):
            _tile(left, right, out, row, tile)


def _multiply_floats(left: Array, right: Array, out: Array, narrowed: Array) -> None:
    for first in range(0, len(left), len(narrowed)):
        rows = min(len(narrowed), len(left) - first)
        for row in range(rows):
            source, target = left[first + row], narrowed[row]
            for column in range(len(source)):
                target[column] = np.int32(source[column])
        multiply(narrowed, right, out[first:], rows)


class Matrix:
    """8-bit weights, for multiplying floats that hold whole numbers of up to 16 bits."""

    def __init__(self, weights: Array) -> None:
        self._packed, self._columns = packed(weights), weights.shape[1]

    def applied_to(self, left: Array) -> Array:
        tiles, pairs = self._packed.shape[:2]
        out = np.empty((rounded_up(len(left), TILE_ROWS), tiles * TILE_COLUMNS), np.float32)
        narrowed = np.zeros((_ROWS_IN_CACHE, 2 * pairs), np.int16)
        compiled(_multiply_floats)(left, self._packed, out, narrowed)
        return np.ascontiguousarray(out[: len(left), : self._columns])
