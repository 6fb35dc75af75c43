"""One hidden layer of tanh units, and backpropagation with momentum."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from cdpc.arrays import Array
from cdpc.progress import Advance
from cdpc.research.net1989.templates import Templates

HIDDEN_UNITS = 80
EPOCHS = 300

_RATE, _MOMENTUM, _BATCH = 0.05, 0.9, 16
_INITIAL_SPREAD = 0.1
_FLAT_SPOT = 0.1
"""Added to an output's slope, so that one that is saturated on the wrong side still learns."""


class Network(NamedTuple):
    hidden_weights: Array
    hidden_bias: Array
    output_weights: Array
    output_bias: Array

    def activations(self, inputs: Array) -> tuple[Array, Array]:
        """The hidden units, and the outputs: ideally +1 for one action and −1 for all others."""
        hidden = np.tanh(inputs @ self.hidden_weights + self.hidden_bias)
        return hidden, np.tanh(hidden @ self.output_weights + self.output_bias)


def one_thread() -> AbstractContextManager[object]:
    """On products this small, BLAS's threads gain nothing, and on a busy machine cost minutes."""
    return threadpool_limits(1, "blas")


def layer_shapes(inputs: int, outputs: int) -> list[tuple[int, ...]]:
    return [(inputs, HIDDEN_UNITS), (HIDDEN_UNITS,), (HIDDEN_UNITS, outputs), (outputs,)]


def ideal_outputs(winners: Array | int, count: int) -> Array:
    return np.where(np.equal.outer(winners, np.arange(count)), 1, -1).astype(np.float32)


def gradients(net: Network, inputs: Array, targets: Array, flat_spot: float = 0) -> list[Array]:
    """Of half the squared error, averaged over the rows."""
    hidden, outputs = net.activations(inputs)
    at_output = (outputs - targets) * (1 - outputs**2 + flat_spot) / len(inputs)
    at_hidden = at_output @ net.output_weights.T * (1 - hidden**2)
    return [inputs.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_output, at_output.sum(0)]


def backpropagate(
    templates: Templates, output_count: int, random: np.random.Generator, advance: Advance
) -> Network:
    """Each epoch shows each template once, with its ? filled afresh."""
    count, input_count = templates.chances.shape
    shapes = layer_shapes(input_count, output_count)
    net = Network(*(random.normal(0, _INITIAL_SPREAD, s).astype(np.float32) for s in shapes))
    velocities = [np.zeros_like(weights) for weights in net]
    targets = ideal_outputs(templates.outputs, output_count)
    for epoch in range(EPOCHS):
        inputs, rate = templates.instantiate(random), _RATE * (1 - epoch / EPOCHS)
        for rows in np.array_split(random.permutation(count), -(-count // _BATCH)):
            slopes = gradients(net, inputs[rows], targets[rows], _FLAT_SPOT)
            for weights, velocity, slope in zip(net, velocities, slopes, strict=True):
                velocity *= _MOMENTUM
                velocity -= rate * slope
                weights += velocity
        advance(1)
    return net
