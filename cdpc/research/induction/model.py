"""A PCFG as dense tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdpc.research.induction.corpus import Line, batches
from cdpc.research.induction.inside import Chart, Rules

_BATCH_WORDS = 256


class Model(NamedTuple):
    rules: Rules
    emissions: np.ndarray
    """p(terminal | tag), by terminal and tag."""

    def chart(self, batch: Line, bonus: np.ndarray | None = None) -> Chart:
        if bonus is None:
            bonus = np.zeros((*batch.words.shape, batch.length + 1), np.float32)
        return Chart(self.rules, self.emissions[batch.words], bonus)

    def bits_a_word(self, lines: Sequence[Line]) -> float:
        """The negative log likelihood of the words, over all their trees."""
        total = sum(float(self.chart(b).log_weights.sum()) for b in batches(lines, _BATCH_WORDS))
        return float(-total / np.log(2) / sum(line.length for line in lines))
