"""Gradient descent on examples. Inputs are sparse and few outputs are legal, so it goes one by one.

Each row of weights has its own Adagrad rate; its last column is the sum of squared gradients.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.native.numba_cache import cached_njit
from cdpc.net.repair.rollouts import UNTRIED


class Layers(NamedTuple):
    first: Array
    """Inputs by units; the last row is the bias."""
    second: Array
    """Outputs by units; the last column is the bias."""
    first_squares: Array
    second_squares: Array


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


_compiled = cached_njit(nogil=True, fastmath=True, error_model="numpy")
_WORST_REGRET = 500.0
_NEGLIGIBLE = 2e-3
_BLAME = (0.0, 0.15, 1.0)
_ANCHOR = 0.02
"""Softmax ignores a shift of all outputs, but their cap does not; this holds the highest near 0."""


@_compiled
def _softmax(second: Array, rows: Array, hidden: Array, shares: Array) -> float:
    """Fill `shares`, and return the logarithm of the sum that they were divided by."""
    highest = np.float32(-1e30)
    for n in range(len(rows)):
        weights, total = second[rows[n]], np.float32(0)
        for unit in range(len(hidden)):
            total += weights[unit] * hidden[unit]
        shares[n], highest = total, max(highest, total)
    whole = 0.0
    for n in range(len(rows)):
        shares[n] = math.exp(max(shares[n] - highest, np.float32(-25)))
        whole += shares[n]
    for n in range(len(rows)):
        shares[n] /= whole
    return float(highest + math.log(whole))


@_compiled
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


@_compiled
def _blame_gradient(blame: Array, shares: Array, level: float) -> None:
    whole = 0.0
    for n in range(len(blame)):
        whole += shares[n] * _BLAME[blame[n]]
    for n in range(len(blame)):
        shares[n] *= _ANCHOR * level + (0.5 * (1 - _BLAME[blame[n]] / whole) if whole else 0)


@_compiled
def _update_outputs(
    layers: Layers, rows: Array, gradient: Array, hidden: Array, back: Array, rate: float
) -> None:
    size = np.float32(0)
    for unit in range(len(hidden)):
        size += hidden[unit] * hidden[unit]
    for n in range(len(rows)):
        slope = gradient[n]
        if abs(slope) > _NEGLIGIBLE:
            weights = layers.second[rows[n]]
            layers.second_squares[rows[n]] += slope * slope * size / len(hidden)
            step = np.float32(rate * slope / math.sqrt(layers.second_squares[rows[n]]))
            for unit in range(len(hidden)):
                back[unit] += slope * weights[unit]
                weights[unit] -= step * hidden[unit]


@_compiled
def _forward(first: Array, inputs: Array, hidden: Array, floor: float) -> None:
    for unit in range(len(hidden) - 1):
        hidden[unit] = 0
    for row in inputs:
        weights = first[row]
        for unit in range(len(weights)):
            hidden[unit] += weights[unit]
    for unit in range(len(hidden) - 1):
        hidden[unit] = max(hidden[unit], floor)


@_compiled
def _update_inputs(
    layers: Layers, inputs: Array, hidden: Array, back: Array, settings: Settings
) -> None:
    size = np.float32(0)
    for unit in range(len(hidden) - 1):
        back[unit] *= hidden[unit] > settings.floor
        size += back[unit] * back[unit]
    for row in inputs:
        weights = layers.first[row]
        layers.first_squares[row] += size / len(weights)
        step = np.float32(settings.rate / math.sqrt(layers.first_squares[row]))
        for unit in range(len(weights)):
            weights[unit] -= step * back[unit]


@_compiled
def descend(
    layers: Layers, examples: tuple[Array, ...], order: Array, noise: Array, scratch: Array,
    suspects: Array, kept: Array, settings: Settings,
) -> None:  # fmt: skip
    """One step for each example in `order`. `scratch` has four rows; `noise` lies in 0..1."""
    ends, all_inputs, all_repairs, all_rewards, blame = examples
    width = layers.second.shape[1]
    hidden, back, shares, wanted = scratch[0][:width], scratch[1][:width], scratch[2], scratch[3]
    hidden[width - 1], cursor = 1, 0
    for example in order:
        kept[0], count = len(layers.first) - 1, 1
        for row in all_inputs[ends[example, 0] : ends[example + 1, 0]]:
            cursor = cursor + 1 if cursor + 1 < len(noise) else 0
            kept[count] = row
            count += noise[cursor] >= settings.dropout
        _forward(layers.first, kept[:count], hidden, settings.floor)
        for unit in range(width):
            back[unit] = 0
        repairs = all_repairs[ends[example, 1] : ends[example + 1, 1]]
        level = _softmax(layers.second, repairs, hidden, shares)
        _repair_gradient(
            all_rewards[ends[example, 1] : ends[example + 1, 1]], shares, wanted, level, settings
        )
        _update_outputs(layers, repairs, shares, hidden, back, settings.rate)
        level = _softmax(layers.second, suspects, hidden, shares)
        _blame_gradient(blame[example], shares, level)
        _update_outputs(layers, suspects, shares, hidden, back, settings.rate)
        _update_inputs(layers, kept[:count], hidden, back, settings)
