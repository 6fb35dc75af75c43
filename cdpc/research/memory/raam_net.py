"""A net that sees the buffer, and one vector in which a RAAM holds the stack and its subtrees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.research.memory.cells import NO_CELL, Forest, StackCells, Symbols
from cdpc.research.memory.inputs import BufferView, ever_on
from cdpc.research.memory.layers import choice_loss, unpacked
from cdpc.research.memory.model import Shape
from cdpc.research.memory.network import Scorer, StepNet
from cdpc.research.memory.raam import Raam, merged
from cdpc.research.recording import Parse

_SYMBOL_WEIGHT, _FEATURE_WEIGHT = 0.3, 0.2
_STEPS_AN_UNFOLDED_STACK = 13


class Example(NamedTuple):
    steps: list[int]
    buffers: Array
    forest: Forest
    stacks: Array
    """The stack's cell at each step."""
    tree: int
    """The finished tree's cell."""


class RaamNet(StepNet):
    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.raam = Raam(len(shape.units), shape.width)
        self._symbols, self._units = Symbols(engine.grammar), np.array(shape.units)
        is_printed = np.r_[self._symbols.is_printed[self._units], True, True]
        self._unit_weights = torch.where(torch.from_numpy(is_printed), 1, _FEATURE_WEIGHT)

    @staticmethod
    def examples(engine: Engine, parses: Sequence[Parse]) -> Iterator[Example]:
        symbols, buffer = Symbols(engine.grammar), BufferView(engine.grammar)
        for parse in parses:
            stepper, buffers, stacks = Stepper(engine, parse.sentence), [], []
            cells = StackCells(symbols, stepper)
            for step in parse.steps:
                buffers.append(buffer.read(stepper))
                stacks.append(cells.stack())
                stepper.take(step)
            tree = cells.children()
            yield Example(parse.steps, np.array(buffers), cells.forest(), np.array(stacks), tree)

    @classmethod
    def shape_for(cls, engine: Engine, examples: Sequence[Example], width: int) -> Shape:
        units = ever_on([example.forest.symbols for example in examples])
        return attrs.evolve(super().shape_for(engine, examples, width), units=units)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """Auto-association, and beside it the choice of steps. Both train the encoder."""
        forest, numbers = merged([example.forest for example in batch])
        symbols = unpacked(forest.symbols, self._units).float()
        codes = self.raam.encode_forest(symbols, forest)
        stacks = np.concatenate([new[e.stacks] for new, e in zip(numbers, batch, strict=True)])
        trees = np.array([new[e.tree] for new, e in zip(numbers, batch, strict=True)])
        views, targets = self.views(batch), self.targets(batch)
        memories = codes.index_select(0, torch.from_numpy(stacks))
        scores = self.chooser(memories, views, self.chooser.vectors())
        # Errors add up on the way down, so trees and a share of the stacks are decoded in full.
        roots = np.concatenate([trees, stacks[::_STEPS_AN_UNFOLDED_STACK]])
        return choice_loss(scores, targets) + self._association_loss(symbols, codes, forest, roots)

    def _association_loss(
        self, symbols: Tensor, codes: Tensor, forest: Forest, roots: Array
    ) -> Tensor:
        parts = torch.from_numpy(forest.parts)
        wanted = torch.cat([symbols, parts != NO_CELL], 1)
        misses = self.raam.decode_parts(codes) - codes.detach().index_select(0, parts.ravel())
        parts_loss = misses.square().mean(1) @ (parts.ravel() != NO_CELL).float()
        unfolded, cells = self.raam.unfold(codes[roots], roots, forest)
        symbol_loss = nn.functional.binary_cross_entropy_with_logits(
            torch.cat([self.raam.decode_symbols(codes[1:]), unfolded]),
            torch.cat([wanted[1:], wanted[cells]]),
            weight=self._unit_weights,
            reduction="sum",
        )
        return parts_loss + _SYMBOL_WEIGHT * symbol_loss

    def scorer(self, stepper: Stepper) -> Scorer:
        memory, vectors = StackCells(self._symbols, stepper), self.chooser.vectors()
        codes = [torch.zeros(1, self.shape.width)]

        def score(bits: Tensor, state: None) -> tuple[Tensor, None]:
            stack = memory.stack()
            for symbol, before, inside in memory.cells[len(codes) - 1 :]:
                parts = torch.cat([codes[before], codes[inside]], 1)
                codes.append(self.raam.encode(unpacked(symbol, self._units).float(), parts))
            return self.chooser(codes[stack], self.view(bits), vectors), None

        return score
