"""The innermost tile of a matrix product, written in LLVM, as numba would not vectorise it."""

from __future__ import annotations

from itertools import product
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from cdpc.treebank.kernel.dots import best_dots, integers
from cdpc.treebank.kernel.lanes import repeated

STRIP_COLUMNS = 16
"""A quad of weights for so many columns fills a cache line."""
TILE_ROWS, TILE_STRIPS = 4, 2
QUADS_A_STRETCH = 24
"""After so many, 16-bit sums are moved to 32 bits."""
_INT = ir.IntType(32)

Sums = dict[tuple[int, int], Any]
"""A variable for each row of the tile, and each column at which a vector starts."""


class _TileBuilder:
    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder, self.dots = builder, best_dots(context)
        self.inputs, self.weights, self.factors, self.out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments[:4], strict=True)
        )
        self.first_row, self.first_strip = arguments[4:]
        self.index = self.first_row.type
        self.ints = integers(32, self.dots.columns)
        self.floats = ir.VectorType(ir.FloatType(), self.dots.columns)

    def emit(self) -> None:
        columns = range(0, TILE_STRIPS * STRIP_COLUMNS, self.dots.columns)
        for first in range(0, len(columns), self.dots.abreast):
            for key, total in self._totals(columns[first : first + self.dots.abreast]).items():
                self._store(*key, self.builder.sitofp(self.builder.load(total), self.floats))

    def _totals(self, columns: range) -> Sums:
        builder, quads = self.builder, self.builder.extract_value(self.weights.shape, 1)
        if not self.dots.can_overflow:
            return self._stretch(columns, self.index(0), quads)
        totals, step = self._zeros(columns, self.ints), self.index(QUADS_A_STRETCH)
        with cgutils.for_range_slice(builder, self.index(0), quads, step) as (first, _):
            end = builder.add(first, step)
            end = builder.select(builder.icmp_signed("<", end, quads), end, quads)
            for key, sums in self._stretch(columns, first, end).items():
                more = self.dots.totals(builder, builder.load(sums))
                builder.store(builder.add(builder.load(totals[key]), more), totals[key])
        return totals

    def _zeros(self, columns: range, kind: Any) -> Sums:
        keys = product(range(TILE_ROWS), columns)
        return {key: cgutils.alloca_once_value(self.builder, kind(None)) for key in keys}

    def _stretch(self, columns: range, first: Any, end: Any) -> Sums:
        builder, sums = self.builder, self._zeros(columns, self.dots.sums)
        with cgutils.for_range(builder, end, start=first) as loop:
            for (row, column), total in sums.items():
                given = self._repeated_quad(row, loop.index), self._quads(column, loop.index)
                builder.store(self.dots.add(builder, builder.load(total), *given), total)
        return sums

    def _after(self, first: Any, offset: int) -> Any:
        return self.builder.add(first, self.index(offset))

    def _address(self, array: Any, indices: list[Any], kind: Any, offset: Any) -> Any:
        """`offset` counts 32-bit values along the remaining axes."""
        builder = self.builder
        address = builder.bitcast(array.data, ir.IntType(8).as_pointer())
        for axis, index in enumerate(indices):
            stride = builder.extract_value(array.strides, axis)
            address = builder.gep(address, [builder.mul(index, stride)])
        address = builder.gep(builder.bitcast(address, _INT.as_pointer()), [offset])
        return builder.bitcast(address, kind.as_pointer())

    def _repeated_quad(self, row: int, quad: Any) -> Any:
        address = self._address(self.inputs, [self._after(self.first_row, row)], _INT, quad)
        return repeated(self.builder, self.builder.load(address, align=1), self.ints)

    def _quads(self, column: int, quad: Any) -> Any:
        strip, offset = divmod(column, STRIP_COLUMNS)
        indices = [self._after(self.first_strip, strip), quad]
        address = self._address(self.weights, indices, self.ints, self.index(offset))
        return self.builder.load(address, align=1)

    def _store(self, row: int, column: int, sums: Any) -> None:
        builder = self.builder
        offset = self._after(builder.mul(self.first_strip, self.index(STRIP_COLUMNS)), column)
        scales, biases = (
            builder.load(self._address(self.factors, [self.index(n)], self.floats, offset), align=4)
            for n in range(2)
        )
        target = self._address(self.out, [self._after(self.first_row, row)], self.floats, offset)
        builder.store(builder.fadd(builder.fmul(sums, scales), biases), target, align=4)


@intrinsic
def multiply_tile(
    typing_context: Any, inputs: Any, weights: Any, factors: Any, out: Any, row: Any, strip: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _TileBuilder(context, builder, signature, arguments).emit()
        return context.get_dummy_value()

    return types.void(inputs, weights, factors, out, types.intp, types.intp), generate
