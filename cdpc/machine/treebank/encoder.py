"""Reading each sentence in both directions, with LSTM cells whose input gate is 1 - forget.

Shapes: R rows, H units a direction, and 3H gates in the order forget, output, candidate.
Direction 0 reads backwards and direction 1 forwards.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.machine.kernel.jit import compiled, inlined
from cdpc.machine.kernel.layout import Array

LEVELS = np.float32(127)
"""Weights, and the activations that meet them, are whole numbers up to this.

Their products then add up exactly in 32-bit floats, so no result depends on how the matrix
library divides its work, nor on the other sentences in a batch.
"""
ONE, HALF = np.float32(1), np.float32(0.5)
_SATURATED = np.float32(4.97)
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)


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


def gaps(outputs: Array) -> Array:
    """A view with a row for the gap after each row: what was read up to it, from both sides."""
    units = outputs.shape[1] // 2
    return outputs.reshape(-1)[units:-units].reshape(-1, 2 * units)


@inlined
def tanh(x: np.float32) -> np.float32:
    """A Padé approximant, good to 1e-4, which unlike the library's is vectorised."""
    x = x if x < _SATURATED else _SATURATED
    x = x if x > -_SATURATED else -_SATURATED
    y = x * x
    return x * (_P0 + y * (_P1 + y * (_P2 + y))) / (_P0 + y * (_Q1 + y * (_Q2 + y * _Q3)))


@inlined
def sigmoid(x: np.float32) -> np.float32:
    return HALF + HALF * tanh(HALF * x)


def _tick(
    inputs: Array,
    sources: Array,
    recurrent: Array,
    factors: Array,
    order: Array,
    start: int,
    cells: Array,
    states: Array,
    outputs: Array,
) -> None:
    """Read one more word of each sentence. `recurrent` is overwritten with the gates."""
    units = cells.shape[2]
    for direction in range(2):
        scales, loops, biases = factors[direction, 0], factors[direction, 1], factors[direction, 2]
        for sentence in range(recurrent.shape[1]):
            row = order[direction, start + sentence]
            given, gates = inputs[sources[row], direction], recurrent[direction, sentence]
            for gate in range(3 * units):
                gates[gate] = given[gate] * scales[gate] + gates[gate] * loops[gate] + biases[gate]
            forget, show, new = gates[:units], gates[units : 2 * units], gates[2 * units :]
            cell, state = cells[direction, sentence], states[direction, sentence]
            for unit in range(units):
                kept = sigmoid(forget[unit])
                cell[unit] = kept * cell[unit] + (ONE - kept) * tanh(new[unit])
            for unit in range(units):
                state[unit] = np.rint(LEVELS * sigmoid(show[unit]) * tanh(cell[unit]))
            output = outputs[row, direction]
            for unit in range(units):
                output[unit] += state[unit]


def read_both_ways(
    layout: Layout, inputs: Array, sources: Array, loop: Array, factors: Array, outputs: Array
) -> None:
    """Add one layer's states to `outputs` (R, 2H).

    Row r's input is `inputs[sources[r]]` (6H), already multiplied by the layer's weights. `loop`
    (2, H, 3H) holds the recurrent weights; `factors` (2, 3, 3H) the scales of both, and the bias.
    """
    tick, units = compiled(_tick), loop.shape[1]
    cells, states = np.zeros((2, 2, len(layout.lengths), units), np.float32)
    inputs, outputs = inputs.reshape(-1, 2, 3 * units), outputs.reshape(-1, 2, units)
    for start, end in zip(layout.ticks, layout.ticks[1:], strict=False):
        recurrent = states[:, : end - start] @ loop
        tick(inputs, sources, recurrent, factors, layout.order, start, cells, states, outputs)
