"""The native forms of the products of bytes, with the best instructions that each variant has.

The instructions are named outright, since LLVM finds them in portable code for some processors and
not for others, and is then five times as slow. Without VNNI, a lane holds two 16-bit sums.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import types

from cdpc.native import vectors
from cdpc.native.lowering.vectors import INT, INTS, Lanes, call, halves, operation, picked, repeated
from cdpc.native.variants import AVX2, VNNI
from cdpc.native.vectors import LANES

_SUMS = Lanes(types.int32)
_SHORTS = ir.VectorType(ir.IntType(16), 2 * LANES)


def _is_level(builder: Any, level: int) -> Any:
    return builder.icmp_signed("==", call(builder, "cdpc_level", INT), INT(level))


def _by_level(builder: Any, portable: Any, avx2: Any, vnni: Any) -> Any:
    """Every way is written, and the optimiser drops all but the variant's own."""
    portable, avx2, vnni = (builder.bitcast(value, INTS) for value in (portable, avx2, vnni))
    older = builder.select(_is_level(builder, AVX2), avx2, portable)
    return builder.select(_is_level(builder, VNNI), vnni, older)


def _instruction(builder: Any, name: str, result: Any, *given: Any) -> Any:
    """An x86 instruction, on as many registers as the vectors fill."""
    if _bits(given[0].type) == _bits(result):
        return call(builder, f"llvm.x86.{name}", result, *given)
    parts = zip(*(halves(builder, vector) for vector in given), strict=True)
    low, high = (_instruction(builder, name, result, *part) for part in parts)
    return picked(builder, low, [*range(2 * low.type.count)], high)


def _bits(vector: Any) -> int:
    return vector.count * vector.element.width


def _split(builder: Any, shift: Any, pairs: Any) -> tuple[Any, Any]:
    """The two halves of each lane, each as a whole lane."""
    bits = pairs.type(pairs.type.element.width // 2)
    return shift(builder.shl(pairs, bits), bits), shift(pairs, bits)


@operation(vectors.has_vnni, types.boolean)
def _has_vnni(builder: Any) -> Any:
    return _is_level(builder, VNNI)


@operation(vectors.no_sums, _SUMS)
def _no_sums(builder: Any) -> Any:
    return INTS(None)


@operation(vectors.add_products, _SUMS, Lanes, Lanes, types.Array, types.Integer)
def _add_products(builder: Any, sums: Any, weights: Any, inputs: Any, start: Any) -> Any:
    address = builder.bitcast(builder.gep(inputs.data, [start]), INT.as_pointer())
    quads = repeated(builder, builder.load(address, align=1), INTS)
    vnni = _instruction(
        builder, "avx512.vpdpbusd.512", ir.VectorType(INT, 16), sums, quads, weights
    )
    octets = [builder.bitcast(v, ir.VectorType(ir.IntType(8), 4 * LANES)) for v in (quads, weights)]
    avx2 = _instruction(builder, "avx2.pmadd.ub.sw", ir.VectorType(_SHORTS.element, 16), *octets)
    sums, quads, weights = (builder.bitcast(v, _SHORTS) for v in (sums, quads, weights))
    factors = _split(builder, builder.lshr, quads), _split(builder, builder.ashr, weights)
    portable = builder.add(*map(builder.mul, *factors))
    return _by_level(builder, builder.add(sums, portable), builder.add(sums, avx2), vnni)


@operation(vectors.whole_sums, _SUMS, Lanes)
def _whole_sums(builder: Any, sums: Any) -> Any:
    shorts = builder.bitcast(sums, _SHORTS)
    avx2 = _instruction(builder, "avx2.pmadd.wd", ir.VectorType(INT, 8), shorts, _SHORTS(1))
    return _by_level(builder, builder.add(*_split(builder, builder.ashr, sums)), avx2, sums)
