"""The compiled forms of `by_reference` and `lowest_bit`.

numba copies every array of a tuple into every call, and the kernel has some thirty. So it is taught
to pass a named tuple as one pointer.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, models, overload, register_model

from cdpc.machine.kernel.jit import by_reference, lowest_bit


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(name=f"Reference({target})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, field: str) -> Any:
        return reference.target[reference.target.fields.index(field)]


@lower_getattr_generic(Reference)
def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, field: str) -> Any:
    position = reference.target.fields.index(field)
    return _load_constant(builder, cgutils.gep_inbounds(builder, pointer, 0, position))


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


@intrinsic
def _address_of(typing_context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = cgutils.alloca_once_value(builder, arguments[0])
        # Through an empty instruction, so that no constant load can move before the store above.
        identity = ir.FunctionType(address.type, [address.type])
        return builder.asm(identity, "", "=r,0,~{memory}", [address], side_effect=True)

    return Reference(value)(value), generate


# Inlined, so that the tuple lives in the caller's frame.
@overload(by_reference, inline="always")
def _by_reference(arrays: Any) -> Any:
    def implementation(arrays: Any) -> Any:
        return _address_of(arrays)

    return implementation


@overload(lowest_bit, jit_options={"forceinline": True})
def _lowest_bit(mask: Any) -> Any:
    def implementation(mask: Any) -> Any:
        return trailing_zeros(types.int64(mask)) & 63

    return implementation
