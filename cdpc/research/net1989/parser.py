"""Parsing with the 1989 net: at each step the strongest legal action takes all."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.net_file import find_network
from cdpc.research.net1989.network import Network, ideal_outputs, one_thread
from cdpc.research.parser import UnprovedParser
from cdpc.research.running import LEAST_DISTANCE, Choice, Outcome, Proposal, run_machine
from cdpc.text.sentence import Sentence


def load_decider(path: Path, grammar: CompiledGrammar) -> Net1989Parser:
    grammar.refuse_patterns("the 1989 net")
    return Net1989Parser(grammar, find_network(path, grammar))


class Net1989Parser(UnprovedParser):
    def __init__(self, grammar: CompiledGrammar, network: Network) -> None:
        super().__init__(grammar)
        self.coding, self.network = Coding(grammar), network
        self.step_name = None  # the outputs stand for actions, which many rules share

    def run(self, sentences: Sequence[Sentence]) -> list[Outcome]:
        with one_thread():
            return [run_machine(Stepper(self.engine, one), self.propose) for one in sentences]

    def propose(self, stepper: Stepper, state: None = None) -> Proposal:
        inputs_on = self.coding.inputs_on(stepper)
        _, outputs = self.network.activations(self.coding.vector(inputs_on))
        winner, step = self._strongest_legal(stepper, outputs)
        distance = float(np.linalg.norm(outputs - ideal_outputs(winner, len(outputs))))
        distance = max(distance, LEAST_DISTANCE)
        choice = None if step is None else Choice(stepper.token, step, distance=distance)
        return Proposal(choice, inputs_on, fallback_distance=distance)

    def _strongest_legal(self, stepper: Stepper, outputs: Array) -> tuple[int, int | None]:
        """An output, and its template that fits best, which says what readings the words keep."""
        for output in np.argsort(-outputs, kind="stable").tolist():
            if legal := list(filter(stepper.is_legal, self.coding.outputs[output])):
                return output, min(legal, key=stepper.misses)
        return -1, None
