"""Applying Adam, with weight decay. Of the embeddings, only the rows that a batch used change."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.native.jit import compiled, kernel
from cdpc.net.optimisers import adam

_MOMENTUM, _SMOOTHING, _TINY = np.array([0.9, 0.99, 1e-8], np.float32)


@kernel
def _step(
    values: Array, moments: Array, rows: Array, gradients: Array, rate: np.float32, kept: np.float32
) -> None:
    for number in range(len(rows)):
        row = rows[number]
        value, gradient = values[row], gradients[number]
        mean, square = moments[0, row], moments[1, row]
        for unit in range(len(value)):
            # The tiny terms keep unused weights' moments out of the slow, subnormal range.
            slope = gradient[unit] + _TINY * _TINY
            mean[unit], square[unit], step = adam(
                mean[unit], square[unit], slope, rate, _MOMENTUM, _SMOOTHING
            )
            value[unit] = kept * value[unit] - step


class Adam:
    def __init__(self, parameters: dict[str, Array], decay: float) -> None:
        self._values = {name: a.reshape(-1, a.shape[-1]) for name, a in parameters.items()}
        self._moments = {
            name: np.zeros((2, *values.shape), np.float32) for name, values in self._values.items()
        }
        self._decay = decay

    def update(self, name: str, gradient: Array, rate: float, rows: Array | None = None) -> None:
        """There is no bias correction: the rate's warm-up does its work."""
        values = self._values[name]
        rows = np.arange(len(values)) if rows is None else rows
        by_row = np.ascontiguousarray(gradient, np.float32).reshape(len(rows), values.shape[1])
        factors = np.float32(rate), np.float32(1 - rate * self._decay)
        compiled(_step)(values, self._moments[name], rows, by_row, *factors)
