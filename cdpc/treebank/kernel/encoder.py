"""Reading each sentence in both directions, with LSTM cells whose input gate is 1 - forget.

Shapes: R rows, H units a direction, and 3H gates in the order forget, output, candidate.
Each word has a row, and each sentence a blank row on each side.
Direction 0 reads backwards and direction 1 forwards.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2, Array3, aligned
from cdpc.native.jit import compiled, entry, inlined, kernel
from cdpc.native.signatures import blank
from cdpc.native.vectors import copy_bytes, prefetch
from cdpc.treebank.kernel.products import Matrix, multiply, new_inputs, new_matrix, new_products

ZERO = 31
"""A state is stored as a byte, from 0 to twice this."""
STEP = math.tanh(1) / ZERO
"""What one more in that byte is worth. A cell stays within 1, so a state within its tanh."""
GIVEN_STEP = np.float32(1 / 256)
"""The same for what a word gives to the first layer's gates, in 16 bits."""
ONE, HALF = np.float32(1), np.float32(0.5)
_PER_STEP, _ROUNDING_ZERO = np.float32(1 / STEP), np.float32(ZERO + 0.5)
_LIMIT, _SLOPE, _RISE, _WIDTH = np.array([3.2929, 0.12652, 2.4169, 2.7995], np.float32)
_TOGETHER = 32
"""So many sentences are read in step: enough to reuse the weights, and few for the cache."""


def gaps(outputs: Array) -> Array:
    """A view with a row for the gap after each row: what was read up to it, from both sides."""
    units = outputs.shape[1] // 2
    return outputs.reshape(-1)[units:-units].reshape(-1, 2 * units)


@inlined
def clipped(x: np.float32, limit: np.float32) -> np.float32:
    x = x if x < limit else limit
    return x if x > -limit else -limit


@inlined
def _tanh(x: np.float32) -> np.float32:
    """Good to 0.003 up to `_LIMIT`, where it reaches 1. That is an eighth of a state's step."""
    return x * (_SLOPE + _RISE / (_WIDTH + x * x))


@inlined
def _sigmoid(x: np.float32) -> np.float32:
    """Like `_tanh`, with the halves taken into the constants."""
    x = clipped(x, _LIMIT + _LIMIT)
    return HALF + x * (_SLOPE * HALF * HALF + _RISE / (_WIDTH / HALF / HALF + x * x))


class _Reader(NamedTuple):
    """One direction of one layer, with a row of working space for each sentence."""

    direction: int
    matrix: Matrix
    inputs: Array2[np.uint8]
    """The state and then, above the first layer, what the layer reads from below."""
    gates: Array2[np.float32]
    cells: Array2[np.float32]


class _Words(NamedTuple):
    order: Array1[np.int64]
    """The sentences, longest first."""
    starts: Array1[np.int64]
    sources: Array1[np.int64]
    """For each word, its row of `given`."""
    given: Array3[np.int16]
    """(rows, 2, 3H)"""
    below: Array2[np.uint8]
    """A row of bytes for each of the R; no rows in the first layer."""
    outputs: Array3[np.uint8]
    """(R, 2, H)"""


@kernel
def _add_given(gates: Array, given: Array) -> None:
    for gate in range(len(given)):
        gates[gate] += np.float32(given[gate]) * GIVEN_STEP


@kernel
def _read_word(gates: Array, cell: Array, state: Array) -> None:
    units = len(cell)
    forget, show, new = gates[:units], gates[units:], gates[2 * units :]
    for unit in range(units):
        offered = _tanh(clipped(new[unit], _LIMIT))
        cell[unit] = offered + _sigmoid(forget[unit]) * (cell[unit] - offered)
    for unit in range(units):
        level = _sigmoid(show[unit]) * _tanh(cell[unit])
        state[unit] = np.int32(level * _PER_STEP + _ROUNDING_ZERO)


@inlined
def _word_at(r: _Reader, words: _Words, sentence: int, tick: int) -> int:
    return words.starts[sentence] + tick if r.direction else words.starts[sentence + 1] - 1 - tick


@kernel
def _read_tick(r: _Reader, words: _Words, sentences: Array, tick: int) -> None:
    units = r.cells.shape[1]
    for n in range(len(sentences)):
        word = _word_at(r, words, sentences[n], tick)
        if len(words.below):
            copy_bytes(r.inputs[n][units:], words.below[word + sentences[n] + 1])
        else:
            prefetch(words.given[words.sources[word], r.direction])
    multiply(r.inputs, r.matrix, r.gates, len(sentences))
    for n in range(len(sentences)):
        word = _word_at(r, words, sentences[n], tick)
        if len(words.below) == 0:
            _add_given(r.gates[n], words.given[words.sources[word], r.direction])
        _read_word(r.gates[n], r.cells[n], r.inputs[n])
        copy_bytes(words.outputs[word + sentences[n] + 1, r.direction], r.inputs[n][:units])


@kernel
def _read_together(r: _Reader, words: _Words, sentences: Array) -> None:
    for n in range(len(sentences)):
        r.inputs[n][:] = ZERO
        r.cells[n][:] = 0
    tick = 0
    while len(sentences):
        if tick < words.starts[sentences[-1] + 1] - words.starts[sentences[-1]]:
            _read_tick(r, words, sentences, tick)
            tick += 1
        else:
            sentences = sentences[:-1]


@entry
def _read(r: _Reader, words: _Words) -> None:
    for first in range(0, len(words.order), _TOGETHER):
        _read_together(r, words, words.order[first : first + _TOGETHER])


def layer_matrix(loop: Array, inputs: Array, bias: Array, zero: int = ZERO) -> Matrix:
    """One direction's weights from its own state, and from inputs below that have this zero."""
    zeros = np.repeat([ZERO, zero], [len(loop), len(inputs)])
    return new_matrix(STEP * np.vstack([loop, inputs]), bias, zeros)


def encode(layers: list[list[Matrix]], starts: Array, sources: Array, given: Array) -> Array:
    """(R, 2H): the sum of the layers' states. Word w gives the first layer `given[sources[w]]`."""
    units = given.shape[2] // 3
    first = _layer(layers[0], units, starts, blank(_Words)._replace(sources=sources, given=given))
    return first + read_above(layers[1], units, starts, first)


def read_above(matrices: list[Matrix], units: int, starts: Array, below: Array) -> Array:
    """(R, 2H): the states of a layer that reads others' states."""
    return _layer(matrices, units, starts, blank(_Words)._replace(below=below))


def _layer(matrices: list[Matrix], units: int, starts: Array, words: _Words) -> Array:
    outputs = new_inputs(starts.item(-1) + len(starts), 2 * units, ZERO)
    order = (starts[:-1] - starts[1:]).argsort()
    words = words._replace(order=order, starts=starts, outputs=outputs.reshape(-1, 2, units))
    inputs = new_inputs(_TOGETHER, units + words.below.shape[1])
    gates, cells = new_products(_TOGETHER, matrices[0]), aligned((_TOGETHER, units), np.float32)
    for direction, matrix in enumerate(matrices):
        compiled(_read)(_Reader(direction, matrix, inputs, gates, cells), words)
    return outputs
