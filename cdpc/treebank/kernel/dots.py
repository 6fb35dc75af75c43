"""Adding up products of bytes, with the best instructions that the processor has.

Each way gives the same whole numbers. The instructions are named outright, since LLVM finds them in
portable code for some processors and not for others, and is then five times as slow.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from cdpc.treebank.kernel.lanes import picked

QUAD = 4
"""Inputs are read so many at a time."""


def integers(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


class Dots:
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


class _Avx2Dots(Dots):
    """A quad's first two products go to one 16-bit sum, and the others to a second."""

    columns, abreast = 8, 2
    sums = integers(16, 2 * columns)

    def add(self, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
        given = (builder.bitcast(v, integers(8, QUAD * self.columns)) for v in (inputs, weights))
        return builder.add(sums, _call(builder, "llvm.x86.avx2.pmadd.ub.sw", self.sums, *given))

    def totals(self, builder: Any, sums: Any) -> Any:
        ones = self.sums([1] * self.sums.count)
        return _call(builder, "llvm.x86.avx2.pmadd.wd", integers(32, self.columns), sums, ones)


class _VnniDots(Dots):
    columns, abreast = 16, 2
    sums = integers(32, columns)
    can_overflow = False

    def add(self, builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
        return _call(builder, "llvm.x86.avx512.vpdpbusd.512", self.sums, sums, inputs, weights)

    def totals(self, builder: Any, sums: Any) -> Any:
        return sums


def best_dots(context: Any) -> Dots:
    """numba keys its cache on the same features."""
    features = context.codegen().magic_tuple()[2].split(",")
    if "+avx512vnni" in features:
        return _VnniDots()
    return _Avx2Dots() if "+avx2" in features else Dots()
