"""The decider in torch. The kernel runs it through each sentence, and then it learns the steps."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from cdpc.arrays import Array
from cdpc.native.jit import compiled
from cdpc.treebank.kernel.decider import GAP_SLOTS, NAME_SLOTS, new_decider
from cdpc.treebank.kernel.moves import most_moves, new_state
from cdpc.treebank.model import Labels
from cdpc.treebank.training.annotations import Annotation, numbered, words_of
from cdpc.treebank.training.dependencies import span_flags
from cdpc.treebank.training.layers import gaps
from cdpc.treebank.training.oracle import DEPENDENCIES, GOLD, SILVER, Gold, Steps, explore
from cdpc.treebank.training.settings import Settings

_NO_FLAGS = np.zeros(0, np.uint8)


class Decider(nn.Module):
    def __init__(self, labels: Labels, settings: Settings) -> None:
        super().__init__()
        self._labels, self._phrases = labels, numbered(labels.phrases)
        self._weights = np.array([1, settings.silver_weight, settings.dependency_weight])
        inputs, hidden = 2 * settings.units, settings.hidden
        self.gaps = nn.Parameter(torch.randn(inputs, GAP_SLOTS * hidden) / inputs**0.5)
        self.names = nn.Parameter(0.05 * torch.randn(NAME_SLOTS, labels.name_count, hidden))
        self.moves = nn.Parameter(0.05 * torch.randn(hidden + 1, labels.move_count))

    def forward(self, at_gaps: Tensor, seen_gaps: Tensor, seen_names: Tensor) -> Tensor:
        """The moves' scores at each step, from what `look` saw."""
        gap_rows = seen_gaps * GAP_SLOTS + torch.arange(GAP_SLOTS)
        name_rows = seen_names + self.names.shape[1] * torch.arange(NAME_SLOTS)
        hidden = embedding_bag(gap_rows, at_gaps.view(-1, self.names.shape[2]), mode="sum")
        hidden = hidden + embedding_bag(name_rows, self.names.flatten(0, 1), mode="sum")
        return hidden.relu() @ self.moves[:-1] + self.moves[-1]

    def loss(
        self, states: Tensor, tags: Tensor, batch: Sequence[Annotation], exploration: float
    ) -> Tensor:
        """-log(the probability of the right moves), summed over the steps that the net takes."""
        at_gaps = gaps(states) @ self.gaps
        steps = self._explore(at_gaps.detach().numpy(), self._gold(tags, batch, exploration))
        seen_gaps, seen_names, is_allowed, targets = map(torch.from_numpy, steps)
        scores = self(at_gaps, seen_gaps, seen_names).masked_fill(~is_allowed, -1e9)
        return -(scores.log_softmax(1) * targets).sum()

    def _gold(self, tags: Tensor, batch: Sequence[Annotation], exploration: float) -> Gold:
        brackets = [(i, j, self._phrases[label]) for a in batch for i, j, label in a.brackets]
        flags = [_NO_FLAGS if a.brackets else span_flags(words_of(a)).ravel() for a in batch]
        kinds = [SILVER if a.is_silver else GOLD if a.brackets else DEPENDENCIES for a in batch]
        ends = np.cumsum([[len(a.brackets) for a in batch], list(map(len, flags))], axis=1)
        explores, chances = torch.rand(2, 2 * tags.numel()).numpy()
        return Gold(
            sentences=np.column_stack([kinds, [len(a.words) for a in batch], *ends]),
            tags=tags.numpy() + self._labels.first_tag,
            brackets=np.array(brackets, np.int64).reshape(-1, 3),
            flags=np.concatenate(flags),
            weights=self._weights,
            chances=np.where(explores < exploration, chances, 1),
            right=np.zeros(self._labels.move_count, np.bool_),
        )

    def _explore(self, at_gaps: Array, gold: Gold) -> Steps:
        tallest, moves = self._labels.tallest, self._labels.move_count
        decider = new_decider(at_gaps, self.moves.detach().numpy(), self.names.detach().numpy())
        room = most_moves(gold.tags.size, tallest)
        seen = np.empty((room, GAP_SLOTS), np.int64), np.empty((room, NAME_SLOTS), np.int64)
        steps = Steps(*seen, np.empty((room, moves), np.bool_), np.empty((room, moves), np.float32))
        state = new_state(gold.tags.shape[1], tallest)
        count = compiled(explore)(state, decider, gold, steps, tallest)
        return Steps._make(array[:count] for array in steps)
