"""The strengths of a batch's sentences and words: harmonic means over the net's logged steps."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Run
from cdpc.program import layout as at


class Strengths:
    def __init__(self, logged: Run) -> None:
        starts, distances = logged.batch.starts, logged.log[:, at.DISTANCE]
        sentences = np.arange(len(starts) - 1)
        of_steps = np.repeat(sentences, np.diff(logged.outcomes[:, at.LOG_END], prepend=0))
        self._sentences = dict(
            zip(*map(np.ndarray.tolist, _means(of_steps, distances)), strict=True)
        )

        tokens, means = _means(starts[of_steps] + logged.log[:, at.TOKEN], distances)
        # A word with no step of its own shares the strength of the one before, or else the first.
        latest = tokens.searchsorted(np.arange(starts[-1]), "right") - 1
        first = np.repeat(tokens.searchsorted(starts[:-1]), np.diff(starts))
        self._words, self._starts = means[np.maximum(latest, first)], starts

    def of_sentence(self, number: int) -> float | None:
        """None if it has no words, as below."""
        return self._sentences.get(number)

    def of_words(self, number: int) -> list[float] | None:
        return self._words[self._starts[number] : self._starts[number + 1]].tolist() or None


def _means(owners: Array, distances: Array) -> tuple[Array, Array]:
    """The owners that have steps, in order, and the strength of each."""
    counts = np.bincount(owners)
    (present,) = counts.nonzero()
    means = counts[present] * at.DISTANCE_UNIT / np.bincount(owners, distances)[present]
    return present, means.round(4)
