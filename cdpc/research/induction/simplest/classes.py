"""Classes of words that stand in the same places."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cdpc.research.induction.corpus import Line
from cdpc.research.induction.cues import entropy

_FIRST_CLASSES = 64
_OFFSETS = (-2, -1, 1, 2)
_FARTHEST = 8
"""Distances from the ends of a sentence tell apart some words that have the same neighbours."""
_SMOOTHING = 0.01
_CHANCE_LOSS = 2.0
"""Nats for each context. Merging two samples of one class loses a quarter of this on average."""


def classify(lines: Sequence[Line], terminals: int) -> np.ndarray:
    """Each terminal's class. Classes merge while any two differ by no more than chance."""
    words, neighbours, distances = _contexts(lines, terminals)
    ranks = np.argsort(np.argsort(-np.bincount(words, minlength=terminals), kind="stable"))
    classes = np.minimum(ranks, _FIRST_CLASSES - 1)
    while True:
        contexts = [*np.r_[classes, classes.max() + 1][neighbours], *distances]
        by_word = np.hstack([_tally(words, context, terminals) for context in contexts])
        classes = _reassigned(classes, by_word)
        if (pair := _most_alike(_by_class(classes, by_word))) is None:
            return classes
        classes = _renumbered(np.where(classes == pair[1], pair[0], classes))


def _contexts(lines: Sequence[Line], edge: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each word of the text: itself, its neighbours, and its distances from both ends."""
    words = np.concatenate([line.words for line in lines])
    before = np.concatenate([np.arange(line.length) for line in lines])
    after = np.concatenate([np.arange(line.length)[::-1] for line in lines])
    neighbours = [
        np.where((offset >= -before) & (offset <= after), np.roll(words, -offset), edge)
        for offset in _OFFSETS
    ]
    return words, np.stack(neighbours), np.minimum([before, after], _FARTHEST)


def _tally(words: np.ndarray, context: np.ndarray, terminals: int) -> np.ndarray:
    size = context.max() + 1
    return np.bincount(words * size + context, minlength=terminals * size).reshape(-1, size)


def _by_class(classes: np.ndarray, by_word: np.ndarray) -> np.ndarray:
    return np.eye(classes.max() + 1)[classes].T @ by_word


def _renumbered(classes: np.ndarray) -> np.ndarray:
    return np.unique(classes, return_inverse=True)[1]


def _reassigned(classes: np.ndarray, by_word: np.ndarray) -> np.ndarray:
    """Each word moves to the class that predicts its contexts best."""
    counts = _by_class(classes, by_word) + _SMOOTHING
    return _renumbered((by_word @ np.log(counts / counts.sum(1, keepdims=True)).T).argmax(1))


def _most_alike(by_class: np.ndarray) -> tuple[int, int] | None:
    together, apart = by_class[:, None] + by_class, entropy(by_class)
    losses = entropy(together) - apart[:, None] - apart
    losses /= np.maximum(np.count_nonzero(together, axis=-1), 1)
    np.fill_diagonal(losses, np.inf)
    return divmod(int(losses.argmin()), len(losses)) if losses.min() < _CHANCE_LOSS else None
