"""The inputs and outputs of the 1989 net."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import packet_atom
from cdpc.program.program import CELLS, Action

PLACES = (*CELLS, "current", "last")
"""The buffer, and the top node with its attachments. No packets, registers or nodes below."""


class Coding:
    """An input for each feature at each place, and an output for each distinct list of actions."""

    def __init__(self, grammar: CompiledGrammar) -> None:
        packets = {packet_atom(packet.name) for packet in grammar.program.packets}
        atoms = [name for name in grammar.atom_names if name and name not in packets]
        self.inputs = [(place, name) for place in PLACES for name in atoms]
        self._input_numbers = {pair: number for number, pair in enumerate(self.inputs)}
        groups: dict[tuple[Action, ...], list[int]] = {}
        for number, template in enumerate(grammar.templates):
            # A rule that only changes packets would leave the net's input as it was, for ever.
            if not all(_only_changes(action, packets) for action in template.rule.actions):
                groups.setdefault(template.rule.actions, []).append(number)
        self.outputs = list(groups.values())
        """The grammar's templates that carry out each action."""
        self.output_of = {t: output for output, group in enumerate(self.outputs) for t in group}

    def inputs_on(self, stepper: Stepper) -> frozenset[int]:
        """An ambiguous word turns on the features of all its readings."""
        pairs = (
            (place, name)
            for place in PLACES
            for reading in stepper.readings(stepper.item_at(place))
            for name in reading
        )
        return frozenset(self._input_numbers[p] for p in pairs if p in self._input_numbers)

    def vector(self, inputs_on: frozenset[int]) -> Array:
        vector = np.zeros(len(self.inputs), np.float32)
        vector[list(inputs_on)] = 1
        return vector


def _only_changes(action: Action, packets: set[str]) -> bool:
    return action.op == "change" and packets.issuperset((*action.added, *action.removed))
