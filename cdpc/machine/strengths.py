"""The strengths of a batch's sentences and words: harmonic means over a net's steps."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Run
from cdpc.program import layout as at


class Strengths:
    def __init__(self, starts: Array, step_counts: Array, tokens: Array, distances: Array) -> None:
        """Each sentence's first word and its count of steps; each step's token and distance."""
        owners = np.repeat(np.arange(len(step_counts)), step_counts)
        sentences, means = _means(owners, distances)
        self._sentences = dict(zip(sentences.tolist(), means.tolist(), strict=True))

        words, means = _means(starts[owners] + tokens, distances)
        # A word with no step of its own shares the strength of the one before, or else the first.
        latest = words.searchsorted(np.arange(starts[-1]), "right") - 1
        first = np.repeat(words.searchsorted(starts[:-1]), np.diff(starts))
        self._words, self._starts = np.append(means, 0)[np.maximum(latest, first)], starts

    @classmethod
    def of_run(cls, logged: Run) -> Strengths:
        counts, log = np.diff(logged.outcomes[:, at.LOG_END], prepend=0), logged.log
        distances = log[:, at.DISTANCE] / at.DISTANCE_UNIT
        return cls(logged.batch.starts, counts, log[:, at.TOKEN], distances)

    def of_sentence(self, number: int) -> float | None:
        """None if it took no step, as below."""
        return self._sentences.get(number)

    def of_words(self, number: int) -> list[float] | None:
        if number not in self._sentences:
            return None
        return self._words[self._starts[number] : self._starts[number + 1]].tolist()


def _means(owners: Array, distances: Array) -> tuple[Array, Array]:
    """The owners that have steps, in order, and the strength of each."""
    counts = np.bincount(owners)
    (present,) = counts.nonzero()
    return present, (counts[present] / np.bincount(owners, distances)[present]).round(4)
