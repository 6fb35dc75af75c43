"""A training batch as the rows of one matrix."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array


class Layout(NamedTuple):
    """Sentences, longest first, as rows of a matrix with a blank row on each side of each."""

    firsts: Array
    """The row of each sentence's first word."""
    lengths: Array
    words: Array
    """The row of each word."""
    order: Array
    """For each direction, the rows in the order read: every first word, every second, ..."""
    ticks: list[int]
    """Where each of those groups starts in `order`, and the end."""

    @property
    def rows(self) -> int:
        return len(self.words) + len(self.lengths) + 1


def lay_out(lengths: Array) -> Layout:
    """`lengths` are positive, and in descending order."""
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    starts = np.cumsum(lengths) - lengths
    position = np.arange(len(sentence)) - starts[sentence]
    words = np.arange(len(sentence)) + sentence + 1
    by_tick = np.argsort(position, kind="stable")
    mirrored = words + lengths[sentence] - 1 - 2 * position
    ticks = [0, *np.cumsum(np.bincount(position)).tolist()]
    return Layout(
        words[starts], lengths, words, np.stack([mirrored[by_tick], words[by_tick]]), ticks
    )
