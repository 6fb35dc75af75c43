"""A vector of floats for compiled code, with `+`, `-` and `*`.

One that is loaded from 16-bit integers stays so while only such are added to it.
numba keeps a loop's running sums in memory; these stay in registers. Lanes are combined in a fixed
order, so a result is the same on every processor.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 32
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)

Operation = Callable[[Any, Any, Any], Any]
"""Takes a builder and two vectors, and emits a third."""


class _LanesType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(name=f"Lanes({element})")


_LANES, _SHORT_LANES = _LanesType(types.float32), _LanesType(types.int16)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


def picked(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """A vector of the listed lanes of another."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def repeated(builder: Any, number: Any, kind: Any) -> Any:
    """A vector with the number in every lane."""
    return picked(builder, builder.insert_element(kind(None), number, _INT(0)), [0] * kind.count)


def _vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The arguments as floats, with a number standing for itself in every lane."""
    for kind, value in zip(signature.args, arguments, strict=True):
        if kind == _SHORT_LANES:
            value = builder.sitofp(value, _FLOATS)
        elif kind != _LANES:
            value = repeated(builder, context.cast(builder, value, kind, types.float32), _FLOATS)
        yield value


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    lanes = context.get_value_type(_LanesType(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), lanes.as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, start: Any) -> Any:
    """The lanes from `start` on, counting through the whole array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=2)

    return (_LanesType(array.dtype)(array, types.intp), generate) if array.layout == "C" else None


@intrinsic
def store(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=2)
        return context.get_dummy_value()

    return (types.void(array, types.intp, lanes), generate) if array.layout == "C" else None


@intrinsic
def _add_shorts(typing_context: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return left(left, right), generate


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
    on_floats = _of_two(operation)

    @overload(symbol, jit_options={"forceinline": True})
    def _for_lanes(left: Any, right: Any) -> Any:
        stays_short = symbol is operator.add and left == right == _SHORT_LANES
        apply = _add_shorts if stays_short else on_floats

        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if _LanesType in (type(left), type(right)) else None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
