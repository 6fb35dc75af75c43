"""Training the template outputs into their bands, from random weights.

An output is connected to the bits that its template tests, so the layer grows with the grammar and
not with its square. Its value on the template's cube, and its greatest when one test fails, have
closed forms. The loss is a hinge on those, so one gradient step covers every state.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.net import TemplateLayer
from cdpc.net.optimisers import adam
from cdpc.program.encoding import Cube
from cdpc.program.layout import REPAIR_CAP

BAND_WIDTH = 64
LOWEST_BAND = 2 * (REPAIR_CAP + 1)
MOST_STEPS = 3000

_RATE, _DECAY, _MOMENTUM, _SMOOTHING = 0.05, 0.99, 0.8, 0.9
_INITIAL_SPREAD = 0.05
_FAILING_MARGIN = 0.1


def train_bands(cubes: Sequence[Cube], random: np.random.Generator) -> TemplateLayer:
    literals = [literal for cube in cubes for literal in sorted(cube.items())]
    bits, wanted = np.array(literals, np.int64).reshape(-1, 2).T
    starts = np.cumsum([0, *map(len, cubes)], dtype=np.int64)
    owners = np.repeat(np.arange(len(cubes)), np.diff(starts))
    centres = LOWEST_BAND + BAND_WIDTH * np.arange(len(cubes))[::-1]
    levels, weights = _descend(owners, 2 * wanted - 1, BAND_WIDTH / 4 / centres, random)
    weights = np.rint(weights * centres[owners])
    bias = np.rint(levels * centres) - np.bincount(owners, weights * wanted, len(cubes))
    return TemplateLayer(
        starts, bits.astype(np.int32), weights.astype(np.int32), bias.astype(np.int64)
    )


def _descend(
    owners: Array, signs: Array, slack: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """Each output's value on its cube, and the weights, in units of the centre of its band."""
    values = random.normal(0, _INITIAL_SPREAD, len(slack) + len(signs))
    levels, weights = np.split(values, [len(slack)])
    mean = square = np.zeros_like(values)
    for step in range(MOST_STEPS):
        too_weak = levels[owners] - signs * weights > -_FAILING_MARGIN
        gradient = np.append(np.sign(levels - 1) * (abs(levels - 1) > slack), -signs * too_weak)
        if not gradient.any():
            break
        rate = _RATE * _DECAY**step
        mean, square, change = adam(mean, square, gradient, rate, _MOMENTUM, _SMOOTHING)
        values -= change
    return levels, weights
