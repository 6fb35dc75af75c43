"""An entry's named tuples, in native code.

numba copies every array of a tuple into every call, and the kernel has some thirty. So it is taught
to pass a named tuple as one pointer.
"""

from __future__ import annotations

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.core.types.containers import BaseTuple, Tuple
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, register_model


class Reference(types.Type):
    def __init__(self, target: Any, columns: list[int]) -> None:
        """`columns` has the fixed length of each field's rows, or 0."""
        self.target, self.columns = target, columns
        super().__init__(name=f"Reference({target}, {columns})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


class _ForwardArray(types.Array):
    """An array that is never indexed from its end, which saves a test on every index."""

    def __init__(self, plain: Any) -> None:
        super().__init__(
            plain.dtype, plain.ndim, plain.layout, not plain.mutable, f"Forward({plain})"
        )
        self.plain = plain

    @property
    def key(self) -> tuple[Any, ...]:
        return "forward", self.plain


register_model(_ForwardArray)(models.ArrayModel)


def _unsigned(context: Any, builder: Any, kind: Any, index: Any) -> tuple[Any, Any]:
    if isinstance(kind, types.Integer):
        return types.uintp, context.cast(builder, index, kind, types.intp)
    if not isinstance(kind, BaseTuple):
        return kind, index
    pairs = zip(kind, cgutils.unpack_tuple(builder, index), strict=True)
    kinds, parts = zip(*(_unsigned(context, builder, *pair) for pair in pairs), strict=True)
    return Tuple(kinds), context.make_tuple(builder, Tuple(kinds), parts)


def _lower_indexing(operation: Any, *value: Any) -> None:
    @lower_builtin(operation, _ForwardArray, types.Integer, *value)
    @lower_builtin(operation, _ForwardArray, BaseTuple, *value)
    def index(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, place = _unsigned(context, builder, signature.args[1], arguments[1])
        plain = signature.return_type(signature.args[0].plain, kind, *signature.args[2:])
        return context.get_function(operation, plain)(
            builder, [arguments[0], place, *arguments[2:]]
        )


_lower_indexing(operator.getitem)
_lower_indexing(operator.setitem, types.Any)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, field: str) -> Any:
        kind = reference.target[reference.target.fields.index(field)]
        return _ForwardArray(kind) if isinstance(kind, types.Array) else kind


@lower_getattr_generic(Reference)
def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, field: str) -> Any:
    position = reference.target.fields.index(field)
    value = _load_constant(builder, cgutils.gep_inbounds(builder, pointer, 0, position))
    if columns := reference.columns[position]:
        array = context.make_array(reference.target[position])(context, builder, value)
        array.shape = builder.insert_value(array.shape, cgutils.intp_t(columns), 1)
        return array._getvalue()
    return value


def _load_constant(builder: Any, pointer: Any) -> Any:
    """Load an array's address and shape as constants, which LLVM can keep at hand."""
    kind = pointer.type.pointee
    if not isinstance(kind, ir.Aggregate):
        value = builder.load(pointer)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value
    whole = ir.Constant(kind, ir.Undefined)
    for position in range(len(kind.elements)):
        part = _load_constant(builder, cgutils.gep_inbounds(builder, pointer, 0, position))
        whole = builder.insert_value(whole, part, position)
    return whole


def address_of(builder: Any, value: Any) -> Any:
    address = cgutils.alloca_once_value(builder, value)
    # Through an empty instruction, so that no constant load can move before the store above.
    identity = ir.FunctionType(address.type, [address.type])
    return builder.asm(identity, "", "=r,0,~{memory}", [address], side_effect=True)
