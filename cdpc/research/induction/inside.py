"""The inside-outside algorithm, for a batch of sentences of one length.

A span of one word holds only tags and a wider one only phrases, so the rules fall into four
blocks, and those with a tag are summed once a word. Values are probabilities, scaled to sum to 1
in each span, so that every step is a matrix product. The outside pass is the gradient of the inside
pass (Eisner 2016), with the scales held constant.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

_TINY = 1e-30


class Rules(NamedTuple):
    """A weight for each rule that makes a phrase, by left child, right child and parent."""

    root: np.ndarray
    phrase_phrase: np.ndarray
    tag_phrase: np.ndarray
    phrase_tag: np.ndarray
    tag_tag: np.ndarray


class Counts(NamedTuple):
    """How often each thing is expected to be used."""

    rules: Rules
    tags: np.ndarray
    """By sentence, position and tag."""
    phrases: np.ndarray
    """By sentence, start, width and label."""


class _Width(NamedTuple):
    """What the outside pass needs to know of the spans of one width."""

    totals: np.ndarray
    shares: np.ndarray
    pairs: np.ndarray


class Chart:
    """`emissions` is p(word | tag) by sentence, position and tag, for two words or more.

    A tree's weight is also multiplied by exp(`bonus[sentence, start, width]`) for each phrase.
    """

    def __init__(self, rules: Rules, emissions: np.ndarray, bonus: np.ndarray) -> None:
        batch, length, tags = emissions.shape
        phrases = len(rules.root)
        self._rules, self._bonus, self._length = rules, bonus, length
        totals = emissions.sum(-1, keepdims=True) + _TINY
        self._words = emissions / totals
        # Each span is kept by its start and width, and again by its end and `length - width`,
        # so that the left children of a span are one slice and the right children another.
        self._starting = np.zeros((batch, length, length + 1, phrases), emissions.dtype)
        self._ending = np.zeros((batch, length + 1, length, phrases), emissions.dtype)
        self._starting_scale = np.zeros(self._starting.shape[:3], emissions.dtype)
        self._ending_scale = np.zeros(self._ending.shape[:3], emissions.dtype)
        self._starting_scale[:, :, 1] = self._ending_scale[:, 1:, -1] = np.log(totals[..., 0])
        self._phrase_tag = rules.phrase_tag.transpose(1, 0, 2).reshape(tags, -1)
        flat, shape = _rows(self._words), (batch, length, -1, phrases)
        self._as_first = (flat @ rules.tag_phrase.reshape(tags, -1)).reshape(shape)
        self._as_last = (flat @ self._phrase_tag).reshape(shape)
        self._before_tag = (flat @ rules.tag_tag.reshape(tags, -1)).reshape(shape)
        self._widths = {width: self._fill(width) for width in range(2, length + 1)}
        self._whole = self._starting[:, 0, length] @ rules.root + _TINY

    @property
    def log_weights(self) -> np.ndarray:
        """For each sentence, the log of the sum over its trees."""
        return np.log(self._whole) + self._starting_scale[:, 0, self._length]

    def _fill(self, width: int) -> _Width:
        length, spans = self._length, self._length - width + 1
        scales = self._starting_scale[:, :spans, 1:width] + self._ending_scale[:, width:, spans:]
        scale = scales.max(-1)
        shares = np.exp(scales - scale[..., None])[..., None]
        if width == 2:
            pairs = np.empty(0)
            values = _vector_times(self._words[:, 1:], self._before_tag[:, :-1])
        else:
            # [B, i, k]  [C, k, j]  A -> B C  =>  [A, i, j]
            left, right = _inner_children(self._starting, self._ending, width)
            pairs = ((left * shares[:, :, 1:-1]).mT @ right).reshape(len(left) * spans, -1)
            values = (pairs @ _rows(self._rules.phrase_phrase)).reshape(len(left), spans, -1)
            shorter = self._starting[:, : spans + 1, width - 1]
            values += shares[:, :, 0] * _vector_times(shorter[:, 1:], self._as_first[:, :spans])
            values += shares[:, :, -1] * _vector_times(shorter[:, :-1], self._as_last[:, -spans:])
        totals = values.sum(-1, keepdims=True) + _TINY
        scale += np.log(totals[..., 0]) + self._bonus[:, :spans, width]
        self._starting[:, :spans, width] = self._ending[:, width:, length - width] = values / totals
        self._starting_scale[:, :spans, width] = self._ending_scale[:, width:, spans - 1] = scale
        return _Width(totals, shares, pairs)

    def counts(self) -> Counts:
        """The outside pass."""
        rules, length = self._rules, self._length
        outside, ending = np.zeros_like(self._starting), np.zeros_like(self._ending)
        # The outside values of the spans in which each word is the first child, or the last.
        as_first, as_last = np.zeros_like(outside), np.zeros_like(outside)
        phrase_phrase = np.zeros_like(_rows(rules.phrase_phrase))
        outside[:, 0, length] = rules.root / self._whole[:, None]
        for width in range(length, 1, -1):
            spans, (totals, shares, pairs) = length - width + 1, self._widths[width]
            outside[:, :spans, width] += ending[:, width:, length - width]
            parents = outside[:, :spans, width] / totals
            first = as_first[:, :spans, width - 1] = parents * shares[:, :, 0]
            last = as_last[:, -spans:, spans] = parents * shares[:, :, -1]
            if width > 2:
                outside[:, 1 : spans + 1, width - 1] += _times(self._as_first[:, :spans], first)
                outside[:, :spans, width - 1] += _times(self._as_last[:, -spans:], last)
            if width > 3:
                phrase_phrase += pairs.T @ _rows(parents)
                self._pass_down(parents, outside, ending, width)
        phrases = outside * self._starting
        tags, *with_tags = self._count_tags(as_first, as_last)
        phrase_phrase = phrase_phrase.reshape(rules.phrase_phrase.shape) * rules.phrase_phrase
        return Counts(Rules(phrases[:, 0, length].sum(0), phrase_phrase, *with_tags), tags, phrases)

    def _pass_down(
        self, parents: np.ndarray, starting: np.ndarray, ending: np.ndarray, width: int
    ) -> None:
        """Add to the outside values of the children, where both are phrases."""
        shares = self._widths[width].shares[:, :, 1:-1]
        pairs = (_rows(parents) @ _rows(self._rules.phrase_phrase).T).reshape(
            *parents.shape, parents.shape[-1]
        )
        left, right = _inner_children(self._starting, self._ending, width)
        left_outside, right_outside = _inner_children(starting, ending, width)
        left_outside += (right @ pairs.mT) * shares
        right_outside += (left @ pairs) * shares

    def _count_tags(self, as_first: np.ndarray, as_last: np.ndarray) -> tuple[np.ndarray, ...]:
        """The counts of each word's tags, and then of the three blocks of rules with a tag."""
        rules, words = self._rules, _rows(self._words)
        first, last = np.zeros_like(self._as_first), np.zeros_like(self._as_last)
        before_tag = np.zeros_like(self._before_tag)
        first[:, :-1] = self._starting[:, 1:].mT @ as_first[:, :-1]
        last[:] = self._ending[:, :-1].mT @ as_last[:, :, :-1]
        before_tag[:, :-1] = self._words[:, 1:, :, None] * as_first[:, :-1, 1, None]
        outside = np.zeros_like(self._words)
        outside[:, 1:] = _times(self._before_tag[:, :-1], as_first[:, :-1, 1])
        blocks = []
        by_tag = rules.tag_phrase, self._phrase_tag.reshape(rules.tag_phrase.shape), rules.tag_tag
        for weights, gradient in zip(by_tag, (first, last, before_tag), strict=True):
            flat = gradient.reshape(len(words), -1)
            outside += (flat @ weights.reshape(len(weights), -1).T).reshape(outside.shape)
            blocks.append((words.T @ flat).reshape(weights.shape) * weights)
        return outside * self._words, blocks[0], blocks[1].transpose(1, 0, 2), blocks[2]


def _inner_children(
    starting: np.ndarray, ending: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The left and right children of each span, at the splits where both are phrases."""
    spans = starting.shape[1] - width + 1
    return starting[:, :spans, 2 : width - 1], ending[:, width:, spans + 1 : -1]


def _rows(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1])


def _vector_times(vectors: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    return (vectors[..., None, :] @ matrices)[..., 0, :]


def _times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[..., None])[..., 0]
