"""From a kernel to an object file. It is lowered once, and optimised for each variant."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.compiler_lock import global_compiler_lock

import cdpc.native.lowering.products  # noqa: F401
from cdpc.native.lowering.functions import link_into, lowered
from cdpc.native.lowering.records import Reference
from cdpc.native.lowering.wrapper import Wrapper
from cdpc.native.signatures import Kind, Record, Signature, example
from cdpc.native.variants import SYMBOL, Variant


def _passed(kind: Kind) -> Any:
    plain = numba.typeof(example(kind))
    if isinstance(kind, Record):
        return Reference(plain, [getattr(field, "columns", 0) for field in kind.fields])
    return plain


@cache
def _whole_module(kernel: Callable[..., Any], signature: Signature) -> Any:
    result = lowered(kernel, tuple(map(_passed, signature)))
    module = llvm.parse_assembly(str(Wrapper(kernel, result).module))
    link_into(module, result.library)
    module.verify()
    return module


@global_compiler_lock
def emitted(kernel: Callable[..., Any], signature: Signature, variant: Variant) -> bytes:
    module, machine = _whole_module(kernel, signature).clone(), variant.target_machine()
    module.link_in(llvm.parse_assembly(f"define i32 @cdpc_level() {{ ret i32 {variant.level} }}"))
    module.triple, module.data_layout = variant.triple, str(machine.target_data)
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name != SYMBOL:
            value.linkage = "internal"
        elif value.name in ("numba_frexp", "numba_ldexp"):
            value.name = value.name.removeprefix("numba_")  # the C library's own
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    # LLVM would end the process that loads such a call.
    missing = [function.name for function in module.functions if function.is_declaration]
    if calls := [name for name in missing if "numba" in name or name.startswith("NRT_")]:
        raise TypeError(f"{kernel.__name__} needs numba at run time, for {', '.join(calls)}")
    return machine.emit_object(module)
