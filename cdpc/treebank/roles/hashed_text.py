"""Text as a hash that can be joined to others, and a table of weights keyed by it. numba only."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array, Array1
from cdpc.native.jit import entry, inlined, kernel

Text = tuple[int, int]
"""A polynomial in the bytes, modulo 2**64, and the base to the power of their number."""

_BASE = 1_099_511_628_211
_MIXER = 0x2545F4914F6CDD1D
_SPACE, _NEWLINE, _ZERO, _MINUS = b" \n0-"


@inlined
def _wrapped(left: int, right: int, plus: int) -> int:
    """A product and sum modulo 2**64. Under numba, signed overflow has no defined result."""
    return int(np.int64(np.uint64(left) * np.uint64(right) + np.uint64(plus)))


@inlined
def with_byte(text: Text, byte: int) -> Text:
    return _wrapped(text[0], _BASE, byte), _wrapped(text[1], _BASE, 0)


@inlined
def letter(name: str) -> Text:
    return ord(name), _BASE


@kernel
def hashed(content: Array, start: int, end: int) -> Text:
    value, power = 0, 1
    for position in range(start, end):
        value, power = with_byte((value, power), content[position])
    return value, power


@kernel
def number(value: int) -> Text:
    """A number of one or two digits."""
    text = (_MINUS, _BASE) if value < 0 else (0, 1)
    if abs(value) > 9:
        text = with_byte(text, _ZERO + abs(value) // 10)
    return with_byte(text, _ZERO + abs(value) % 10)


@inlined
def joined(left: Text, right: Text) -> Text:
    """The two with a space between."""
    value, power = with_byte(left, _SPACE)
    return _wrapped(value, right[1], right[0]), _wrapped(power, right[1], 0)


@inlined
def _slot(keys: Array, key: int) -> int:
    slot = (_wrapped(key, _MIXER, 0) >> 32) & (len(keys) - 1)
    while keys[slot] != 0 and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def weight_of(keys: Array, values: Array, text: Text) -> float:
    return float(values[_slot(keys, text[0])])


@entry
def fill_table(
    lines: Array1[np.uint8],
    weights: Array1[np.float64],
    keys: Array1[np.int64],
    values: Array1[np.float64],
) -> None:
    """Give each line its weight, in a zeroed table whose size is a power of two."""
    start = line = 0
    for end in range(len(lines)):
        if lines[end] == _NEWLINE:
            key = hashed(lines, start, end)[0]
            slot = _slot(keys, key)
            keys[slot], values[slot] = key, weights[line]
            start, line = end + 1, line + 1
