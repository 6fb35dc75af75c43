"""Parsing with the 1989 net: at each step the strongest legal action takes all."""

from __future__ import annotations

import attrs
import numpy as np

from cdpc.machine.engine import Engine
from cdpc.machine.stepper import CircleWatch, Stepper
from cdpc.program import layout as at
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.network import Network, ideal_outputs
from cdpc.text.sentence import Sentence

_LEAST_DISTANCE = 1e-3


@attrs.frozen
class Choice:
    template: int | None
    """None where no action is legal."""
    distance: float
    """From the outputs to the ideal ones for the winner."""


@attrs.frozen
class Outcome:
    brackets: str
    tokens: list[int]
    """The word at each of the net's steps."""
    distances: list[float]


@attrs.frozen
class Runner:
    engine: Engine
    coding: Coding
    network: Network

    def choose(self, stepper: Stepper, inputs_on: frozenset[int]) -> Choice:
        outputs = self.network.outputs(self.coding.vector(inputs_on))
        winner, template = at.NONE, None
        for output in np.argsort(-outputs, kind="stable").tolist():
            if legal := list(filter(stepper.is_legal, self.coding.outputs[output])):
                winner, template = output, _nearest(stepper, legal)
                break
        distance = np.linalg.norm(outputs - ideal_outputs(winner, len(outputs)))
        return Choice(template, max(float(distance), _LEAST_DISTANCE))

    def run(self, sentence: Sentence) -> Outcome:
        """Where the net goes round in a circle, a word is skipped or a node is closed."""
        stepper, watch = Stepper(self.engine, sentence), CircleWatch()
        tokens, distances = [], []
        while not stepper.is_over:
            inputs_on = self.coding.inputs_on(stepper)
            choice = self.choose(stepper, inputs_on)
            tokens.append(stepper.token)
            distances.append(choice.distance)
            stuck = watch.is_repeat(stepper, inputs_on) or stepper.is_over_budget
            stepper.take(
                stepper.passing_step() if stuck or choice.template is None else choice.template
            )
        return Outcome(stepper.brackets(), tokens, distances)


def _nearest(stepper: Stepper, templates: list[int]) -> int:
    """They all act alike; the one whose pattern fits best says which readings the words keep."""
    return min(templates, key=stepper.misses)
