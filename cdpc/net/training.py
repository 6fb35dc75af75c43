"""Training a grammar's net, and keeping it only with a proof."""

from __future__ import annotations

from pathlib import Path

import attrs
import numpy as np

from cdpc.errors import CheckFailed
from cdpc.language.locations import BUNDLE
from cdpc.machine.net import Net, untrained_repairs
from cdpc.machine.net_file import NET_FILE, write_net
from cdpc.net.bands import train_bands
from cdpc.net.repair.options import RepairOptions
from cdpc.program import folders, store
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Progress, silent
from cdpc.proof.agreement import prove
from cdpc.proof.proved import read_proved_net

USUAL_REPAIR = RepairOptions()


def train_net(
    grammar: CompiledGrammar,
    seed: int = 0,
    progress: Progress = silent,
    repair: RepairOptions | None = USUAL_REPAIR,
) -> Net:
    """A proved net, or CheckFailed with a counterexample. Without `repair` it only skips."""
    advance = progress("templates", 1)
    templates = train_bands(grammar.cubes, np.random.default_rng(seed))
    advance(1)
    net = Net(grammar.fingerprint, templates, untrained_repairs(grammar))
    if counterexample := prove(net, grammar):
        raise CheckFailed(f"{grammar.name}: no proof: {counterexample.describe(grammar)}")
    if repair is None or not _learns_repairs(grammar):
        return net
    from cdpc.net.repair.training import train_repairs

    # The repair outputs are capped, so the proof holds whatever they learn.
    return attrs.evolve(net, repairs=train_repairs(grammar, repair, seed, progress))


def _learns_repairs(grammar: CompiledGrammar) -> bool:
    """Patterns are repaired by a search, so only written rules need the net's repairs."""
    return grammar.phrases is None or grammar.phrases.has_start_packets


def net_folder(path: Path) -> Path:
    """Where to write a net: beside the compiled grammar, but never into cdpc's own files."""
    folder = folders.compiled_folder(path)
    return folders.output_folder(path) if folder == folders.folder_in(BUNDLE, path) else folder


def train_grammar(
    path: Path,
    *,
    seed: int | None = None,
    force: bool = False,
    progress: Progress = silent,
    repair: RepairOptions | None = USUAL_REPAIR,
) -> Path | None:
    """Train a compiled grammar's net. Returns the file written, or None if the net was fresh.

    A net does not record its seed, so giving one always trains.
    """
    grammar = store.read_compiled(path)
    if not force and seed is None and _has_fresh_net(path, grammar, repair):
        return None
    file = net_folder(path) / NET_FILE
    write_net(file, train_net(grammar, seed or 0, progress, repair))
    return file


def _has_fresh_net(path: Path, grammar: CompiledGrammar, repair: RepairOptions | None) -> bool:
    """Whether the stored net has repairs as asked. Options other than the usual always train."""
    try:
        net = read_proved_net(path, grammar)
    except folders.StaleOutput:
        return False
    if not _learns_repairs(grammar):
        return True
    has_repairs = len(net.repairs.hidden_bias) > 0
    return repair == (USUAL_REPAIR if has_repairs else None)
