"""Nets that drive the grammar's machine, one step at a time."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from torch import Tensor, nn

from cdpc.machine.engine import Engine
from cdpc.machine.stepper import CircleWatch, Stepper
from cdpc.research.memory.buffer import BufferView
from cdpc.research.memory.layers import Chooser, Dropout, numbered, unpacked
from cdpc.research.memory.lessons import Parse, Trace, ever_on, replay
from cdpc.research.memory.model_file import Shape
from cdpc.research.memory.network import MemoryNet
from cdpc.research.traces.network import action_numbers, rule_numbers
from cdpc.research.traces.running import Choice, Outcome, choose
from cdpc.text.sentence import Sentence

VIEW = 128
_INPUT_DROPOUT = 0.1

Decide = Callable[[Tensor, Any], tuple[Tensor, Any]]
"""From the buffer's bits and the net's state, which starts as None, to scores and a new state."""


class DrivingNet(MemoryNet):
    """Reads the buffer's bits, and has an output for each template that fired in training."""

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.view = nn.Sequential(Dropout(_INPUT_DROPOUT), nn.Linear(len(shape.inputs), VIEW))
        self.chooser = Chooser(shape, shape.width, VIEW, VIEW)
        self._steps, self._buffer = np.array(shape.outputs), BufferView(engine.grammar)

    @staticmethod
    def lessons(engine: Engine, parses: Sequence[Parse]) -> Iterator[Trace]:
        return replay(engine, parses)

    @classmethod
    def shape_for(cls, engine: Engine, lessons: Sequence[Trace], width: int) -> Shape:
        grammar = engine.grammar
        inputs = ever_on([trace.buffers for trace in lessons])
        steps = np.unique(np.concatenate([trace.steps for trace in lessons]))
        rules, actions = rule_numbers(grammar)[steps], action_numbers(grammar)[steps]
        traits = numbered(np.stack([steps, rules, actions], 1).tolist())
        return Shape(width, inputs.tolist(), steps.tolist(), traits)

    def views_and_targets(self, traces: Sequence[Trace]) -> tuple[Tensor, Tensor]:
        bits = unpacked(np.concatenate([trace.buffers for trace in traces]), self.inputs)
        steps = np.concatenate([trace.steps for trace in traces])
        return self.view(bits), self.targets(steps.tolist())

    @abstractmethod
    def decider(self, stepper: Stepper) -> Decide: ...

    def step_name(self, step: int) -> str:
        return self.engine.step_name(step)

    def parse(self, sentence: Sentence) -> Outcome:
        """No output is masked, for a mask would tell the net about the stack.

        If the machine cannot take the winner, or it would go round in a circle, the machine passes
        over a cell and the net forgets that choice.
        """
        stepper, watch, choices = Stepper(self.engine, sentence), CircleWatch(), []
        decide, state = self.decider(stepper), None
        while not stepper.is_over:
            bits, token = self._buffer.read(stepper), stepper.token
            scores, new_state = decide(unpacked(bits[None], self.inputs), state)
            choice = choose(token, scores[0].softmax(0).numpy(), self._steps)
            if (
                stepper.is_over_budget
                or not stepper.is_legal(choice.step)
                or watch.is_repeat(stepper, (choice.step, bits.tobytes()))
            ):
                choice = Choice(token, stepper.passing_step())
            else:
                state = new_state
            choices.append(choice)
            stepper.take(choice.step)
        return Outcome(stepper.brackets(), choices)
