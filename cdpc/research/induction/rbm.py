"""A restricted Boltzmann machine whose visible units are groups of softmax units.

A group that is drawn several times is a replicated softmax (Salakhutdinov and Hinton 2009).
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

_RATE = 0.05
_MOMENTUM = 0.9
_DECAY = 1e-4


class Rbm:
    """`groups` are arrays of counts by item and unit. A group has one total for every item."""

    def __init__(
        self, groups: Sequence[np.ndarray], hidden: int, random: np.random.Generator
    ) -> None:
        self.visible = np.hstack(groups).astype(np.float32)
        self._sizes = [group.shape[1] for group in groups]
        self._starts = np.cumsum([0, *self._sizes[:-1]])
        self._draws = np.array([group[0].sum() for group in groups], np.float32)
        self._random = random
        self._weights = 0.05 * random.standard_normal((sum(self._sizes), hidden), np.float32)
        self._velocity = np.zeros_like(self._weights)
        self._visible_bias = np.log(self.visible.mean(0) + 1e-6)
        self._hidden_bias = np.zeros(hidden, np.float32)

    def hidden(self, visible: np.ndarray) -> np.ndarray:
        """The probability that each hidden unit is on."""
        return 0.5 + 0.5 * np.tanh(0.5 * (visible @ self._weights + self._hidden_bias))

    def reconstruct(self, hidden: np.ndarray) -> np.ndarray:
        """The expected count of each visible unit."""
        scores = hidden @ self._weights.T + self._visible_bias
        highest = np.maximum.reduceat(scores, self._starts, axis=1)
        odds = np.exp(scores - highest.repeat(self._sizes, axis=1))
        factors = self._draws / np.add.reduceat(odds, self._starts, axis=1)
        return odds * factors.repeat(self._sizes, axis=1)

    def learn(self, items: np.ndarray) -> None:
        """One step of contrastive divergence."""
        seen = self.visible[items]
        positive = self.hidden(seen)
        sample = (self._random.random(positive.shape) < positive).astype(np.float32)
        reconstruction = self.reconstruct(sample)
        negative = self.hidden(reconstruction)
        gradient = (seen.T @ positive - reconstruction.T @ negative) / len(items)
        self._velocity = _MOMENTUM * self._velocity + gradient - _DECAY * self._weights
        self._weights += _RATE * self._velocity
        self._visible_bias += _RATE * (seen - reconstruction).mean(0)
        self._hidden_bias += _RATE * (positive - negative).mean(0)
