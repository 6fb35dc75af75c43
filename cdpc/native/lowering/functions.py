"""Lowering kernels to LLVM's code, and no further.

numba would link, optimise and emit each function with all that it calls, at every level of the
call tree. Doing that once, for the entry, is several times quicker.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from cdpc.native.sources import mark_of, reached


class _UnlinkedLibrary(JITCodeLibrary):
    def add_llvm_module(self, module: Any) -> None:
        self._shared_module = module

    def finalize(self) -> None:
        # numba stores each function's environment in a variable, so those must exist.
        variables = [str(v) for v in self._shared_module.global_variables if "NumbaEnv" in v.name]
        self._final_module = llvm.parse_assembly("\n".join(variables))
        self._finalize_final_module()


class _Compiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _UnlinkedLibrary(self.state.targetctx.codegen(), "kernel")


# Without numba's runtime, passing arrays around does no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": _Compiler}
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@cache
def _register(function: Callable[..., Any], role: str) -> None:
    register_jitable(forceinline=role == "inlined", **_OPTIONS, **_NO_WRAPPERS)(function)
    if role == "expanded":  # as `njit` marks it; the other way to inline drops writes as dead code
        vars(function).update(targetoptions={"inline": "always"}, py_func=function)


def lowered(kernel: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    """numba's result of compiling for these types."""
    for value in reached(kernel).values():
        if found := mark_of(value):
            _register(value, found.role)
    return numba.njit(kinds, **_OPTIONS, **_NO_WRAPPERS)(kernel).overloads[kinds]


def link_into(module: Any, library: Any) -> None:
    """Add a function's code, and that of all that it calls."""
    libraries = [library]
    for library in libraries:
        module.link_in(library._get_module_for_linking(), preserve=True)
        if isinstance(library, _UnlinkedLibrary):
            called = dict.fromkeys(library._linking_libraries)
            libraries += [other for other in called if other not in libraries]
