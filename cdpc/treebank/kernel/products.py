"""Matrix products of bytes.

Sums are whole numbers, so no result depends on the processor or on the other sentences in a batch.
Weights are scaled so that a stretch of products fits in 16 bits, which doubles the speed on most
processors.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array2, Array4, aligned, aligned_copy
from cdpc.native.jit import kernel
from cdpc.native.vectors import (
    QUAD,
    QUADS_A_STRETCH,
    STRIP_COLUMNS,
    TILE_ROWS,
    TILE_STRIPS,
    multiply_tile,
)

_MOST_SHORT, _MOST_WEIGHT = 2**15 - 1, 127


class Matrix(NamedTuple):
    weights: Array4[np.int8]
    """In the order read: strip, quad, column, row of the quad."""
    factors: Array2[np.float32]
    """Each column's scale, and its bias."""


def rounded_up(size: int, step: int) -> int:
    return size + -size % step


def new_matrix(weights: Array, bias: Array | float, zero: int) -> Matrix:
    """For `(inputs - zero) @ weights + bias`, where inputs run from 0 to twice `zero`."""
    rows, columns = weights.shape
    spare = (0, -rows % QUAD), (0, -columns % (TILE_STRIPS * STRIP_COLUMNS))
    padded = np.pad(weights.astype(np.float64), spare)
    scales = _safe_scales(padded, 2 * zero)
    whole = np.rint(padded / scales)
    biases = -zero * whole.sum(axis=0) * scales
    biases[:columns] += bias
    factors = np.array([scales, biases], np.float32)
    strips = whole.astype(np.int8).reshape(len(whole) // QUAD, QUAD, -1, STRIP_COLUMNS)
    return Matrix(aligned_copy(strips.transpose(2, 0, 3, 1)), aligned_copy(factors))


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
    for strip in range(0, len(matrix.weights), TILE_STRIPS):
        for row in range(0, rows, TILE_ROWS):
            multiply_tile(inputs, matrix.weights, matrix.factors, out, row, strip)
