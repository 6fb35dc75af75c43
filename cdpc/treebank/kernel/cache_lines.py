"""Moving arrays in compiled code, to suit the processor's cache."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from cdpc.arrays import CACHE_LINE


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


@intrinsic
def prefetch(typing_context: Any, array: Any) -> Any:
    """Start bringing an array into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given, number = context.make_array(array)(context, builder, arguments[0]), ir.IntType(32)
        first, size = (
            builder.bitcast(given.data, cgutils.voidptr_t),
            builder.mul(given.nitems, given.itemsize),
        )
        kind = ir.FunctionType(ir.VoidType(), [first.type, number, number, number])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        line = size.type(CACHE_LINE)
        with cgutils.for_range_slice(builder, size.type(0), size, line) as (offset, _):
            # For reading, soon, as data.
            builder.call(fetch, [builder.gep(first, [offset]), number(0), number(2), number(1)])
        return context.get_dummy_value()

    return types.void(array), generate
