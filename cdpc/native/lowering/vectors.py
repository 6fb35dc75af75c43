"""The native forms of `cdpc.native.vectors`, and of `lowest_bit`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from cdpc.arrays import CACHE_LINE
from cdpc.native import vectors
from cdpc.native.jit import lowest_bit
from cdpc.native.vectors import LANES, LINE

INT, _LONG, _FLOATS = ir.IntType(32), ir.IntType(64), ir.VectorType(ir.FloatType(), LANES)
INTS = ir.VectorType(INT, LANES)


class Lanes(types.Type):
    def __init__(self, element: Any, count: int = LANES) -> None:
        self.element, self.count = element, count
        super().__init__(name=f"Lanes({element}, {count})")


_FLOAT_LANES, _LINE = Lanes(types.float32), Lanes(types.int64, LINE)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def picked(builder: Any, vector: Any, lanes: list[int], more: Any = None) -> Any:
    """A vector of the listed lanes of one, which `more` continues."""
    return builder.shuffle_vector(vector, more or vector, ir.VectorType(INT, len(lanes))(lanes))


def halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    return [picked(builder, vector, [*range(n, n + half)]) for n in (0, half)]


def repeated(builder: Any, number: Any, kind: Any) -> Any:
    """A vector with the number in every lane."""
    return picked(builder, builder.insert_element(kind(None), number, INT(0)), [0] * kind.count)


def operation(function: Any, result: Any, *takes: Any) -> Callable[..., Any]:
    """Register an emitter, which gets a builder and the arguments of a call to the function.

    `result` is a type, or finds it from the arguments' types.
    """

    @infer_global(function)
    class _Typing(AbstractTemplate):
        def generic(self, kinds: tuple[Any, ...], keywords: Any) -> Any:
            fits = len(kinds) == len(takes) and all(map(isinstance, kinds, takes))
            if not fits or any(getattr(kind, "layout", "C") != "C" for kind in kinds):
                return None
            return (result if isinstance(result, types.Type) else result(*kinds))(*kinds)

    def lower(emit: Any, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = map(partial(_ready, context, builder), takes, signature.args, arguments)
        return emit(builder, *given) or context.get_dummy_value()

    return lambda emit: lower_builtin(function, *takes)(partial(lower, emit))


def _ready(context: Any, builder: Any, taken: Any, kind: Any, value: Any) -> Any:
    if taken is types.Array:
        return context.make_array(kind)(context, builder, value)
    if taken is types.Number:
        return repeated(builder, context.cast(builder, value, kind, types.float32), _FLOATS)
    return context.cast(builder, value, kind, types.intp) if taken is types.Integer else value


def _address(builder: Any, array: Any, start: Any, count: int) -> Any:
    lanes = ir.VectorType(array.data.type.pointee, count)
    return builder.bitcast(builder.gep(array.data, [start]), lanes.as_pointer())


def _loaded(builder: Any, array: Any, start: Any, count: int = LANES) -> Any:
    return builder.load(_address(builder, array, start, count), align=1)


@operation(vectors.load, lambda array, start: Lanes(array.dtype), types.Array, types.Integer)
def _load(builder: Any, array: Any, start: Any) -> Any:
    return _loaded(builder, array, start)


@operation(vectors.store, types.void, types.Array, types.Integer, Lanes)
def _store(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, start, lanes.type.count), align=2)


@operation(vectors.load_line, _LINE, types.Array, types.Integer)
def _load_line(builder: Any, array: Any, start: Any) -> Any:
    return _loaded(builder, array, start, LINE)


@operation(vectors.nonzero_lanes, types.int64, Lanes)
def _nonzero_lanes(builder: Any, line: Any) -> Any:
    return _as_bits(builder, builder.icmp_unsigned("!=", line, line.type(0)))


@operation(vectors.chosen, _FLOAT_LANES, types.Integer, Lanes, types.Number)
def _chosen(builder: Any, bits: Any, if_on: Any, if_off: Any) -> Any:
    flags = builder.bitcast(builder.trunc(bits, INT), ir.VectorType(cgutils.bool_t, LANES))
    return builder.select(flags, if_on, if_off)


@operation(vectors.digest, types.int64, Lanes)
def _digest(builder: Any, line: Any) -> Any:
    kind, factors = line.type, list(vectors.DIGEST_FACTORS)
    low = builder.mul(builder.and_(line, kind(2**32 - 1)), kind(factors[:LINE]))
    high = builder.mul(builder.lshr(line, kind(32)), kind(factors[LINE:]))
    return _across(ir.IRBuilder.add, builder, builder.add(low, high))


@operation(vectors.dot, types.int32, types.Array, types.Array)
def _dot(builder: Any, left: Any, right: Any) -> Any:
    sums = cgutils.alloca_once_value(builder, INTS(0))
    with cgutils.for_range_slice(builder, _LONG(0), left.nitems, _LONG(LANES)) as (start, _):
        factors = (builder.sext(_loaded(builder, array, start), INTS) for array in (left, right))
        builder.store(builder.add(builder.load(sums), builder.mul(*factors)), sums)
    return call(builder, f"llvm.vector.reduce.add.v{LANES}i32", INT, builder.load(sums))


@operation(vectors.copy_bytes, types.void, types.Array, types.Array)
def _copy_bytes(builder: Any, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(builder, target.data, source.data, source.nitems, source.itemsize)


@operation(vectors.copy_piece, types.void, *(types.Array, types.Integer) * 2)
def _copy_piece(builder: Any, target: Any, position: Any, source: Any, start: Any) -> None:
    ends = builder.gep(target.data, [position]), builder.gep(source.data, [start])
    cgutils.raw_memcpy(builder, *ends, _LONG(vectors.PIECE), 1)


@operation(vectors.prefetch, types.void, types.Array)
def _prefetch(builder: Any, array: Any) -> None:
    first = builder.bitcast(array.data, cgutils.voidptr_t)
    size = builder.mul(array.nitems, array.itemsize)
    with cgutils.for_range_slice(builder, _LONG(0), size, _LONG(CACHE_LINE)) as (offset, _):
        how = INT(0), INT(2), INT(1)  # for reading, soon, as data
        call(builder, "llvm.prefetch.p0", ir.VoidType(), builder.gep(first, [offset]), *how)


@operation(lowest_bit, types.int64, types.Integer)
def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.and_(builder.cttz(mask, cgutils.false_bit), _LONG(63))


def _choose(comparison: str, builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _LONG)


def _bits_above(builder: Any, left: Any, right: Any) -> Any:
    return _as_bits(builder, builder.fcmp_ordered(">", left, right))


def _on_floats(emit: Any, builder: Any, *given: Any) -> Any:
    return emit(builder, *(v if v.type == _FLOATS else builder.sitofp(v, _FLOATS) for v in given))


def _add(builder: Any, left: Any, right: Any) -> Any:
    if _FLOATS in (left.type, right.type):
        return _on_floats(ir.IRBuilder.fadd, builder, left, right)
    return builder.add(left, right)


def _across(emit: Any, builder: Any, vector: Any) -> Any:
    while vector.type.count > 1:
        vector = emit(builder, *halves(builder, vector))
    return builder.extract_element(vector, INT(0))


for _takes in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
    operation(operator.add, lambda a, b: a if a == b else _FLOAT_LANES, *_takes)(_add)
    operation(vectors.above, types.int64, *_takes)(partial(_on_floats, _bits_above))
    for _function, _emit in [
        (operator.sub, ir.IRBuilder.fsub),
        (operator.mul, ir.IRBuilder.fmul),
        (operator.truediv, ir.IRBuilder.fdiv),
        (vectors.larger, partial(_choose, ">")),
        (vectors.smaller, partial(_choose, "<")),
    ]:
        operation(_function, _FLOAT_LANES, *_takes)(partial(_on_floats, _emit))
for _name in "and_", "or_", "xor":
    operation(getattr(operator, _name), _LINE, Lanes, Lanes)(getattr(ir.IRBuilder, _name))
operation(vectors.highest, types.float32, Lanes)(partial(_across, partial(_choose, ">")))
operation(vectors.total, types.float32, Lanes)(partial(_across, ir.IRBuilder.fadd))
