"""What the three nets have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.machine.engine import Engine
from cdpc.research.memory.lessons import Parse
from cdpc.research.memory.model_file import Shape
from cdpc.research.traces.running import Outcome
from cdpc.text.sentence import Sentence


class MemoryNet(nn.Module, ABC):
    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__()
        self.engine, self.shape = engine, shape
        self.inputs = np.array(shape.inputs, np.int64)
        self._numbers = {output: number for number, output in enumerate(shape.outputs)}

    @staticmethod
    @abstractmethod
    def lessons(engine: Engine, parses: Sequence[Parse]) -> Iterator[Any]:
        """One for each sentence."""

    @classmethod
    @abstractmethod
    def shape_for(cls, engine: Engine, lessons: Sequence[Any], width: int) -> Shape: ...

    @abstractmethod
    def loss(self, lessons: Sequence[Any]) -> Tensor:
        """Summed over the sentences."""

    @abstractmethod
    def parse(self, sentence: Sentence) -> Outcome:
        """The sentence has at least one token."""

    @abstractmethod
    def step_name(self, step: int) -> str: ...

    def run(self, sentences: Sequence[Sentence]) -> list[Outcome]:
        """One at a time, so that no result depends on its batch."""
        with one_thread(), torch.inference_mode():
            return [self.parse(s) if s.tokens else Outcome("", []) for s in sentences]

    def targets(self, outputs: Sequence[Hashable]) -> Tensor:
        return torch.tensor([self._numbers[output] for output in outputs])


@contextmanager
def one_thread() -> Iterator[None]:
    """The arrays are too small to share out, and sums would depend on the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
