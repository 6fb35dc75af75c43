"""Training the template outputs into their bands, from random weights.

An output's least and greatest value on its template's cube, and its greatest when one test fails,
have closed forms. The loss is a hinge on those bounds, so one gradient step covers all the states
that sampling would have to visit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.net import TemplateLayer
from cdpc.program.encoding import Cube
from cdpc.program.layout import REPAIR_CAP

BAND_WIDTH = 64
LOWEST_BAND = 2 * (REPAIR_CAP + 1)
MOST_STEPS = 3000
BLOCK = 100

_RATE, _DECAY, _MOMENTUM, _SMOOTHING = 0.05, 0.99, 0.8, 0.9
_INITIAL_SPREAD = 0.05
_FAILING_MARGIN = 0.1


def train_bands(
    cubes: Sequence[Cube],
    bit_count: int,
    random: np.random.Generator,
    advance: Callable[[int], None] = lambda _: None,
) -> TemplateLayer:
    """`advance` is told of each block of outputs as it is done."""
    centres = LOWEST_BAND + BAND_WIDTH * np.arange(len(cubes))[::-1]
    rows: list[dict[int, int]] = []
    bias: list[int] = []
    for start in range(0, len(cubes), BLOCK):
        block = cubes[start : start + BLOCK]
        levels, weights = _train_block(block, centres[start : start + BLOCK], bit_count, random)
        for cube, level, row in zip(block, levels.tolist(), weights, strict=True):
            rows.append({int(bit): int(row[bit]) for bit in np.flatnonzero(row)})
            bias.append(level - sum(rows[-1].get(bit, 0) for bit, on in cube.items() if on))
        advance(len(block))
    return TemplateLayer.from_rows(rows, bias)


@attrs.define
class _Adam:
    values: Array
    mean: Array
    square: Array

    @classmethod
    def starting_at(cls, values: Array) -> _Adam:
        return cls(values, np.zeros_like(values), np.zeros_like(values))

    def descend(self, gradient: Array, rate: float) -> None:
        self.mean += (1 - _MOMENTUM) * (gradient - self.mean)
        self.square += (1 - _SMOOTHING) * (gradient**2 - self.square)
        self.values = self.values - rate * self.mean / (np.sqrt(self.square) + 1e-9)

    def keep(self, kept: Array) -> None:
        self.values, self.mean, self.square = self.values[kept], self.mean[kept], self.square[kept]


def _train_block(
    cubes: Sequence[Cube], centres: Array, bit_count: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Each output's value on its cube with the free bits off, and its weights, as integers.

    Each output is trained in units of its band's centre, so that all aim at 1.
    """
    count = len(cubes)
    signs = np.zeros((count, bit_count))
    for output, cube in enumerate(cubes):
        signs[output, list(cube)] = [1 if on else -1 for on in cube.values()]
    outputs, bits = np.indices(signs.shape).reshape(2, -1)
    weights = _Adam.starting_at(random.normal(0, _INITIAL_SPREAD, len(bits)))
    levels = _Adam.starting_at(random.normal(0, _INITIAL_SPREAD, count))
    slack = BAND_WIDTH / 4 / centres
    for step in range(MOST_STEPS):
        sign, before = signs[outputs, bits], weights.values
        free = np.where(sign == 0, before, 0)
        low = levels.values + np.bincount(outputs, np.minimum(free, 0), count)
        high = levels.values + np.bincount(outputs, np.maximum(free, 0), count)
        too_low, too_high = low < 1 - slack, high > 1 + slack
        too_weak = (sign != 0) & (high[outputs] - sign * before > -_FAILING_MARGIN)
        if not (too_low.any() or too_high.any() or too_weak.any() or free.any()):
            break
        rate = _RATE * _DECAY**step
        levels.descend(1.0 * too_high - too_low, rate)
        # A free weight only widens the bounds, so it is pushed to 0 and stays there on crossing.
        weights.descend(np.sign(free) - sign * too_weak, rate)
        kept = (sign != 0) | (before * weights.values > 0)
        weights.keep(kept)
        outputs, bits = outputs[kept], bits[kept]
    rounded = np.zeros(signs.shape, np.int64)
    rounded[outputs, bits] = np.rint(weights.values * centres[outputs])
    return np.rint(levels.values * centres).astype(np.int64), rounded
