"""A net that sees the buffer, and one vector in which a RAAM holds the stack and its subtrees."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.research.memory.cells import NO_CELL, StackCells, Symbols
from cdpc.research.memory.driving import Decide, DrivingNet
from cdpc.research.memory.layers import choice_loss, unpacked
from cdpc.research.memory.lessons import Forest, Trace, ever_on
from cdpc.research.memory.model_file import Shape
from cdpc.research.memory.raam import Raam, merged

_PARTS_WEIGHT, _SYMBOL_WEIGHT, _FEATURE_WEIGHT = 1.0, 0.3, 0.2
_STEPS_AN_UNFOLDED_STACK = 13


class RaamNet(DrivingNet):
    def __init__(self, engine: Engine, shape: Shape) -> None:
        super().__init__(engine, shape)
        self.raam = Raam(len(shape.units), shape.width)
        self._symbols, self._units = Symbols(engine.grammar), np.array(shape.units)
        self._is_printed = torch.from_numpy(
            np.r_[self._symbols.is_printed[self._units], True, True]
        )

    @classmethod
    def shape_for(cls, engine: Engine, lessons: Sequence[Trace], width: int) -> Shape:
        units = ever_on([trace.forest.symbols for trace in lessons])
        return attrs.evolve(super().shape_for(engine, lessons, width), units=units.tolist())

    def loss(self, lessons: Sequence[Trace]) -> Tensor:
        """Auto-association, and beside it the choice of steps. Both train the encoder."""
        forest, numbers = merged([trace.forest for trace in lessons])
        symbols = unpacked(forest.symbols, self._units).float()
        codes = self.raam.encode_forest(symbols, forest)
        stacks = np.concatenate([new[t.stacks] for new, t in zip(numbers, lessons, strict=True)])
        trees = np.array([new[t.tree] for new, t in zip(numbers, lessons, strict=True)])
        views, targets = self.views_and_targets(lessons)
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
        unfolded, cells, _ = self.raam.unfold(codes[roots], roots, forest)
        symbol_loss = nn.functional.binary_cross_entropy_with_logits(
            torch.cat([self.raam.decode_symbols(codes[1:]), unfolded]),
            torch.cat([wanted[1:], wanted[cells]]),
            weight=torch.where(self._is_printed, 1, _FEATURE_WEIGHT),
            reduction="sum",
        )
        return _PARTS_WEIGHT * parts_loss + _SYMBOL_WEIGHT * symbol_loss

    def decider(self, stepper: Stepper) -> Decide:
        memory, vectors = StackCells(self._symbols, stepper), self.chooser.vectors()
        codes = [torch.zeros(1, self.shape.width)]

        def decide(bits: Tensor, state: None) -> tuple[Tensor, None]:
            stack = memory.stack()
            for symbol, before, inside in memory.cells[len(codes) - 1 :]:
                parts = torch.cat([codes[before], codes[inside]], 1)
                codes.append(self.raam.encode(unpacked(symbol, self._units).float(), parts))
            return self.chooser(codes[stack], self.view(bits), vectors), None

        return decide

    def decodes_exactly(self, forest: Forest, roots: Array) -> Array:
        """For each root, whether its code alone gives back its shape, labels, tags and traces."""
        forest, (numbers,) = merged([forest])
        symbols = unpacked(forest.symbols, self._units).float()
        codes = self.raam.encode_forest(symbols, forest)[numbers[roots]]
        unfolded, cells, owners = self.raam.unfold(codes, numbers[roots], forest)
        said = unfolded.numpy() > 0
        wanted = np.unpackbits(forest.symbols[cells], 1) > 0
        found = np.zeros_like(wanted)
        found[:, self._units] = said[:, :-2]
        is_printed = self._symbols.is_printed
        is_wrong = (found != wanted)[:, is_printed].any(1)
        is_wrong |= (said[:, -2:] != (forest.parts[cells] != NO_CELL)).any(1)
        return np.bincount(owners, is_wrong, len(roots)) == 0
