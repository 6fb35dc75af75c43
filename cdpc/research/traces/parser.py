"""The trace net: one layer from the input bits to the steps that were seen, masked by legality."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.model_file import read_net, write_net
from cdpc.research.parser import UnprovedParser
from cdpc.research.running import Outcome, Proposal, choose, run_machine, softmax
from cdpc.text.sentence import Sentence

_KIND = "trace net"


class Network(NamedTuple):
    steps: Array
    """[outputs]: the template that each output stands for."""
    weights: Array
    """[bits, outputs]."""
    bias: Array


class Legality:
    """Which steps the machine can carry out. It reads their preconditions, not their patterns."""

    def __init__(self, grammar: CompiledGrammar, steps: Array) -> None:
        wants = np.zeros((grammar.bit_count, len(steps)), np.float32)
        for output, step in enumerate(steps):
            for bit, wanted in grammar.encoding.legal[step].items():
                wants[bit, output] = 1 if wanted else -1
        self._bits = np.flatnonzero(wants.any(axis=1))
        self._wants = wants[self._bits]
        self._best = self._wants.clip(min=0).sum(axis=0)

    def mask(self, bits: Array) -> Array:
        """[..., outputs], from [..., bits]."""
        return np.asarray(bits[..., self._bits] @ self._wants == self._best)


class TraceParser(UnprovedParser):
    def __init__(self, grammar: CompiledGrammar, network: Network) -> None:
        super().__init__(grammar)
        self._network, self._legality = network, Legality(grammar, network.steps)

    def run(self, sentences: Sequence[Sentence]) -> list[Outcome]:
        return [run_machine(Stepper(self.engine, one), self._propose) for one in sentences]

    def _propose(self, stepper: Stepper, state: None) -> Proposal:
        bits = stepper.bits()
        if not (legal := self._legality.mask(bits)).any():
            return Proposal(None)
        steps, weights, bias = self._network
        outputs = softmax(weights[bits.nonzero()].sum(axis=0) + bias, legal)
        return Proposal(choose(stepper.token, outputs, steps), bits.tobytes())


def write_model(path: Path, grammar: CompiledGrammar, network: Network) -> None:
    write_net(path, _KIND, grammar, network._asdict())


def load_model(path: Path) -> TraceParser:
    grammar, arrays = read_net(path, _KIND)
    return TraceParser(grammar, Network(*(arrays[name] for name in Network._fields)))
