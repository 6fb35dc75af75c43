"""Matrix products of bytes.

Sums are whole numbers, so no result depends on the processor or on the other sentences in a batch.
They are kept in 16 bits for as long as they cannot overflow, which doubles the speed. numba does
not find the vector instructions by itself, so the innermost tile is written in LLVM's portable
ones.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from cdpc.machine.kernel.jit import kernel
from cdpc.machine.kernel.layout import Array
from cdpc.machine.treebank.cache_lines import aligned, aligned_copy
from cdpc.machine.treebank.lanes import picked

TILE_ROWS, TILE_COLUMNS = 4, 16
QUAD = 4
"""Inputs are read so many at a time. The first two go to one 16-bit sum, the others to a second."""
_QUADS_A_STRETCH = 24
"""After so many, the 16-bit sums are moved to 32 bits."""
_MOST_SHORT, _MOST_WEIGHT = 2**15 - 1, 127
_WIDTH = 8
_INT = ir.IntType(32)
_INTS, _FLOATS = ir.VectorType(_INT, _WIDTH), ir.VectorType(ir.FloatType(), _WIDTH)
_SHORTS, _BYTES = ir.VectorType(ir.IntType(16), 2 * _WIDTH), ir.VectorType(ir.IntType(8), 32)


class Matrix(NamedTuple):
    weights: Array
    """In the order read: tile, quad, column, row of the quad."""
    factors: Array
    """Each column's scale, and its bias."""


def rounded_up(size: int, step: int) -> int:
    return size + -size % step


def new_matrix(weights: Array, bias: Array | float, zero: int) -> Matrix:
    """For `(inputs - zero) @ weights + bias`, where inputs run from 0 to twice `zero`."""
    rows, columns = weights.shape
    padded = np.pad(weights.astype(np.float64), ((0, -rows % QUAD), (0, -columns % TILE_COLUMNS)))
    scales = _safe_scales(padded, 2 * zero)
    whole = np.rint(padded / scales)
    biases = -zero * whole.sum(axis=0) * scales
    biases[:columns] += bias
    factors = np.array([scales, biases], np.float32)
    tiles = whole.astype(np.int8).reshape(len(whole) // QUAD, QUAD, -1, TILE_COLUMNS)
    return Matrix(aligned_copy(tiles.transpose(2, 0, 3, 1)), aligned_copy(factors))


def _safe_scales(weights: Array, most_input: int) -> Array:
    """For each column, a step so coarse that no inputs can overflow a 16-bit sum."""
    padded = np.pad(weights, ((0, -len(weights) % (QUAD * _QUADS_A_STRETCH)), (0, 0)))
    sums = padded.reshape(-1, _QUADS_A_STRETCH, 2, 2, weights.shape[1])
    reach = np.maximum(sums.clip(0).sum(axis=(1, 3)), (-sums).clip(0).sum(axis=(1, 3)))
    room = _MOST_SHORT // most_input - _QUADS_A_STRETCH  # rounding adds up to a half to each
    return (
        np.maximum(reach.max(axis=(0, 1)) / room, abs(weights).max(axis=0) / _MOST_WEIGHT) + 1e-30
    )


def new_inputs(rows: int, columns: int, level: int = 0) -> Array:
    """With spare rows, since products read whole tiles and quads."""
    return np.full((rows + TILE_ROWS + QUAD, columns), level, np.uint8)


def new_products(rows: int, matrix: Matrix) -> Array:
    return aligned((rounded_up(rows, TILE_ROWS), matrix.factors.shape[1]), np.float32)


class _TileBuilder:
    """Emits the code for `_tile`."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        self.inputs, self.weights, self.factors, self.out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments[:4], strict=True)
        )
        first_row, self.tile = arguments[4:]
        self.index = first_row.type
        self.rows = [builder.add(first_row, self.index(offset)) for offset in range(TILE_ROWS)]

    def emit(self) -> None:
        builder, totals = self.builder, self._zeros(_INTS)
        quads, step = builder.extract_value(self.weights.shape, 1), self.index(_QUADS_A_STRETCH)
        with cgutils.for_range_slice(builder, self.index(0), quads, step) as (first, _):
            end = builder.add(first, step)
            sums = self._stretch(
                first, builder.select(builder.icmp_signed("<", end, quads), end, quads)
            )
            for key, total in totals.items():
                self._add(total, self._sums_of_pairs(builder.load(sums[key])))
        for (row, half), total in totals.items():
            self._store(self.rows[row], half, builder.sitofp(builder.load(total), _FLOATS))

    def _zeros(self, kind: Any) -> dict[tuple[int, int], Any]:
        """A running sum for each row and each half of the columns."""
        keys = [(row, half) for row in range(TILE_ROWS) for half in range(TILE_COLUMNS // _WIDTH)]
        return {key: cgutils.alloca_once_value(self.builder, kind(None)) for key in keys}

    def _stretch(self, first: Any, end: Any) -> dict[tuple[int, int], Any]:
        builder, sums = self.builder, self._zeros(_SHORTS)
        with cgutils.for_range(builder, end, start=first) as loop:
            columns = self._address(self.weights, [self.tile, loop.index], _BYTES)
            for (row, half), total in sums.items():
                weights = builder.load(builder.gep(columns, [_INT(half)]), align=1)
                self._add(total, self._dots(self._repeated_quad(row, loop.index), weights))
        return sums

    def _add(self, total: Any, more: Any) -> None:
        self.builder.store(self.builder.add(self.builder.load(total), more), total)

    def _address(self, array: Any, indices: list[Any], kind: Any) -> Any:
        builder = self.builder
        address = builder.bitcast(array.data, ir.IntType(8).as_pointer())
        for axis, index in enumerate(indices):
            offset = builder.mul(index, builder.extract_value(array.strides, axis))
            address = builder.gep(address, [offset])
        return builder.bitcast(address, kind.as_pointer())

    def _repeated_quad(self, row: int, quad: Any) -> Any:
        builder = self.builder
        address = builder.gep(self._address(self.inputs, [self.rows[row]], _INT), [quad])
        first = builder.insert_element(_INTS(None), builder.load(address, align=1), _INT(0))
        return builder.bitcast(picked(builder, first, [0] * _WIDTH), _BYTES)

    def _alternate(self, vector: Any) -> list[Any]:
        return [picked(self.builder, vector, [*range(n, vector.type.count, 2)]) for n in (0, 1)]

    def _sums_of_pairs(self, shorts: Any) -> Any:
        builder, half = self.builder, _INTS([16] * _WIDTH)
        pairs = builder.bitcast(shorts, _INTS)
        return builder.add(builder.ashr(pairs, half), builder.ashr(builder.shl(pairs, half), half))

    def _dots(self, inputs: Any, weights: Any) -> Any:
        """Each pair's dot product. It never reaches the limits, which make it one instruction."""
        builder, wide = self.builder, ir.VectorType(_INT, _SHORTS.count)
        pairs = zip(self._alternate(inputs), self._alternate(weights), strict=True)
        dots = builder.add(
            *(builder.mul(builder.zext(a, wide), builder.sext(b, wide)) for a, b in pairs)
        )
        for comparison, limit in ((">", -_MOST_SHORT - 1), ("<", _MOST_SHORT)):
            limits = wide([limit] * wide.count)
            dots = builder.select(builder.icmp_signed(comparison, dots, limits), dots, limits)
        return builder.trunc(dots, _SHORTS)

    def _store(self, row: Any, half: int, sums: Any) -> None:
        builder = self.builder
        column = builder.add(
            builder.mul(self.tile, self.index(TILE_COLUMNS)), self.index(half * _WIDTH)
        )
        scales, biases = (
            builder.load(self._address(self.factors, [self.index(n), column], _FLOATS), align=4)
            for n in range(2)
        )
        value = builder.fadd(builder.fmul(sums, scales), biases)
        builder.store(value, self._address(self.out, [row, column], _FLOATS), align=4)


@intrinsic
def _tile(
    typing_context: Any, inputs: Any, weights: Any, factors: Any, out: Any, row: Any, tile: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _TileBuilder(context, builder, signature, arguments).emit()
        return context.get_dummy_value()

    return types.void(inputs, weights, factors, out, types.intp, types.intp), generate


@kernel
def multiply(inputs: Array, matrix: Matrix, out: Array, rows: int) -> None:
    """The first rows of `new_inputs`, into `new_products`."""
    for tile in range(len(matrix.weights)):
        for row in range(0, rows, TILE_ROWS):
            _tile(inputs, matrix.weights, matrix.factors, out, row, tile)
