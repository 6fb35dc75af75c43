"""Reading each sentence in both directions, with LSTM cells whose input gate is 1 - forget.

Shapes: R rows, H units a direction, and 3H gates in the order forget, output, candidate.
Direction 0 reads backwards and direction 1 forwards.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.machine.kernel.jit import compiled, inlined, kernel
from cdpc.machine.kernel.layout import Array
from cdpc.machine.treebank.products import TILE_COLUMNS, TILE_ROWS, multiply, rounded_up

LEVELS = np.float32(127)
"""Weights and states are whole numbers up to this, so that their products are exact."""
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


@kernel
def _read_word(
    given: Array, gates: Array, factors: Array, cell: Array, state: Array, output: Array
) -> None:
    """`gates` arrives holding the recurrent product."""
    units, scales, loop_scales, biases = len(cell), factors[0], factors[1], factors[2]
    for gate in range(3 * units):
        gates[gate] = given[gate] * scales[gate] + gates[gate] * loop_scales[gate] + biases[gate]
    forget, show, new = gates[:units], gates[units : 2 * units], gates[2 * units :]
    for unit in range(units):
        kept = sigmoid(forget[unit])
        cell[unit] = kept * cell[unit] + (ONE - kept) * tanh(new[unit])
    for unit in range(units):
        level = np.rint(LEVELS * sigmoid(show[unit]) * tanh(cell[unit]))
        output[unit] += level
        state[unit] = np.int32(level)


class _Reader(NamedTuple):
    """One direction of one layer, with a row of working space for each sentence."""

    direction: int
    loop: Array
    factors: Array
    gates: Array
    cells: Array
    states: Array


def _read(
    r: _Reader, order: Array, ticks: Array, inputs: Array, sources: Array, out: Array
) -> None:
    for tick in range(len(ticks) - 1):
        start, count = ticks[tick], ticks[tick + 1] - ticks[tick]
        multiply(r.states, r.loop, r.gates, count)
        for n in range(count):
            row = order[start + n]
            given, output = inputs[sources[row], r.direction], out[row, r.direction]
            _read_word(given, r.gates[n], r.factors, r.cells[n], r.states[n], output)


def read_both_ways(
    layout: Layout,
    inputs: Array,
    sources: Array,
    loops: list[Array],
    factors: Array,
    outputs: Array,
) -> None:
    """Add one layer's states to `outputs` (R, 2H).

    Row r's input is `inputs[sources[r]]` (6H), already multiplied by the layer's weights. `loops`
    are the packed recurrent weights; `factors` (2, 3, 3H) has the scales of both, and the bias.
    """
    units, rows = outputs.shape[1] // 2, rounded_up(len(layout.lengths), TILE_ROWS)
    inputs, outputs = inputs.reshape(-1, 2, 3 * units), outputs.reshape(-1, 2, units)
    ticks = np.array(layout.ticks)
    for direction, loop in enumerate(loops):
        gates = np.empty((rows, len(loop) * TILE_COLUMNS), np.float32)
        cells = np.zeros((rows, units), np.float32)
        states = np.zeros((rows, rounded_up(units, 2)), np.int16)
        reader = _Reader(direction, loop, factors[direction], gates, cells, states)
        compiled(_read)(reader, layout.order[direction], ticks, inputs, sources, outputs)
