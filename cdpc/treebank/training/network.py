"""The net in full precision: its parameters, and their gradients on a batch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.native.jit import compiled, kernel
from cdpc.treebank.kernel.decider import GAP_SLOTS, NAME_SLOTS, new_decider
from cdpc.treebank.kernel.embedding import add_to, sum_rows
from cdpc.treebank.kernel.encoder import gaps
from cdpc.treebank.kernel.moves import most_moves, new_state
from cdpc.treebank.model import LAYERS
from cdpc.treebank.training.examples import UNKNOWN, Dataset, Example
from cdpc.treebank.training.layout import Layout, lay_out
from cdpc.treebank.training.oracle import Lesson, Record, practise, spread_errors
from cdpc.treebank.training.recurrence import Recurrence
from cdpc.treebank.training.settings import Settings
from cdpc.treebank.words import FORM_COLUMN

LAYER_PARTS = "input", "loop", "bias"
_MASK_POOL = 1 << 21
_SWAPPED_PINS = 0.3


class Gradients(NamedTuple):
    arrays: dict[str, Array]
    embedding_rows: Array
    """The rows that `arrays["embeddings"]` stands for."""


def initial_parameters(
    dataset: Dataset, settings: Settings, random: np.random.Generator
) -> dict[str, Array]:
    def normal(spread: float, *shape: int) -> Array:
        return spread * random.standard_normal(shape, np.float32)

    labels, units, hidden = dataset.labels, settings.units, settings.hidden
    classes = len(labels.tags) + dataset.relation_count
    rows = dataset.vocabulary.unpinned + 1 + len(labels.tags)
    parameters = {
        "embeddings": normal(0.08, rows, settings.width),
        "tags": normal(0.05, 2 * units, classes),
        "tag_bias": normal(0, classes),
        "gaps": normal(1 / math.sqrt(2 * units), 2 * units, GAP_SLOTS * hidden),
        "names": normal(0.05, NAME_SLOTS, labels.name_count, hidden),
        "moves": normal(0.05, hidden + 1, labels.move_count),
    }
    for layer in range(LAYERS):
        inputs = 2 * units if layer else settings.width
        parameters[f"input{layer}"] = normal(1.5 / math.sqrt(inputs), 2, inputs, 3 * units)
        parameters[f"loop{layer}"] = normal(0.7 / math.sqrt(units), 2, units, 3 * units)
        parameters[f"bias{layer}"] = normal(0, 2, 1, 3 * units)
    return parameters


@kernel
def _spread_rows(errors: Array, rows: Array, totals: Array) -> None:
    """The gradient of `sum_rows`."""
    for item in range(len(rows)):
        for row in rows[item]:
            add_to(totals[row], errors[item])


def softmax_errors(scores: Array, answers: Array) -> Array:
    """The gradient of the cross-entropy; zero where the answer is unknown."""
    errors = np.zeros_like(scores)
    known = np.flatnonzero(answers != UNKNOWN)
    if len(known):
        lags = scores[known] - scores[known].max(axis=1, keepdims=True)
        odds = np.exp(lags.clip(-20))
        errors[known] = odds / odds.sum(axis=1, keepdims=True)
        errors[known, answers[known]] -= 1
    return errors


class Network:
    def __init__(self, dataset: Dataset, settings: Settings, random: np.random.Generator) -> None:
        self.dataset, self.settings, self._random = dataset, settings, random
        self.parameters = initial_parameters(dataset, settings, random)
        kept = random.random(_MASK_POOL) >= settings.dropout
        self._masks = (kept / (1 - settings.dropout)).astype(np.float32)

    def gradients(self, batch: Sequence[Example], exploration: float) -> Gradients:
        """Of the summed losses of tags, relations and moves. The longest sentence comes first."""
        layout = lay_out(np.array([len(example.words) for example in batch]))
        pins = self._pins(batch, layout)
        rows, embedded = self._embed(batch, layout, pins)
        layers, masks, outputs = self._encode(layout, embedded)
        found: dict[str, Array] = {}
        tags, errors = self._learn_tags(batch, layout, outputs, found)
        tags[layout.words] = np.where(pins == UNKNOWN, tags[layout.words], pins)
        lesson = self._lesson(batch, layout, tags, exploration)
        gaps(errors)[:] += self._learn_moves(lesson, layout, outputs, found)
        errors = self._unencode(layers, masks, errors, found)
        used, places = np.unique(rows, return_inverse=True)
        found["embeddings"] = np.zeros((len(used), errors.shape[1]), np.float32)
        compiled(_spread_rows)(errors[layout.words], places, found["embeddings"])
        return Gradients(found, used)

    def _mask(self, like: Array) -> Array:
        """A stretch of one long dropout mask, which is much quicker than drawing a new one."""
        if like.size >= _MASK_POOL:
            return np.resize(self._masks, like.shape)
        start = self._random.integers(_MASK_POOL - like.size)
        return self._masks[start : start + like.size].reshape(like.shape)

    def _pins(self, batch: Sequence[Example], layout: Layout) -> Array:
        is_pinned, share = self._random.random((2, len(batch)))
        shares = np.repeat((is_pinned < self.settings.pinned) * 1.3 * share, layout.lengths)
        tags = np.concatenate([example.tags for example in batch])
        return np.where(self._random.random(len(tags)) < shares, tags, UNKNOWN)

    def _embed(self, batch: Sequence[Example], layout: Layout, pins: Array) -> tuple[Array, Array]:
        dataset, rarity = self.dataset, self.settings.word_dropout
        words = np.concatenate([example.words for example in batch])
        # Some pinned words are swapped for others, so that a pin outweighs a word's usual tag.
        is_swapped = (pins != UNKNOWN) & (self._random.random(len(words)) < _SWAPPED_PINS)
        words = np.where(is_swapped, self._random.permutation(words), words)
        rows = np.column_stack([dataset.word_rows[words], dataset.vocabulary.unpinned + 1 + pins])
        is_hidden = self._random.random(len(words)) < rarity / (rarity + dataset.form_counts[words])
        rows[is_hidden, FORM_COLUMN] = FORM_COLUMN
        sums = np.zeros((len(words), self.settings.width), np.float32)
        compiled(sum_rows)(self.parameters["embeddings"], rows, sums)
        embedded = np.zeros((layout.rows, self.settings.width), np.float32)
        embedded[layout.words] = sums
        return rows, embedded

    def _encode(self, layout: Layout, inputs: Array) -> tuple[list[Recurrence], list[Array], Array]:
        """The layers, the dropout masks below each and above the last, and the outputs."""
        layers, masks = [], []
        for number in range(LAYERS):
            masks.append(self._mask(inputs))
            parts = (self.parameters[f"{part}{number}"] for part in LAYER_PARTS)
            layers.append(Recurrence(layout, inputs * masks[-1], *parts))
            inputs = inputs + layers[-1].outputs if number else layers[-1].outputs
        masks.append(self._mask(inputs))
        return layers, masks, inputs * masks[-1]

    def _unencode(
        self, layers: list[Recurrence], masks: list[Array], errors: Array, found: dict[str, Array]
    ) -> Array:
        errors = errors * masks[-1]
        for number in reversed(range(LAYERS)):
            below, *gradients = layers[number].gradients(errors)
            found.update(zip((f"{part}{number}" for part in LAYER_PARTS), gradients, strict=True))
            below *= masks[number]
            errors = errors + below if number else below
        return errors

    def _learn_tags(
        self, batch: Sequence[Example], layout: Layout, outputs: Array, found: dict[str, Array]
    ) -> tuple[Array, Array]:
        """Each row's likeliest tag, and the errors at the outputs. Relations are a side task."""
        weights, count = self.parameters["tags"], len(self.dataset.labels.tags)
        scores = outputs @ weights + self.parameters["tag_bias"]
        tags, relations = np.full((2, layout.rows), UNKNOWN)
        tags[layout.words] = np.concatenate([example.tags for example in batch])
        relations[layout.words] = np.concatenate([example.relations for example in batch])
        tag_errors = self.settings.tag_weight * softmax_errors(scores[:, :count], tags)
        others = self.settings.relation_weight * softmax_errors(scores[:, count:], relations)
        errors = np.hstack([tag_errors, others])
        found["tags"], found["tag_bias"] = outputs.T @ errors, errors.sum(axis=0)
        return scores[:, :count].argmax(axis=1), errors @ weights.T

    def _lesson(
        self, batch: Sequence[Example], layout: Layout, tags: Array, exploration: float
    ) -> Lesson:
        ends = np.cumsum([(len(e.brackets), len(e.flags)) for e in batch], axis=0)
        kinds = [example.kind for example in batch]
        explores, chances = self._random.random((2, 2 * layout.rows))
        return Lesson(
            sentences=np.column_stack([kinds, layout.firsts, layout.lengths, ends]),
            tags=tags + self.dataset.labels.first_tag,
            brackets=np.concatenate([example.brackets for example in batch]),
            flags=np.concatenate([example.flags for example in batch]),
            weights=np.array([1, self.settings.silver_weight, self.settings.dependency_weight]),
            chances=np.where(explores < exploration, chances, 1),
            right=np.zeros(self.dataset.labels.move_count, np.bool_),
        )

    def _learn_moves(
        self, lesson: Lesson, layout: Layout, outputs: Array, found: dict[str, Array]
    ) -> Array:
        """The errors at the gaps."""
        parameters, tallest = self.parameters, self.dataset.labels.tallest
        moves, seen = parameters["moves"], gaps(outputs)
        decider = new_decider(seen @ parameters["gaps"], moves, parameters["names"])
        record = _new_record(most_moves(len(layout.words), tallest), *moves[:-1].shape)
        state = new_state(int(layout.lengths[0]), tallest)
        steps = compiled(practise)(state, decider, lesson, record, tallest)
        hidden, errors = record.hidden[:steps], record.errors[:steps]
        found["moves"] = np.vstack([hidden.T @ errors, errors.sum(axis=0)])
        at_gaps, found["names"] = np.zeros_like(decider.gaps), np.zeros_like(decider.names)
        at_hidden = errors @ moves[:-1].T * (hidden > 0)
        compiled(spread_errors)(record, at_hidden, at_gaps, found["names"])
        at_gaps = at_gaps.reshape(len(seen), -1)
        found["gaps"] = seen.T @ at_gaps
        return at_gaps @ parameters["gaps"].T


def _new_record(steps: int, units: int, moves: int) -> Record:
    seen = np.empty((steps, GAP_SLOTS), np.int64), np.empty((steps, NAME_SLOTS), np.int64)
    return Record(*seen, np.empty((steps, units), np.float32), np.empty((steps, moves), np.float32))
