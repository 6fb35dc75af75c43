"""The torch layers that the teacher and the student share.

Shapes: B sentences, padded on the right to T words; H units in each direction.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cdpc.arrays import Array
from cdpc.treebank.kernel.arcs import FIRST_UPOS, REACH, SIZE
from cdpc.treebank.model import Labels
from cdpc.treebank.training.annotations import Annotation, numbered
from cdpc.trees.dependencies import ROOT

UNKNOWN = -1
"""An answer that is not known, or lies in the padding."""


def padded(rows: Sequence[Sequence[int] | Array], width: int, filler: int = UNKNOWN) -> Tensor:
    table = np.full((len(rows), width), filler)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table)


def answers(rows: Iterable[Sequence[str]], numbers: Mapping[str, int], width: int) -> Tensor:
    return padded([[numbers.get(name, UNKNOWN) for name in row] for row in rows], width)


def cross_entropy(scores: Tensor, right: Tensor) -> Tensor:
    """Summed over the known answers."""
    flat = scores.flatten(0, -2).float()
    return functional.cross_entropy(flat, right.flatten(), ignore_index=UNKNOWN, reduction="sum")


def is_word(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max())) < lengths[:, None]


def gaps(states: Tensor) -> Tensor:
    """(B, T + 1, 2H): what was read up to each gap between words, from both sides."""
    units = states.shape[2] // 2
    return functional.pad(states.flatten(1), (units, units)).unflatten(1, (-1, 2 * units))


class Recurrent(nn.Module):
    """A layer as `kernel.encoder` runs it: both ways, with an input gate of 1 - forget."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.input = nn.Parameter(torch.randn(2, inputs, 3 * units) * 1.5 / inputs**0.5)
        self.loop = nn.Parameter(torch.randn(2, units, 3 * units) * 0.7 / units**0.5)
        self.bias = nn.Parameter(torch.zeros(2, 1, 3 * units))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """(B, T, 2H), with zeros in the padding."""
        count, width = inputs.shape[:2]
        mirrored = (lengths[:, None] - 1 - torch.arange(width)) % width
        order = (mirrored + width * torch.arange(count)[:, None]).flatten()

        def mirror(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, order).unflatten(0, (count, width))

        both = mirror(self._read(0, mirror(inputs))), self._read(1, inputs)
        return torch.cat(both, 2) * is_word(lengths)[..., None]

    def _read(self, direction: int, inputs: Tensor) -> Tensor:
        """By torch's own LSTM: the sigmoid of -x is 1 - the sigmoid of x."""
        parts = (part[direction].T.chunk(3) for part in (self.input, self.loop, self.bias))
        first, loop, bias = (torch.cat([-forget, forget, new, show]) for forget, show, new in parts)
        weights = first, loop, bias[:, 0], torch.zeros(len(bias))
        start = torch.zeros(1, len(inputs), loop.shape[1])
        return torch.lstm(inputs, (start, start), weights, True, 1, 0.0, True, False, True)[0]


class Dependencies(nn.Module):
    """Heads, relations and UPOS, as `kernel.arcs` reads them."""

    def __init__(self, inputs: int, labels: Labels) -> None:
        super().__init__()
        self._upos, self._relations = numbered(labels.upos), numbered(labels.relations)
        self.outputs = nn.Linear(inputs, FIRST_UPOS + len(labels.upos))
        self.distances = nn.Parameter(-0.5 * torch.arange(-REACH, REACH + 1).abs().log1p())
        self.relations = nn.Linear(SIZE, len(labels.relations))

    def weights(self) -> tuple[Array, Array]:
        """The first two fields of `Arcs`."""
        relations = torch.column_stack([self.relations.weight, self.relations.bias])
        return self.distances.detach().numpy().copy(), relations.detach().numpy()

    def loss(self, states: Tensor, lengths: Tensor, batch: Sequence[Annotation]) -> Tensor:
        width = states.shape[1]
        places = torch.arange(width)
        *vectors, upos = self.outputs(states).split([*4 * [SIZE], len(self._upos)], dim=2)
        queries, keys, as_dependents, as_heads = vectors
        heads = padded([known.heads for known in batch], width, ROOT - 1)
        is_known, heads = heads >= ROOT, torch.where(heads > ROOT, heads, places)
        offsets = places - places[:, None]
        scores = queries @ keys.mT + self.distances[offsets.clamp(-REACH, REACH) + REACH]
        scores = scores.masked_fill((offsets.abs() > REACH) | ~is_word(lengths)[:, None], -1e9)
        is_known &= (heads - places).abs() <= REACH
        hidden = as_dependents + as_heads.gather(1, heads[..., None].expand_as(as_heads))
        relations = answers((known.relations for known in batch), self._relations, width)
        return (
            cross_entropy(scores, torch.where(is_known, heads, UNKNOWN))
            + cross_entropy(self.relations(hidden.relu()), relations)
            + cross_entropy(upos, answers((known.upos for known in batch), self._upos, width)) / 2
        )
