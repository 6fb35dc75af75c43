"""A recurrent net that sees the buffer and its own state, and nothing of the stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.research.memory.inputs import BufferView
from cdpc.research.memory.layers import Dropout, Echo, choice_loss, lstm, recur, step_once
from cdpc.research.memory.model import Shape
from cdpc.research.memory.network import VIEW, Scorer, StepNet
from cdpc.research.recording import Parse, replay

_MEMORY_DROPOUT = 0.3


class Example(NamedTuple):
    steps: list[int]
    buffers: Array


class RecurrentNet(StepNet):
    """Its state is that of an LSTM, and its own last output."""

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.memory = lstm(VIEW, shape.width)
        self.echo = Echo(VIEW)
        self.dropout = Dropout(_MEMORY_DROPOUT)

    @staticmethod
    def examples(engine: Engine, parses: Sequence[Parse]) -> Iterator[Example]:
        buffer = BufferView(engine.grammar)
        for parse in parses:
            buffers = [buffer.read(stepper) for stepper, _ in replay(engine, parse)]
            yield Example(parse.steps, np.array(buffers))

    def loss(self, batch: Sequence[Example]) -> Tensor:
        views, targets = self.views(batch), self.targets(batch)
        vectors, lengths = self.chooser.vectors(), [len(example.steps) for example in batch]
        inputs = self.dropout(views) + self.echo.before(vectors, targets, lengths)
        scores = self.chooser(recur(self.memory, inputs, lengths), views, vectors)
        return choice_loss(scores, targets)

    def scorer(self, stepper: Stepper) -> Scorer:
        vectors = self.chooser.vectors()
        echoes = self.echo(vectors)

        def score(bits: Tensor, state: Any) -> tuple[Tensor, Any]:
            view, (memory, echo) = self.view(bits), state or (None, 0)
            memory = step_once(self.memory, view + echo, memory)
            scores = self.chooser(memory[0], view, vectors)
            return scores, (memory, echoes[scores.argmax()])

        return score
