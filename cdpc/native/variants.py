"""The kinds of processor that native code is made for."""

from __future__ import annotations

from typing import Any, NamedTuple

import llvmlite.binding as llvm

PORTABLE, AVX2, VNNI = range(3)
SYMBOL = "cdpc_call"
"""The one function that an object file exports."""


class Variant(NamedTuple):
    name: str
    level: int
    triple: str
    processor: str
    features: str = ""

    def target_machine(self) -> Any:
        """For code that may be loaded at any address, however far from the libraries it calls."""
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        llvm.initialize_native_asmparser()
        features = ",".join(f"+{feature}" for feature in self.features.split())
        relocation = "static" if self.triple.startswith("x86") else "default"
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.processor, features, 3, relocation, jit=True)


def variants(triple: str = llvm.get_process_triple()) -> list[Variant]:
    """From the baseline up."""
    if not triple.startswith("x86_64"):
        return [Variant("baseline", PORTABLE, triple, "generic")]
    avx2 = "avx2 bmi bmi2 f16c fma lzcnt movbe popcnt"
    vnni = "avx512f avx512bw avx512cd avx512dq avx512vl avx512vnni"
    return [
        Variant("baseline", PORTABLE, triple, "x86-64"),
        Variant("avx2", AVX2, triple, "x86-64-v3", avx2),
        Variant("vnni", VNNI, triple, "x86-64-v4", f"{avx2} {vnni}"),
    ]


def runs_here(variant: Variant) -> bool:
    return not variant.features or all(
        map(llvm.get_host_cpu_features().get, variant.features.split())
    )
