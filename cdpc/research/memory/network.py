"""What the three nets have in common, and what the two that run the machine do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.research.memory.inputs import BufferView, ever_on
from cdpc.research.memory.layers import Chooser, Dropout, trait_numbers, unpacked
from cdpc.research.memory.model import Shape
from cdpc.research.recording import Parse, action_numbers, rule_numbers
from cdpc.research.running import Outcome, Proposal, choose, run_machine
from cdpc.text.sentence import Sentence

VIEW = 128
_INPUT_DROPOUT = 0.1

Scorer = Callable[[Tensor, Any], tuple[Tensor, Any]]
"""From the buffer's bits and the net's state, which starts as None, to scores and a new state."""


class MemoryNet(nn.Module, ABC):
    """The names of a net's layers are those of its weights in stored models."""

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__()
        self.engine, self.shape = engine, shape
        self.inputs = np.array(shape.inputs, np.int64)
        self._numbers = {output: number for number, output in enumerate(shape.outputs)}

    @staticmethod
    @abstractmethod
    def examples(engine: Engine, parses: Sequence[Parse]) -> Iterator[Any]:
        """One for each sentence. Its `steps` are the right outputs."""

    @classmethod
    @abstractmethod
    def shape_for(cls, engine: Engine, examples: Sequence[Any], width: int) -> Shape: ...

    @abstractmethod
    def loss(self, batch: Sequence[Any]) -> Tensor:
        """Summed over the examples."""

    @abstractmethod
    def parse(self, sentence: Sentence) -> Outcome: ...

    def step_name(self, step: int) -> str:
        return self.engine.step_name(step)

    def targets(self, batch: Sequence[Any]) -> Tensor:
        return torch.tensor([self._numbers[step] for example in batch for step in example.steps])


class StepNet(MemoryNet):
    """Reads the buffer, and has an output for each template that fired in training.

    Its examples have `buffers`: the view of the buffer at each step.
    """

    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.view = nn.Sequential(Dropout(_INPUT_DROPOUT), nn.Linear(len(shape.inputs), VIEW))
        self.chooser = Chooser(shape, shape.width, VIEW, VIEW)
        self._steps, self._buffer = np.array(shape.outputs), BufferView(engine.grammar)

    @classmethod
    def shape_for(cls, engine: Engine, examples: Sequence[Any], width: int) -> Shape:
        steps = sorted({step for example in examples for step in example.steps})
        rules, actions = rule_numbers(engine.grammar), action_numbers(engine.grammar)
        traits = trait_numbers([(step, rules[step], actions[step]) for step in steps])
        return Shape(width, ever_on([example.buffers for example in examples]), steps, traits)

    def views(self, batch: Sequence[Any]) -> Tensor:
        buffers = np.concatenate([example.buffers for example in batch])
        return self.view(unpacked(buffers, self.inputs))

    @abstractmethod
    def scorer(self, stepper: Stepper) -> Scorer: ...

    def parse(self, sentence: Sentence) -> Outcome:
        """No output is masked, for a mask would tell the net about the stack."""
        stepper = Stepper(self.engine, sentence)
        score = self.scorer(stepper)

        def propose(stepper: Stepper, state: Any) -> Proposal:
            bits = self._buffer.read(stepper)
            scores, state = score(unpacked(bits[None], self.inputs), state)
            choice = choose(stepper.token, scores[0].softmax(0).numpy(), self._steps)
            if not stepper.is_legal(choice.step):
                return Proposal(None)
            return Proposal(choice, (choice.step, bits.tobytes()), state)

        return run_machine(stepper, propose)
