"""Gradient descent on examples. Inputs are sparse and few outputs are legal, so it goes one by one.

Each row of weights has its own Adagrad rate; its last column is the sum of squared gradients.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import entry, inlined, kernel
from cdpc.native.vectors import LANES, load, no_sums, total
from cdpc.net.repair.rollouts import UNTRIED, Examples


class Layers(NamedTuple):
    first: Array2[np.float32]
    """Inputs by units; the last row is the bias."""
    second: Array2[np.float32]
    """Outputs by units; the last column is the bias."""
    first_squares: Array1[np.float32]
    second_squares: Array1[np.float32]


class Settings(NamedTuple):
    rate: float
    temperature: float
    """The loss of reward that makes a repair e times less wanted."""
    risk: float
    """The weight of expected regret, beside that of the likelihood of the best repairs."""
    dropout: float
    floor: float
    """0 for rectified units; far below for linear ones."""
    prior_power: float
    """How far the target leans to the repairs that the net already likes."""


_WORST_REGRET = 500.0
_NEGLIGIBLE = 2e-3
_BLAME = (0.0, 0.15, 1.0)
_ANCHOR = 0.02
"""Softmax ignores a shift of all outputs, but their cap does not; this holds the highest near 0."""


@inlined
def _dot(left: Array, right: Array) -> np.float32:
    """Summed in one order on every processor, which a vectorised loop would not be."""
    whole, sums = len(left) - len(left) % LANES, no_sums() * 1.0
    for first in range(0, whole, LANES):
        sums = sums + load(left, first) * load(right, first)
    product = total(sums)
    for unit in range(whole, len(left)):
        product += left[unit] * right[unit]
    return product


@kernel
def _softmax(second: Array, rows: Array, hidden: Array, shares: Array) -> float:
    """Fill `shares`, and return the logarithm of the sum that they were divided by."""
    highest = np.float32(-1e30)
    for n in range(len(rows)):
        shares[n] = _dot(hidden, second[rows[n]])
        highest = max(highest, shares[n])
    whole = 0.0
    for n in range(len(rows)):
        shares[n] = math.exp(max(shares[n] - highest, np.float32(-25)))
        whole += shares[n]
    for n in range(len(rows)):
        shares[n] /= whole
    return float(highest + math.log(whole))


@kernel
def _repair_gradient(
    rewards: Array, shares: Array, wanted: Array, level: float, settings: Settings
) -> None:
    """Replace each share with the gradient at its output.

    Several repairs often give the same tree. The target leans to those that the net already
    likes, so that it need learn only one way.
    """
    best, worst = UNTRIED, -UNTRIED
    for reward in rewards:
        if reward != UNTRIED:
            best, worst = max(best, reward), min(worst, reward)
    whole, expected = 1e-30, 0.0
    for n in range(len(rewards)):
        wanted[n] = 0
        if rewards[n] != UNTRIED:
            wanted[n] = (
                math.exp((rewards[n] - best) / settings.temperature)
                * shares[n] ** settings.prior_power
            )
        whole += wanted[n]
        expected += shares[n] * min(best - max(rewards[n], worst), _WORST_REGRET)
    for n in range(len(rewards)):
        regret = min(best - max(rewards[n], worst), _WORST_REGRET)
        shares[n] += (
            shares[n] * (settings.risk * (regret - expected) + _ANCHOR * level) - wanted[n] / whole
        )


@kernel
def _blame_gradient(blame: Array, shares: Array, level: float) -> None:
    whole = 0.0
    for n in range(len(blame)):
        whole += shares[n] * _BLAME[blame[n]]
    for n in range(len(blame)):
        shares[n] *= _ANCHOR * level + (0.5 * (1 - _BLAME[blame[n]] / whole) if whole else 0)


@kernel
def _update_outputs(
    layers: Layers, rows: Array, gradient: Array, hidden: Array, back: Array, rate: float
) -> None:
    size = _dot(hidden, hidden)
    for n in range(len(rows)):
        slope = gradient[n]
        if abs(slope) > _NEGLIGIBLE:
            weights = layers.second[rows[n]]
            layers.second_squares[rows[n]] += slope * slope * size / len(hidden)
            step = np.float32(rate * slope / math.sqrt(layers.second_squares[rows[n]]))
            for unit in range(len(hidden)):
                back[unit] += slope * weights[unit]
                weights[unit] -= step * hidden[unit]


@kernel
def _forward(first: Array, inputs: Array, hidden: Array, floor: float) -> None:
    for unit in range(len(hidden) - 1):
        hidden[unit] = 0
    for row in inputs:
        weights = first[row]
        for unit in range(len(weights)):
            hidden[unit] += weights[unit]
    for unit in range(len(hidden) - 1):
        hidden[unit] = max(hidden[unit], floor)


@kernel
def _update_inputs(
    layers: Layers, inputs: Array, hidden: Array, back: Array, settings: Settings
) -> None:
    for unit in range(len(hidden) - 1):
        back[unit] *= hidden[unit] > settings.floor
    size = _dot(back[:-1], back)
    for row in inputs:
        weights = layers.first[row]
        layers.first_squares[row] += size / len(weights)
        step = np.float32(settings.rate / math.sqrt(layers.first_squares[row]))
        for unit in range(len(weights)):
            weights[unit] -= step * back[unit]


@entry
def descend(
    layers: Layers,
    examples: Examples,
    order: Array1[np.int64],
    noise: Array1[np.float32],
    scratch: Array2[np.float32],
    suspects: Array1[np.int32],
    kept: Array1[np.int32],
    settings: Settings,
) -> None:
    """One step for each example in `order`. `scratch` has four rows; `noise` lies in 0..1."""
    ends, width = examples.ends, layers.second.shape[1]
    hidden, back, shares, wanted = scratch[0][:width], scratch[1][:width], scratch[2], scratch[3]
    hidden[width - 1], cursor = 1, 0
    for example in order:
        kept[0], count = len(layers.first) - 1, 1
        for row in examples.inputs[ends[example, 0] : ends[example + 1, 0]]:
            cursor = cursor + 1 if cursor + 1 < len(noise) else 0
            kept[count] = row
            count += noise[cursor] >= settings.dropout
        _forward(layers.first, kept[:count], hidden, settings.floor)
        for unit in range(width):
            back[unit] = 0
        repairs = examples.repairs[ends[example, 1] : ends[example + 1, 1]]
        level = _softmax(layers.second, repairs, hidden, shares)
        rewards = examples.rewards[ends[example, 1] : ends[example + 1, 1]]
        _repair_gradient(rewards, shares, wanted, level, settings)
        _update_outputs(layers, repairs, shares, hidden, back, settings.rate)
        level = _softmax(layers.second, suspects, hidden, shares)
        _blame_gradient(examples.blame[example], shares, level)
        _update_outputs(layers, suspects, shares, hidden, back, settings.rate)
        _update_inputs(layers, kept[:count], hidden, back, settings)
