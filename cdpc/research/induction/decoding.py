"""The trees that a trained network gives the text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Phrase(NamedTuple):
    """Its children cover `start` to `split` and `split` to `end`."""

    start: int
    split: int
    end: int


def best_bracketings(marginals: np.ndarray) -> list[list[Phrase]]:
    """For each sentence, the binary tree with most right spans expected (Goodman 1996).

    `marginals` is by sentence, start and width. Parents come before their children.
    """
    length = marginals.shape[1]
    best = np.zeros_like(marginals)
    left_widths = np.zeros(marginals.shape, int)
    for width in range(2, length + 1):
        spans = length - width + 1
        starts, lefts = np.arange(spans)[:, None], np.arange(1, width)
        totals = best[:, starts, lefts] + best[:, starts + lefts, width - lefts]
        best[:, :spans, width] = totals.max(-1) + marginals[:, :spans, width]
        left_widths[:, :spans, width] = totals.argmax(-1) + 1
    return [list(_phrases(table)) for table in left_widths]


def _phrases(left_widths: np.ndarray) -> Iterator[Phrase]:
    pending = [(0, len(left_widths))]
    while pending:
        start, end = pending.pop()
        if end - start > 1:
            split = start + int(left_widths[start, end - start])
            yield Phrase(start, split, end)
            pending += [(split, end), (start, split)]
