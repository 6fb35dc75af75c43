"""Vector operations for kernels. Here is what they mean; `lowering` has their native code.

Lanes take `+`, `-`, `*` and `/`, with each other or a number. They are floats, but those loaded
from integers stay so while only their like are added to them. numba keeps a loop's running sums in
memory; these stay in registers. They are combined in a fixed order, the same on every processor.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cdpc.arrays import Array

LANES = 32
QUAD = 4
"""A product reads so many bytes at a time."""
PIECE = 16
LINE = 8
"""The int64s in a line of the cache. Such lanes take `&`, `|` and `^`, with each other."""
DIGEST_FACTORS = tuple(pow(5, 13 + half, 2**27 - 39) for half in range(2 * LINE))

Lanes = Any


def load(array: Array, start: int) -> Lanes:
    """The lanes from `start` on, counting through the whole array."""
    return array.flat[start : start + LANES]


def store(array: Array, start: int, lanes: Lanes) -> None:
    array.flat[start : start + len(lanes)] = lanes


def whole_lines(count: int) -> int:
    """The count, rounded up to a multiple of LINE."""
    return count + -count % LINE


def load_line(array: Array, start: int) -> Lanes:
    return array.flat[start : start + LINE]


def nonzero_lanes(line: Lanes) -> int:
    """A bit for each."""
    return above(line != 0, 0)


def digest(line: Lanes) -> int:
    """A hash: the low and then the high half of each lane, each times its own factor."""
    halves = np.concatenate([line & 2**32 - 1, line >> 32 & 2**32 - 1])
    return int(halves @ DIGEST_FACTORS)


def larger(left: Lanes, right: Lanes) -> Lanes:
    """Lane by lane. Where the first is NaN, this and `smaller` give the second."""
    return np.asarray(np.where(left > right, left, right), np.float32)


def smaller(left: Lanes, right: Lanes) -> Lanes:
    return np.asarray(np.where(left < right, left, right), np.float32)


def above(left: Lanes, right: Lanes) -> int:
    """A bit for each lane in which the first is greater."""
    return sum(1 << lane for lane in np.flatnonzero(left > right).tolist())


def chosen(bits: int, if_on: Lanes, if_off: Lanes) -> Lanes:
    """Each lane from the first or the second, by its bit."""
    return np.asarray(np.where(bits >> np.arange(LANES) & 1, if_on, if_off), np.float32)


def highest(lanes: Lanes) -> np.float32:
    return lanes.max()


def total(lanes: Lanes) -> np.float32:
    return lanes[0] if len(lanes) == 1 else total(np.add(*np.split(lanes, 2)))


def dot(left: Array, right: Array) -> int:
    """Of small integers, in 32 bits. The length is a multiple of LANES."""
    return int(left.astype(np.int32) @ right)


def copy_bytes(target: Array, source: Array) -> None:
    """All of `source` to the start of `target`. A loop would take a short row byte by byte."""
    target[: len(source)] = source


def copy_piece(target: Array, position: int, source: Array, start: int) -> None:
    """A fixed number of bytes, which is quicker than stopping at the end of a short text."""
    target[position : position + PIECE] = source[start : start + PIECE]


def prefetch(array: Array) -> None:
    """Start bringing an array into the cache."""


def has_vnni() -> bool:
    """Then there are registers for more sums, and a sum has 32 bits from the start."""
    return False


def no_sums() -> Lanes:
    return np.zeros(LANES, np.int32)


def add_products(sums: Lanes, weights: Lanes, inputs: Array, start: int) -> Lanes:
    """Multiply each lane's four signed bytes by four unsigned ones. `whole_sums` reads the result.

    Without VNNI, all the first two products must add up within 16 bits, and so must the last two.
    """
    quads = weights.view(np.int8).reshape(LANES, QUAD).astype(np.int32)
    return sums + quads @ inputs.flat[start : start + QUAD]


def whole_sums(sums: Lanes) -> Lanes:
    return sums
