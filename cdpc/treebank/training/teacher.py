"""The teacher: a pretrained encoder under a span parser, a tagger and a dependency parser.

Shapes: B sentences, padded to T words, with S spans each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.native.jit import compiled, kernel
from cdpc.treebank.kernel.arcs import find_arcs, new_arcs
from cdpc.treebank.training.annotations import Annotation, Bracket, labels_of, numbered
from cdpc.treebank.training.layers import (
    UNKNOWN,
    Dependencies,
    Recurrent,
    answers,
    cross_entropy,
    gaps,
    padded,
)
from cdpc.treebank.training.pretrained import Pretrained

_UNITS, _SPAN_UNITS = 256, 192
_RATE = 2e-3
_DROPOUT = 0.1
_NO_PHRASE = 0


def _chains(brackets: Sequence[Bracket]) -> dict[tuple[int, int], tuple[str, ...]]:
    """The labels over each span, from the inside out."""
    found: dict[tuple[int, int], tuple[str, ...]] = defaultdict(tuple)
    for start, end, label in brackets:
        found[start, end] += (label,)
    return found


def _case(word: str) -> int:
    """Many encoders do not see it."""
    return word[0].isupper() + 2 * word.isupper()


@kernel
def _fill_chart(gains: Array, splits: Array, length: int) -> None:
    """CKY: add to each span's gain the best of its two halves, and note where they meet."""
    for width in range(2, length + 1):
        for start in range(length + 1 - width):
            end, best = start + width, -1.0
            for middle in range(start + 1, end):
                if gains[start, middle] + gains[middle, end] > best:
                    best, splits[start, end] = gains[start, middle] + gains[middle, end], middle
            gains[start, end] += best


def best_spans(gains: Array, length: int) -> list[tuple[int, int]]:
    """The whole sentence, and the spans that gain most together without crossing. Outer first."""
    splits = np.zeros(gains.shape, np.int64)
    compiled(_fill_chart)(gains.clip(0), splits, length)
    spans = [(0, length)]
    for start, end in spans:
        if middle := int(splits[start, end]):
            spans += [(start, middle), (middle, end)]
    return [spans[0], *(span for span in spans[1:] if gains[span] > 0)]


class Teacher(nn.Module):
    def __init__(self, pretrained: Pretrained, examples: Sequence[Annotation]) -> None:
        super().__init__()
        self.pretrained, self.labels = pretrained, labels_of(examples)
        chains = {chain for known in examples for chain in _chains(known.brackets).values()}
        self._chains = [(), *sorted(chains)]
        self._chain_numbers, self._tag_numbers = numbered(self._chains), numbered(self.labels.tags)
        self.cases = nn.Embedding(4, 16)
        self.norm = nn.LayerNorm(pretrained.size)
        self.recurrent = Recurrent(pretrained.size + 16, _UNITS)
        self.tags = nn.Linear(2 * _UNITS, len(self.labels.tags))
        self.edges = nn.Linear(2 * _UNITS, 2 * _SPAN_UNITS)
        self.spans = nn.Linear(_SPAN_UNITS, len(self._chains))
        self.spans.bias.data[_NO_PHRASE] = 6  # as most spans are none
        self.dependencies = Dependencies(2 * _UNITS, self.labels) if self.labels.relations else None

    def optimiser(self) -> torch.optim.Optimizer:
        """A wide encoder needs small steps: 2e-4 at 384 units, and 5e-5 at 768."""
        inside = list(self.pretrained.parameters())
        outside = [p for name, p in self.named_parameters() if not name.startswith("pretrained")]
        rate = min(_RATE, 30 / self.pretrained.size**2)
        groups = [{"params": inside, "lr": rate}, {"params": outside, "lr": _RATE}]
        return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    def _encode(self, sentences: Sequence[Sequence[str]], dropout: float) -> tuple[Tensor, Tensor]:
        vectors = self.norm(self.pretrained(sentences))
        cases = padded([list(map(_case, words)) for words in sentences], vectors.shape[1], 0)
        inputs = torch.cat([nn.functional.dropout(vectors, dropout), self.cases(cases)], 2)
        lengths = torch.tensor(list(map(len, sentences)))
        return nn.functional.dropout(self.recurrent(inputs, lengths), dropout), lengths

    def _span_scores(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each span's start and end, and the scores (B, S, chains)."""
        starts, ends = torch.triu_indices(states.shape[1] + 1, states.shape[1] + 1, 1)
        left, right = self.edges(gaps(states)).chunk(2, dim=2)
        hidden = left.index_select(1, starts) + right.index_select(1, ends)
        return starts, ends, self.spans(hidden.relu_())

    def loss(self, batch: Sequence[Annotation], epoch: int) -> Tensor:
        states, lengths = self._encode([known.words for known in batch], _DROPOUT)
        tags = answers((known.tags for known in batch), self._tag_numbers, states.shape[1])
        loss = cross_entropy(self.tags(states), tags)
        if trees := [number for number, known in enumerate(batch) if known.brackets]:
            loss = loss + self._span_loss(states[trees], [batch[number] for number in trees])
        if self.dependencies:
            loss = loss + self.dependencies.loss(states, lengths, batch)
        return loss / lengths.sum()

    def _span_loss(self, states: Tensor, batch: Sequence[Annotation]) -> Tensor:
        starts, ends, scores = self._span_scores(states)
        right = np.full((len(batch), states.shape[1], states.shape[1] + 1), UNKNOWN)
        for chart, known in zip(right, batch, strict=True):
            chart[:, : len(known.words) + 1] = _NO_PHRASE
            for span, chain in _chains(known.brackets).items():
                chart[span] = self._chain_numbers[chain]
        return cross_entropy(scores, torch.from_numpy(right)[:, starts, ends])

    @torch.no_grad()
    def annotate(self, sentences: Sequence[Sequence[str]]) -> list[Annotation]:
        states, _ = self._encode(sentences, 0)
        tags = self.tags(states).argmax(2).tolist()
        found = [
            Annotation(words, [self.labels.tags[tag] for tag in row[: len(words)]], brackets)
            for words, row, brackets in zip(
                sentences, tags, self._parse(states, sentences), strict=True
            )
        ]
        return self._with_arcs(states, found) if self.dependencies else found

    def _parse(self, states: Tensor, sentences: Sequence[Sequence[str]]) -> list[list[Bracket]]:
        starts, ends, scores = self._span_scores(states)
        best, chosen = scores[..., 1:].max(2)
        gains = torch.zeros(len(states), states.shape[1] + 1, states.shape[1] + 1)
        chains = torch.zeros_like(gains, dtype=torch.int64)
        gains[:, starts, ends], chains[:, starts, ends] = best - scores[..., _NO_PHRASE], chosen + 1
        return [
            [
                (*span, label)
                for span in sorted(best_spans(gain, len(words)))
                for label in self._chains[chain[span]]
            ]
            for words, gain, chain in zip(sentences, gains.numpy(), chains.numpy(), strict=True)
        ]

    def _with_arcs(self, states: Tensor, sentences: list[Annotation]) -> list[Annotation]:
        assert self.dependencies
        labels, found = self.labels, []
        arcs = new_arcs(*self.dependencies.weights(), len(labels.upos), states.shape[1])
        for known, outputs in zip(
            sentences, self.dependencies.outputs(states).numpy(), strict=True
        ):
            chosen = np.empty((len(known.words), 3), np.int32)
            compiled(find_arcs)(arcs, outputs, chosen)
            heads, relations, upos = labels.of_arcs(chosen)
            found.append(known._replace(heads=heads, relations=relations, upos=upos))
        return found
