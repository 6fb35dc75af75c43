"""Matrix products of bytes.

Sums are whole numbers, so no result depends on the processor or on the other sentences in a batch.
Weights are scaled so that a stretch of products fits in 16 bits, which doubles the speed on most
processors.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array2, Array3, aligned, aligned_copy
from cdpc.native.jit import inlined, kernel
from cdpc.native.vectors import (
    LANES,
    QUAD,
    Lanes,
    add_products,
    has_vnni,
    load,
    no_sums,
    store,
    whole_sums,
)

TILE_ROWS = 4
QUADS_A_STRETCH = 24
"""After so many, 16-bit sums are moved to 32 bits."""
_MOST_SHORT, _MOST_WEIGHT = 2**15 - 1, 127


class Matrix(NamedTuple):
    weights: Array3[np.int32]
    """By strip of columns, quad of rows and column. Each number holds a quad's four bytes."""
    factors: Array2[np.float32]
    """Each column's scale, and its bias."""


def rounded_up(size: int, step: int) -> int:
    return size + -size % step


def new_matrix(weights: Array, bias: Array | float, zero: Array | int) -> Matrix:
    """For `(inputs - zero) @ weights + bias`, where inputs run from 0 to twice `zero`."""
    rows, columns = weights.shape
    spare = (0, -rows % QUAD), (0, -columns % LANES)
    padded = np.pad(weights.astype(np.float64), spare)
    scales = _safe_scales(padded, 2 * int(np.max(zero)))
    whole = np.rint(padded / scales)
    biases = -(np.broadcast_to(zero, rows) @ whole[:rows]) * scales
    biases[:columns] += bias
    factors = np.array([scales, biases], np.float32)
    strips = whole.astype(np.int8).reshape(len(whole) // QUAD, QUAD, -1, LANES)
    quads = aligned_copy(strips.transpose(2, 0, 3, 1)).view(np.int32)[..., 0]
    return Matrix(quads, aligned_copy(factors))


def _safe_scales(weights: Array, most_input: int) -> Array:
    """For each column, a step so coarse that no inputs can overflow a 16-bit sum."""
    padded = np.pad(weights, ((0, -len(weights) % (QUAD * QUADS_A_STRETCH)), (0, 0)))
    sums = padded.reshape(-1, QUADS_A_STRETCH, 2, 2, weights.shape[1])
    reach = np.maximum(sums.clip(0).sum(axis=(1, 3)), (-sums).clip(0).sum(axis=(1, 3)))
    room = _MOST_SHORT // most_input - QUADS_A_STRETCH  # rounding adds up to a half to each
    return (
        np.maximum(reach.max(axis=(0, 1)) / room, abs(weights).max(axis=0) / _MOST_WEIGHT) + 1e-30
    )


def new_inputs(rows: int, columns: int, level: int = 0) -> Array:
    """With spare rows, since products read whole tiles and quads."""
    return np.full((rows + TILE_ROWS + QUAD, columns), level, np.uint8)


def new_products(rows: int, matrix: Matrix) -> Array:
    return aligned((rounded_up(rows, TILE_ROWS), matrix.factors.shape[1]), np.float32)


@kernel
def multiply(inputs: Array, matrix: Matrix, out: Array, rows: int) -> None:
    """The first rows of `new_inputs`, into `new_products`."""
    for strip in range(len(matrix.weights)):
        for row in range(0, rows, TILE_ROWS if has_vnni() else TILE_ROWS // 2):
            a, b, c, d = _tile(inputs[row:], matrix.weights[strip])
            _put(out[row], matrix.factors, strip * LANES, a)
            _put(out[row + 1], matrix.factors, strip * LANES, b)
            if has_vnni():
                _put(out[row + 2], matrix.factors, strip * LANES, c)
                _put(out[row + 3], matrix.factors, strip * LANES, d)


@inlined
def _tile(inputs: Array, weights: Array) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """A strip's sums for the first four rows. The optimiser drops those that are not used."""
    stretch, width = len(weights) if has_vnni() else QUADS_A_STRETCH, inputs.shape[1]
    a = b = c = d = no_sums()
    for first in range(0, len(weights), stretch):
        more_a = more_b = more_c = more_d = no_sums()
        for quad in range(first, min(first + stretch, len(weights))):
            lanes, start = load(weights, quad * LANES), quad * QUAD
            more_a = add_products(more_a, lanes, inputs, start)
            more_b = add_products(more_b, lanes, inputs, start + width)
            more_c = add_products(more_c, lanes, inputs, start + 2 * width)
            more_d = add_products(more_d, lanes, inputs, start + 3 * width)
        a, b = a + whole_sums(more_a), b + whole_sums(more_b)
        c, d = c + whole_sums(more_c), d + whole_sums(more_d)
    return a, b, c, d


@inlined
def _put(out: Array, factors: Array, column: int, sums: Lanes) -> None:
    store(out, column, sums * load(factors[0], column) + load(factors[1], column))


@inlined
def best_of(scores: Array, count: int) -> int:
    best, top = 0, scores[0]
    for number in range(count):
        best = number if scores[number] > top else best
        top = max(top, scores[number])
    return best
