"""Parsing with a net that was trained on traces: the strongest legal step takes all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import CircleWatch, Stepper
from cdpc.research.traces.network import Legality, Network, is_worth_compiling, softmax
from cdpc.text.sentence import Sentence

_LEAST_DISTANCE = 1e-3


class Choice(NamedTuple):
    token: int
    step: int
    runner_up: int | None = None
    margin: float = 0.0
    distance: float = 1.0
    """From the outputs to an ideal win."""


@attrs.frozen
class Outcome:
    brackets: str
    choices: list[Choice]


class Runner:
    def __init__(self, engine: Engine, network: Network) -> None:
        self.engine, self.network = engine, network
        self.legality = Legality(engine.grammar, network.steps)

    def run(self, sentences: Sequence[Sentence]) -> Iterator[Outcome]:
        quick = is_worth_compiling(self.engine.grammar, sentences)
        return (self._parse(s, quick) if s.tokens else Outcome("", []) for s in sentences)

    def _parse(self, sentence: Sentence, quick: bool) -> Outcome:
        """Where no step is legal or the net goes round in a circle, the parse is wound on."""
        stepper, watch, choices = Stepper(self.engine, sentence), CircleWatch(), []
        while not stepper.is_over:
            bits, token = stepper.bits(quick=quick), stepper.token
            legal = self.legality.mask(bits)
            if (
                watch.is_repeat(stepper, bits.tobytes())
                or stepper.is_over_budget
                or not legal.any()
            ):
                choices.append(Choice(token, stepper.passing_step()))
            else:
                choices.append(self._choose(token, bits, legal))
            stepper.take(choices[-1].step)
        return Outcome(stepper.brackets(), choices)

    def _choose(self, token: int, bits: Array, legal: Array) -> Choice:
        steps, weights, bias = self.network
        return choose(token, softmax(weights[bits.nonzero()].sum(axis=0) + bias, legal), steps)


def choose(token: int, outputs: Array, steps: Array) -> Choice:
    """The winner among outputs that sum to 1, which are used up."""
    winner = outputs.argmax()
    best, outputs[winner] = float(outputs[winner]), 0
    second = outputs.argmax()
    distance = max(float(np.hypot(1 - best, np.linalg.norm(outputs))), _LEAST_DISTANCE)
    runner_up = int(steps[second]) if outputs[second] else None
    return Choice(token, int(steps[winner]), runner_up, best - float(outputs[second]), distance)
