"""Compiling the kernel's inner functions for linking only.

numba optimises each function together with all that it calls and emits machine code for it, at
every level of the call tree. Only the entry point is ever run, so doing that once is several
times quicker.
"""

from __future__ import annotations

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        whole = self._get_module_for_linking()
        # numba stores each function's environment in a variable, so those must exist.
        environments = [str(v) for v in whole.global_variables if "NumbaEnv" in v.name]
        self._final_module = llvm.parse_assembly("\n".join(environments))
        super()._finalize_final_module()


class LinkOnlyCompiler(Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), "linked")
