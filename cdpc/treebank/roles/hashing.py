"""Features as 64-bit keys, and their weights. Role models store the keys, so these must not change.

A feature is a name and some values, each a label, word or number. Its key joins their hashes, the
name last.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1
from cdpc.native.jit import compiled, inlined, kernel, scalar_entry

_BASE, _MIXER = 257, 0x2545F4914F6CDD1D
_SPACE, _NEWLINE, _ZERO, _MINUS = b" \n0-"


@inlined
def _multiply_add(left: int, right: int, plus: int) -> int:
    """Modulo 2**64. In native code, signed overflow has no defined result."""
    return int(np.int64(np.uint64(left) * np.uint64(right) + np.uint64(plus)))


@kernel
def hashed(text: Array | bytes) -> int:
    """One character hashes to its code, and none to 0."""
    value = 0
    for byte in text:
        value = _multiply_add(value, _BASE, byte)
    return value


@inlined
def hashed_number(value: int) -> int:
    """As `hashed` of its digits, from -9 to 99."""
    first = _MINUS if value < 0 else _ZERO + value // 10 if value > 9 else 0
    return first * _BASE + _ZERO + abs(value) % 10


@inlined
def joined(key: int, value: int) -> int:
    return _multiply_add(key ^ 1, _MIXER, value)


@scalar_entry
def hash_lines(text: Array1[np.uint8], keys: Array1[np.int64]) -> None:
    """The key of each line, which is a feature's name and values between spaces."""
    start = line = parts = name = 0
    for end in range(len(text)):
        if text[end] in (_SPACE, _NEWLINE):
            value = hashed(text[start:end])
            keys[line] = joined(keys[line], value) if parts > 1 else value
            name = name if parts else value
            start, parts = end + 1, parts + 1
        if text[end] == _NEWLINE:
            keys[line] = joined(keys[line], name)
            line, parts = line + 1, 0


class Weights(NamedTuple):
    """A hash table whose size is a power of two. The key 0 marks a free slot."""

    keys: Array1[np.int64]
    values: Array1[np.float64]


def weights_of(keys: Array, values: Array) -> Weights:
    size = 2 << len(keys).bit_length()
    table = Weights(np.zeros(size, np.int64), np.zeros(size))
    compiled(_fill)(table, Weights(keys.astype(np.int64), values.astype(np.float64)))
    return table


@scalar_entry
def _fill(table: Weights, pairs: Weights) -> None:
    for pair in range(len(pairs.keys)):
        place = slot(table, pairs.keys[pair])
        table.keys[place], table.values[place] = pairs.keys[pair], pairs.values[pair]


@inlined
def slot(table: Weights, key: int) -> int:
    """Where a key is, or else a free slot, whose value is 0."""
    mask = len(table.keys) - 1
    place = (_multiply_add(key, _MIXER, 0) >> 32) & mask
    while table.keys[place] != 0 and table.keys[place] != key:
        place = (place + 1) & mask
    return place
