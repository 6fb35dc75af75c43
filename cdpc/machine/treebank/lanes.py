"""A vector of floats for compiled code, with `+`, `-` and `*`.

numba keeps a loop's running sums in memory; these stay in registers. Lanes are combined in a fixed
order, so a result is the same on every processor.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

LANES = 32
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)

Operation = Callable[[Any, Any, Any], Any]
"""Takes a builder and two vectors, and emits a third."""


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _FLOATS)


def picked(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """A vector of the listed lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The arguments, with a number standing for itself in every lane."""
    for kind, value in zip(signature.args, arguments, strict=True):
        if kind != _LANES:
            number = context.cast(builder, value, kind, types.float32)
            value = picked(
                builder, builder.insert_element(_FLOATS(None), number, _INT(0)), [0] * LANES
            )
        yield value


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    floats = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(floats.data, [arguments[1]]), _FLOATS.as_pointer())


def _holds_floats(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(typing_context: Any, array: Any, start: Any) -> Any:
    """The lanes from `start` on, counting through the whole array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (_LANES(array, types.intp), generate) if _holds_floats(array) else None


@intrinsic
def store(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return (types.void(array, types.intp, _LANES), generate) if _holds_floats(array) else None


@intrinsic
def copy_bytes(typing_context: Any, target: Any, source: Any) -> Any:
    """All of `source` to the start of `target`. A loop would take a short row byte by byte."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, of = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        cgutils.raw_memcpy(builder, to.data, of.data, of.nitems, of.itemsize)
        return context.get_dummy_value()

    return (types.void(target, source), generate) if target.layout == source.layout == "C" else None


def _of_two(operation: Operation, result: Any = _LANES) -> Any:
    @intrinsic
    def apply(typing_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return operation(builder, *_vectors(context, builder, signature, arguments))

        return result(left, right), generate

    return apply


def _across(operation: Operation) -> Any:
    @intrinsic
    def apply(typing_context: Any, lanes: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            vector = arguments[0]
            while (half := vector.type.count // 2) > 0:
                halves = (picked(builder, vector, [*range(n, n + half)]) for n in (0, half))
                vector = operation(builder, *halves)
            return builder.extract_element(vector, _INT(0))

        return types.float32(_LANES), generate

    return apply


def _choosing(comparison: str) -> Operation:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _bits_above(builder: Any, left: Any, right: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


larger, smaller = _of_two(_choosing(">")), _of_two(_choosing("<"))
"""Lane by lane. Where the first is NaN, they give the second."""
above = _of_two(_bits_above, types.int64)
"""A bit for each lane in which the first is greater."""
highest, total = _across(_choosing(">")), _across(ir.IRBuilder.fadd)


def _define(symbol: Callable[..., Any], operation: Operation) -> None:
    apply = _of_two(operation)

    @overload(symbol, jit_options={"forceinline": True})
    def _for_lanes(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _LANES in (left, right) else None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
