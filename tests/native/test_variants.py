"""The code for each kind of processor."""

import subprocess
import sys

import pytest

from cdpc.machine.kernel.running import run_batch
from cdpc.native.lowering.emitting import emitted
from cdpc.native.signatures import declared_signature
from cdpc.native.variants import runs_here, variants
from cdpc.treebank.kernel.encoder import _read
from cdpc.treebank.kernel.running import parse_sentences

ELF_AARCH64 = 183

RESULTS = """
import sys, cdpc
from cdpc.native import objects
objects.runs_here = lambda variant: variant.level <= int(sys.argv[1])
for name in "english", "treebank":
    for result in cdpc.load(name).pipe(["The boys has left the the room.", "Who did you see?"]):
        print(result.tree, result.strength.hex())
"""


@pytest.mark.parametrize(
    "kernel",
    [_read, *(pytest.param(k, marks=pytest.mark.slow) for k in (parse_sentences, run_batch))],
)
def test_kernels_can_be_emitted_for_arm(kernel):
    (baseline,) = variants("aarch64-unknown-linux-gnu")
    code = emitted(kernel, declared_signature(kernel), baseline)
    assert (code[:4], code[18]) == (b"\x7fELF", ELF_AARCH64)


@pytest.mark.slow
def test_every_variant_gives_the_same_trees_and_strengths():
    levels = [str(variant.level) for variant in variants() if runs_here(variant)]
    outputs = {subprocess.check_output([sys.executable, "-c", RESULTS, n]) for n in levels}
    assert [len(output.splitlines()) for output in outputs] == [4]
