"""A recurrent net that sees the buffer and its own state, and nothing of the stack."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.research.memory.driving import VIEW, Decide, DrivingNet
from cdpc.research.memory.layers import Dropout, Echo, choice_loss, lstm, recur, step_once
from cdpc.research.memory.lessons import Trace
from cdpc.research.memory.model_file import Shape

_MEMORY_DROPOUT = 0.3


class RecurrentNet(DrivingNet):
    """Its state is that of an LSTM, and its own last output."""

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.memory = lstm(VIEW, shape.width)
        self.echo = Echo(VIEW)
        self.dropout = Dropout(_MEMORY_DROPOUT)

    def loss(self, lessons: Sequence[Trace]) -> Tensor:
        views, targets = self.views_and_targets(lessons)
        vectors, lengths = self.chooser.vectors(), [len(trace.steps) for trace in lessons]
        heard = self.dropout(views) + self.echo.before(vectors, targets, lengths)
        return choice_loss(
            self.chooser(recur(self.memory, heard, lengths), views, vectors), targets
        )

    def decider(self, stepper: Stepper) -> Decide:
        vectors = self.chooser.vectors()
        echoes = self.echo(vectors)

        def decide(bits: Tensor, state: Any) -> tuple[Tensor, Any]:
            view, (memory, echo) = self.view(bits), state or (None, 0)
            memory = step_once(self.memory, view + echo, memory)
            scores = self.chooser(memory[0], view, vectors)
            return scores, (memory, echoes[scores.argmax()])

        return decide
