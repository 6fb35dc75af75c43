"""The small net in torch: the encoder, and the outputs that share it.

Shapes: B sentences, padded to T words.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from cdpc.treebank.model import Labels
from cdpc.treebank.training.annotations import Annotation, numbered
from cdpc.treebank.training.decider import Decider
from cdpc.treebank.training.layers import (
    UNKNOWN,
    Dependencies,
    Recurrent,
    answers,
    cross_entropy,
    is_word,
    padded,
)
from cdpc.treebank.training.settings import Settings
from cdpc.treebank.training.vocabulary import KnownWords
from cdpc.treebank.words import COLUMNS, FORM_COLUMN

_SWAPPED_PINS = 0.3


class Encoder(nn.Module):
    """Embeddings and two layers. A subclass adds the third layer, if it needs one."""

    def __init__(self, rows: int, settings: Settings) -> None:
        super().__init__()
        self.settings, units = settings, settings.units
        self.embeddings = nn.Parameter(0.08 * torch.randn(rows, settings.width))
        self.layers = nn.ModuleList([Recurrent(settings.width, units), Recurrent(2 * units, units)])

    def optimisers(self) -> list[torch.optim.Optimizer]:
        """Of the embeddings, only the rows that a batch used change."""
        rate, betas = self.settings.rate, (0.9, 0.99)
        dense = [values for values in self.parameters() if values is not self.embeddings]
        return [
            torch.optim.AdamW(dense, rate, betas, weight_decay=self.settings.decay, fused=True),
            torch.optim.SparseAdam([self.embeddings], rate, betas),
        ]

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """The encoder's output, from each word's rows of the embeddings (B, T, columns)."""
        used, places = rows.flatten(0, 1).unique(return_inverse=True)
        table = functional.embedding(used, self.embeddings, sparse=True)
        embedded = functional.embedding_bag(places, table, mode="sum").unflatten(0, rows.shape[:2])
        first = self.layers[0](self._dropped(embedded), lengths)
        return self._dropped(first + self.layers[1](self._dropped(first), lengths))

    def for_dependencies(self, states: Tensor, lengths: Tensor) -> Tensor:
        return torch.cat([states, self._dropped(self.layers[2](states, lengths))], 2)

    def _dropped(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.settings.dropout, self.training)


class Student(Encoder):
    def __init__(self, labels: Labels, words: KnownWords, settings: Settings) -> None:
        super().__init__(words.vocabulary.unpinned + 1 + len(labels.tags), settings)
        self.labels, self.words = labels, words
        self._tag_numbers, units = numbered(labels.tags), settings.units
        self.tags = nn.Linear(2 * units, len(labels.tags))
        self.decider = Decider(labels, settings)
        self.dependencies = None
        if labels.relations:
            self.layers.append(Recurrent(2 * units, settings.dependency_units))
            self.dependencies = Dependencies(2 * (units + settings.dependency_units), labels)

    def start_forms_from(self, vectors: Tensor) -> None:
        """A rare form's row moves little in training, so it should not start as noise."""
        count, size = vectors.shape
        self.embeddings.data[COLUMNS : COLUMNS + count, :size] = (
            self.settings.vector_scale * vectors
        )

    def loss(self, batch: Sequence[Annotation], epoch: int) -> Tensor:
        settings, lengths = self.settings, torch.tensor([len(known.words) for known in batch])
        tags = answers((known.tags for known in batch), self._tag_numbers, int(lengths.max()))
        is_pinned, shares = torch.rand(2, len(batch), 1)
        shares *= 1.3 * (is_pinned < settings.pinned)
        pins = torch.where(torch.rand(tags.shape) < shares, tags, UNKNOWN)
        states = self(self._noisy_rows(batch, lengths, pins), lengths)
        tag_scores = self.tags(states)
        chosen = torch.where(pins == UNKNOWN, tag_scores.argmax(2), pins)
        loss = settings.tag_weight * cross_entropy(tag_scores, tags)
        loss += self.decider.loss(states, chosen, batch, settings.exploration * (epoch > 1))
        if self.dependencies:
            arcs = self.dependencies.loss(self.for_dependencies(states, lengths), lengths, batch)
            loss += settings.arc_weight * arcs
        return loss

    def _noisy_rows(self, batch: Sequence[Annotation], lengths: Tensor, pins: Tensor) -> Tensor:
        known, rarity = self.words, self.settings.word_dropout
        words = padded([[known.numbers[word] for word in a.words] for a in batch], pins.shape[1], 0)
        # Some pinned words are swapped for others, so that a pin outweighs a word's usual tag.
        others = words[is_word(lengths)][torch.randint(int(lengths.sum()), pins.shape)]
        is_swapped = (pins != UNKNOWN) & (torch.rand(pins.shape) < _SWAPPED_PINS)
        words = torch.where(is_swapped, others, words)
        rows, counts = (torch.from_numpy(part)[words] for part in (known.rows, known.form_counts))
        is_hidden = torch.rand(pins.shape) < rarity / (rarity + counts)
        rows[..., FORM_COLUMN].masked_fill_(is_hidden, FORM_COLUMN)
        return torch.cat([rows, known.vocabulary.unpinned + 1 + pins[..., None]], 2)
