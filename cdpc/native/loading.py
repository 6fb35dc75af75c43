"""Loading an object file into this process. LLVM links it, so the user needs no linker."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from cdpc.native.objects import best_variant, object_code
from cdpc.native.signatures import Signature
from cdpc.native.variants import SYMBOL, Variant

_Wrapper = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.py_object] * 4)


@cache
def native(
    kernel: Callable[..., Any], signature: Signature, variant: Variant | None = None
) -> Callable[..., Any]:
    """By default, the best variant that this processor runs."""
    variant = variant or best_variant(kernel)
    code = object_code(kernel, signature, variant)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), variant.target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    wrapper = _Wrapper(engine.get_function_address(SYMBOL))
    engine.detach()  # the code must outlive daemon threads that are still in it at exit
    return lambda *arguments: wrapper(arguments, np.ndarray, TypeError, RuntimeError)
