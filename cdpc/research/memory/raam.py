"""Pollack's (1990) Recursive Auto-Associative Memory, over the cells of a stack or a tree."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.research.memory.cells import NO_CELL, Forest

_GAIN = 4
"""Lets the decoder be sure of a unit while weight decay keeps its weights small."""


class Raam(nn.Module):
    """One layer compresses (symbol, code, code) into a code; another gives the three back.

    The code of no cell is zeros. The decoder also says which of the two parts exist.
    """

    def __init__(self, units: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.from_symbol = nn.Linear(units, width)
        self.from_parts = nn.Linear(2 * width, width, bias=False)
        self.to_symbol = nn.Linear(width, units + 2)
        self.to_parts = nn.Linear(width, 2 * width)
        nn.init.normal_(self.from_symbol.weight, std=0.15)
        nn.init.orthogonal_(self.from_parts.weight)
        with torch.no_grad():
            self.to_parts.weight.copy_(self.from_parts.weight.T)
            self.to_symbol.bias.fill_(-3 / _GAIN)

    def encode(self, symbols: Tensor, parts: Tensor) -> Tensor:
        """[cells, width], from [cells, units] and [cells, 2 * width]."""
        return (self.from_symbol(symbols) + self.from_parts(parts)).tanh()

    def decode_symbols(self, codes: Tensor) -> Tensor:
        """Log odds of each unit, and then of having each part."""
        return _GAIN * self.to_symbol(codes)

    def decode_parts(self, codes: Tensor) -> Tensor:
        """[2 * cells, width]: each cell's before, then its inside."""
        return self.to_parts(codes).tanh().view(-1, self.width)

    def encode_forest(self, symbols: Tensor, forest: Forest) -> Tensor:
        """The code of each cell, a height at a time. The cells are in order of height."""
        ends, parts = np.bincount(forest.heights).cumsum().tolist(), torch.from_numpy(forest.parts)
        sums = self.from_symbol(symbols).split(np.diff([0, *ends]).tolist())
        codes = torch.zeros(1, self.width)
        for from_symbol, (start, end) in zip(sums[1:], pairwise(ends), strict=True):
            below = codes.index_select(0, parts[start:end].ravel()).view(end - start, -1)
            codes = torch.cat([codes, (from_symbol + self.from_parts(below)).tanh()])
        return codes

    def unfold(self, codes: Tensor, cells: Array, forest: Forest) -> tuple[Tensor, Array]:
        """Decode the codes of these cells all the way down, along their true shapes.

        Gives what the decoder says of each cell on the way, and which cell that should be.
        """
        found, wanted = [], []
        while len(cells):
            found.append(codes)
            wanted.append(cells)
            parts = forest.parts[cells].ravel()
            real = np.flatnonzero(parts != NO_CELL)
            codes = self.decode_parts(codes).index_select(0, torch.from_numpy(real))
            cells = parts[real]
        return self.decode_symbols(torch.cat(found)), np.concatenate(wanted)


def merged(forests: Sequence[Forest]) -> tuple[Forest, list[Array]]:
    """One forest in order of height, and for each of the old ones its cells' new numbers."""
    heights = np.concatenate([forest.heights for forest in forests])
    order = np.argsort(heights, kind="stable")[len(forests) - 1 :]
    numbers = np.zeros(len(heights), np.int64)
    numbers[order] = np.arange(len(order))
    renumbered = np.split(numbers, np.cumsum([len(forest.heights) for forest in forests[:-1]]))
    parts = [new[forest.parts] for new, forest in zip(renumbered, forests, strict=True)]
    symbols = np.concatenate([forest.symbols for forest in forests])
    return Forest(symbols[order], np.concatenate(parts)[order], heights[order]), renumbered
