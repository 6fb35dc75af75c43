"""The native form of `multiply_tile`, with the best instructions that each variant has.

Each way gives the same whole numbers. The instructions are named outright, since LLVM finds them in
portable code for some processors and not for others, and is then five times as slow.
"""

from __future__ import annotations

from functools import reduce
from itertools import product
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from cdpc.native import vectors
from cdpc.native.lowering.vectors import INT, call, operation, picked, repeated
from cdpc.native.variants import AVX2, PORTABLE, VNNI
from cdpc.native.vectors import QUAD, QUADS_A_STRETCH, STRIP_COLUMNS, TILE_ROWS, TILE_STRIPS

Sums = dict[tuple[int, int], Any]
"""A variable for each row of the tile, and each column at which a vector starts."""


def integers(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


class _Dots:
    """For any processor. Inputs and weights come as a 32-bit quad for each column."""

    columns = 4
    """In one vector."""
    abreast = 1
    """How many vectors of columns have their sums in registers at once."""
    sums = integers(16, QUAD * columns)
    can_overflow = True

    def add(self, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
        left, right = (builder.bitcast(v, integers(8, self.sums.count)) for v in (inputs, weights))
        products = builder.mul(builder.zext(left, self.sums), builder.sext(right, self.sums))
        return builder.add(sums, products)

    def totals(self, builder: Any, sums: Any) -> Any:
        """32 bits for each column."""
        wide = builder.sext(sums, integers(32, self.sums.count))
        lanes = [[*range(n, self.sums.count, QUAD)] for n in range(QUAD)]
        return reduce(builder.add, (picked(builder, wide, some) for some in lanes))


class _Avx2Dots(_Dots):
    """A quad's first two products go to one 16-bit sum, and the others to a second."""

    columns, abreast = 8, 2
    sums = integers(16, 2 * columns)

    def add(self, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
        given = (builder.bitcast(v, integers(8, QUAD * self.columns)) for v in (inputs, weights))
        return builder.add(sums, call(builder, "llvm.x86.avx2.pmadd.ub.sw", self.sums, *given))

    def totals(self, builder: Any, sums: Any) -> Any:
        ones = self.sums([1] * self.sums.count)
        return call(builder, "llvm.x86.avx2.pmadd.wd", integers(32, self.columns), sums, ones)


class _VnniDots(_Dots):
    columns, abreast = 16, 2
    sums = integers(32, columns)
    can_overflow = False

    def add(self, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
        return call(builder, "llvm.x86.avx512.vpdpbusd.512", self.sums, sums, inputs, weights)

    def totals(self, builder: Any, sums: Any) -> Any:
        return sums


class _TileBuilder:
    def __init__(self, builder: Any, dots: _Dots, arguments: list[Any]) -> None:
        self.builder, self.dots = builder, dots
        self.inputs, self.weights, self.factors, self.out = arguments[:4]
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
        address = builder.gep(builder.bitcast(address, INT.as_pointer()), [offset])
        return builder.bitcast(address, kind.as_pointer())

    def _repeated_quad(self, row: int, quad: Any) -> Any:
        address = self._address(self.inputs, [self._after(self.first_row, row)], INT, quad)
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


@operation(vectors.multiply_tile, types.void, *[types.Array] * 4, types.Integer, types.Integer)
def _multiply_tile(builder: Any, *arguments: Any) -> None:
    """Every way is written, and the optimiser drops all but the variant's own."""
    level = call(builder, "cdpc_level", INT)
    for own, dots in {PORTABLE: _Dots(), AVX2: _Avx2Dots(), VNNI: _VnniDots()}.items():
        with builder.if_then(builder.icmp_signed("==", level, INT(own))):
            _TileBuilder(builder, dots, list(arguments)).emit()
