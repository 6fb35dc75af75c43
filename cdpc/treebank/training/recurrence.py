"""A layer of the encoder in full precision, with its gradient. Shapes are as in `encoder`."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.native.jit import compiled, inlined, kernel
from cdpc.treebank.kernel.encoder import HALF, ONE, clipped
from cdpc.treebank.training.layout import Layout

_SATURATED = np.float32(4.97)
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)


@inlined
def tanh(x: np.float32) -> np.float32:
    """A Padé approximant, good to 1e-4, which unlike the library's is vectorised."""
    x = clipped(x, _SATURATED)
    y = x * x
    return x * (_P0 + y * (_P1 + y * (_P2 + y))) / (_P0 + y * (_Q1 + y * (_Q2 + y * _Q3)))


@inlined
def sigmoid(x: np.float32) -> np.float32:
    return HALF + HALF * tanh(HALF * x)


@kernel
def _forward(gates: Array, recurrent: Array, start: int, before: int, memory: Array) -> None:
    """Turn one tick's `gates` into activations. `memory` is (cell or state, direction, place)."""
    units = memory.shape[3]
    for direction in range(2):
        for sentence in range(recurrent.shape[1]):
            own, more = gates[direction, start + sentence], recurrent[direction, sentence]
            forget, show, new = own[:units], own[units : 2 * units], own[2 * units :]
            for gate in range(3 * units):
                own[gate] += more[gate]
            for gate in range(2 * units):
                own[gate] = sigmoid(own[gate])
            for unit in range(units):
                new[unit] = tanh(new[unit])
            old = memory[0, direction, before + sentence]
            cell = memory[0, direction, start + sentence]
            state = memory[1, direction, start + sentence]
            for unit in range(units):
                cell[unit] = forget[unit] * old[unit] + (ONE - forget[unit]) * new[unit]
            for unit in range(units):
                state[unit] = show[unit] * tanh(cell[unit])


@kernel
def _backward(
    gates: Array, errors: Array, start: int, end: int, before: int, cells: Array, carried: Array
) -> None:
    """Turn one tick's `gates` into their gradients; `carried` holds those of the cells."""
    units = cells.shape[2]
    for direction in range(2):
        for sentence in range(end - start):
            own, error = gates[direction, start + sentence], errors[direction, start + sentence]
            forget, show, new = own[:units], own[units : 2 * units], own[2 * units :]
            cell, old = cells[direction, start + sentence], cells[direction, before + sentence]
            carry = carried[direction, sentence]
            for unit in range(units):
                squashed, shown = tanh(cell[unit]), show[unit]
                carry[unit] += error[unit] * shown * (ONE - squashed * squashed)
                show[unit] = error[unit] * squashed * shown * (ONE - shown)
            for unit in range(units):
                total, kept, offered = carry[unit], forget[unit], new[unit]
                forget[unit] = total * (old[unit] - offered) * kept * (ONE - kept)
                new[unit] = total * (ONE - kept) * (ONE - offered * offered)
                carry[unit] = total * kept


class Recurrence:
    """One pass of one layer. `weights` is (2, inputs, 3H), `loop` (2, H, 3H), `bias` (2, 1, 3H)."""

    def __init__(self, layout: Layout, inputs: Array, weights: Array, loop: Array, bias: Array):
        self._layout, self._weights, self._loop = layout, weights, loop
        words, units, ticks = len(layout.words), loop.shape[1], layout.ticks
        # The places after the last word stay zero, and precede each first word.
        self._spans = list(zip(ticks, ticks[1:], [words, *ticks], strict=False))
        self._inputs = inputs[layout.order]
        self._gates = self._inputs @ weights
        self._gates += bias
        self._memory = np.zeros((2, 2, words + len(layout.lengths), units), np.float32)
        forward, states = compiled(_forward), self._memory[1]
        for start, end, before in self._spans:
            recurrent = states[:, before : before + end - start] @ loop
            forward(self._gates, recurrent, start, before, self._memory)
        outputs = np.zeros((layout.rows, 2, units), np.float32)
        for direction in range(2):
            outputs[layout.order[direction], direction] = states[direction, :words]
        self.outputs = outputs.reshape(layout.rows, -1)

    def gradients(self, output_errors: Array) -> tuple[Array, Array, Array, Array]:
        """Those of the inputs, weights, loop and bias. This uses the pass up."""
        layout, gates, (cells, states) = self._layout, self._gates, self._memory
        halves = output_errors.reshape(layout.rows, 2, -1)
        errors = np.stack([halves[layout.order[direction], direction] for direction in range(2)])
        carried = np.zeros((2, len(layout.lengths), cells.shape[2]), np.float32)
        backward, unloop = compiled(_backward), self._loop.transpose(0, 2, 1).copy()
        for start, end, before in reversed(self._spans):
            backward(gates, errors, start, end, before, cells, carried)
            if start:
                errors[:, before : before + end - start] += gates[:, start:end] @ unloop
        earlier = np.concatenate([np.arange(b, b + end - start) for start, end, b in self._spans])
        by_place = gates @ self._weights.transpose(0, 2, 1)
        inputs = np.zeros((layout.rows, by_place.shape[2]), np.float32)
        inputs[layout.order[0]] = by_place[0]
        inputs[layout.order[1]] += by_place[1]
        weights = self._inputs.transpose(0, 2, 1) @ gates
        loop = states.take(earlier, axis=1).transpose(0, 2, 1) @ gates
        return inputs, weights, loop, gates.sum(axis=1, keepdims=True)
