"""Training a grammar's net, and keeping it only with a proof."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from cdpc.errors import CheckFailed
from cdpc.language.locations import BUNDLE
from cdpc.learning.bands import train_bands
from cdpc.learning.progress import Progress, silent
from cdpc.machine import store
from cdpc.machine.compiled import CompiledGrammar
from cdpc.machine.kernel import layout as at
from cdpc.machine.net import Net, RepairLayers
from cdpc.machine.net_file import NET_FILE, write_net
from cdpc.proof.agreement import prove
from cdpc.proof.proved import read_proved_net

HIDDEN_UNITS = 16


def train_net(grammar: CompiledGrammar, seed: int = 0, progress: Progress = silent) -> Net:
    """A proved net, or CheckFailed with a counterexample."""
    random = np.random.default_rng(seed)
    advance = progress("templates", len(grammar.cubes))
    templates = train_bands(grammar.cubes, grammar.bit_count, random, advance)
    net = Net(grammar.fingerprint, templates, _untaught_repairs(grammar, random))
    if counterexample := prove(net, grammar):
        raise CheckFailed(f"{grammar.name}: no proof: {counterexample.describe(grammar)}")
    return net


def _untaught_repairs(grammar: CompiledGrammar, random: np.random.Generator) -> RepairLayers:
    """Random weights, under a bias for skipping and then for closing."""
    repairs = at.FIRST_FORCED + len(grammar.cubes)
    bias = np.zeros(repairs, np.int64)
    bias[[at.SKIP, at.CLOSE]] = 3000, 2000
    return RepairLayers(
        random.integers(-1, 2, (grammar.bit_count, HIDDEN_UNITS), dtype=np.int8),
        np.zeros(HIDDEN_UNITS, np.int32),
        random.integers(-1, 2, (repairs, HIDDEN_UNITS), dtype=np.int8),
        bias,
        np.zeros(3, np.int64),
    )


def net_folder(path: Path) -> Path:
    """Where to write a net: beside the compiled grammar, but never into cdpc's own files."""
    folder = store.compiled_folder(path)
    return store.output_folder(path) if folder == BUNDLE / store.output_folder(path) else folder


def train_grammar(
    path: Path, *, seed: int = 0, force: bool = False, progress: Progress = silent
) -> Path | None:
    """Train a compiled grammar's net. Returns the file written, or None if the net was fresh."""
    grammar = store.read_compiled(path)
    if not force and _has_fresh_net(path, grammar):
        return None
    file = net_folder(path) / NET_FILE
    write_net(file, train_net(grammar, seed, progress))
    return file


def _has_fresh_net(path: Path, grammar: CompiledGrammar) -> bool:
    try:
        read_proved_net(path, grammar)
    except store.StaleOutput:
        return False
    return True
