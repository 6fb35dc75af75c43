"""The batched encoder against one that reads a sentence at a time, and its gradient."""

import numpy as np
import pytest

from cdpc.treebank.kernel.encoder import GIVEN_STEP, STEP, ZERO, encode, gaps, layer_matrix
from cdpc.treebank.training.layout import lay_out
from cdpc.treebank.training.recurrence import Recurrence

UNITS, WIDTH = 5, 4
LAYOUT = lay_out(np.array([6, 3, 3, 1]))


@pytest.fixture
def arrays():
    rng = np.random.default_rng(0)
    shapes = (LAYOUT.rows, WIDTH), (2, WIDTH, 3 * UNITS), (2, UNITS, 3 * UNITS), (2, 1, 3 * UNITS)
    return [0.6 * rng.standard_normal(shape, np.float32) for shape in shapes]


def slow_layer(inputs, weights, loop, bias):
    outputs = np.zeros((LAYOUT.rows, 2, UNITS))
    for first, length in zip(LAYOUT.firsts, LAYOUT.lengths, strict=True):
        rows = range(first, first + length)
        for direction, order in enumerate([reversed(rows), rows]):
            cell = state = np.zeros(UNITS)
            for row in order:
                gates = inputs[row] @ weights[direction] + state @ loop[direction] + bias[direction]
                forget, show, new = gates.reshape(3, UNITS)
                kept = 1 / (1 + np.exp(-forget))
                cell = kept * cell + (1 - kept) * np.tanh(new)
                outputs[row, direction] = state = np.tanh(cell) / (1 + np.exp(-show))
    return outputs.reshape(LAYOUT.rows, -1)


def test_training_reads_as_the_slow_layer_does(arrays):
    assert Recurrence(LAYOUT, *arrays).outputs == pytest.approx(slow_layer(*arrays), abs=1e-3)


def test_parsing_reads_as_the_slow_layers_do_but_for_rounding(arrays):
    inputs, weights, loop, bias = arrays
    upper = 0.4 * np.random.default_rng(1).standard_normal((2, 2 * UNITS, 3 * UNITS))
    given = np.rint((inputs @ weights).transpose(1, 0, 2) / GIVEN_STEP).astype(np.int16, order="C")
    layers = [
        [layer_matrix(loop[n], below[n], bias[n, 0]) for n in range(2)]
        for below in ([None, None], upper)
    ]
    found = encode(layers, np.cumsum([0, *LAYOUT.lengths]), LAYOUT.words, given)
    first = slow_layer(*arrays)
    expected = first + slow_layer(first, upper, loop, bias)
    assert (found[: LAYOUT.rows] - 2.0 * ZERO) * STEP == pytest.approx(expected, abs=2 * STEP)


def test_gradients_equal_finite_differences(arrays):
    rng = np.random.default_rng(1)
    errors = rng.standard_normal((LAYOUT.rows, 2 * UNITS), np.float32)
    exact = [array.astype(float) for array in arrays]
    for number, gradient in enumerate(Recurrence(LAYOUT, *arrays).gradients(errors)):
        nudge = 1e-6 * rng.standard_normal(gradient.shape)
        moved = [array + nudge if n == number else array for n, array in enumerate(exact)]
        change = ((slow_layer(*moved) - slow_layer(*exact)) * errors).sum()
        assert (gradient * nudge).sum() == pytest.approx(change, rel=0.01)


def test_a_gap_holds_what_was_read_up_to_it_from_each_side():
    outputs = np.array([["", ""], ["a<", "a>"], ["b<", "b>"], ["", ""]])
    assert gaps(outputs).tolist() == [["", "a<"], ["a>", "b<"], ["b>", ""]]
