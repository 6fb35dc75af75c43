"""Vector operations for kernels. Here is what they mean; `lowering` has their native code.

Lanes take `+`, `-` and `*`, with each other or a number. They are floats, but those loaded from
16-bit integers stay so while only such are added to them. numba keeps a loop's running sums in
memory; these stay in registers. They are combined in a fixed order, the same on every processor.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cdpc.arrays import Array

LANES = 32
QUAD = 4
"""A product reads so many inputs at a time."""
STRIP_COLUMNS = 16
"""A quad of weights for so many columns fills a cache line."""
TILE_ROWS, TILE_STRIPS = 4, 2
QUADS_A_STRETCH = 24
"""After so many, 16-bit sums are moved to 32 bits."""

Lanes = Any


def load(array: Array, start: int) -> Lanes:
    """The lanes from `start` on, counting through the whole array."""
    return array.flat[start : start + LANES]


def store(array: Array, start: int, lanes: Lanes) -> None:
    array.flat[start : start + LANES] = lanes


def larger(left: Lanes, right: Lanes) -> Lanes:
    """Lane by lane. Where the first is NaN, this and `smaller` give the second."""
    return np.where(left > right, left, right).astype(np.float32)


def smaller(left: Lanes, right: Lanes) -> Lanes:
    return np.where(left < right, left, right).astype(np.float32)


def above(left: Lanes, right: Lanes) -> int:
    """A bit for each lane in which the first is greater."""
    return sum(1 << lane for lane in np.flatnonzero(left > right).tolist())


def highest(lanes: Lanes) -> np.float32:
    return lanes.max()


def total(lanes: Lanes) -> np.float32:
    return lanes[0] if len(lanes) == 1 else total(np.add(*np.split(lanes, 2)))


def copy_bytes(target: Array, source: Array) -> None:
    """All of `source` to the start of `target`. A loop would take a short row byte by byte."""
    target[: len(source)] = source


def prefetch(array: Array) -> None:
    """Start bringing an array into the cache."""


def multiply_tile(
    inputs: Array, weights: Array, factors: Array, out: Array, row: int, strip: int
) -> None:
    """One tile of `out = inputs @ weights * factors[0] + factors[1]`, from unsigned bytes.

    `weights` are signed bytes by strip, quad, column and row of the quad. In a stretch, the first
    two products of the quads must add up within 16 bits, and so must the last two.
    """
    columns = slice(strip * STRIP_COLUMNS, (strip + TILE_STRIPS) * STRIP_COLUMNS)
    strips = weights[strip : strip + TILE_STRIPS]
    right = strips.transpose(1, 3, 0, 2).reshape(-1, TILE_STRIPS * STRIP_COLUMNS)
    for n in range(row, row + TILE_ROWS):
        left = inputs.flat[n * inputs.shape[1] : n * inputs.shape[1] + len(right)]
        sums = (left @ right.astype(np.int32)).astype(np.float32)
        out[n, columns] = sums * factors[0, columns] + factors[1, columns]
