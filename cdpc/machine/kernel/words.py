"""Finding a batch's tokens in a hash table of the words met so far, straight from their bytes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.machine.kernel.memo import PROBES, scrambled
from cdpc.native.jit import inlined, scalar_entry

VALUES = 3
"""A word's record has so many numbers for the caller to fill, and then its spelling."""
PIECE_BYTES = 7
"""A spelling is in pieces: a 1, then so many bytes. The last has fewer, and so marks the end."""
_SPACE = ord(" ")


class Words(NamedTuple):
    slots: Array1[np.int32]
    """Where each word's record starts, by hash; or 0."""
    records: Array1[np.int64]
    """The first number says where the next record will start."""


@inlined
def _spell(words: Words, text: Array, position: int) -> tuple[int, int, int]:
    """Write a token in the next record. Returns where the token and the record end, and a hash."""
    end, hashed, size = words.records[0] + VALUES, 0, PIECE_BYTES
    while size == PIECE_BYTES:
        piece, size = 1, 0
        while size < PIECE_BYTES and text[position + size] != _SPACE:
            piece, size = piece << 8 | int(text[position + size]), size + 1
        words.records[end] = piece
        position, end, hashed = position + size, end + 1, scrambled(hashed + piece)
    return position, end, hashed


@inlined
def _record_like(words: Words, start: int, end: int, hashed: int) -> int:
    """The record with the spelling of this one: itself if the word is new."""
    home = hashed * (len(words.slots) - PROBES) >> 32
    for slot in range(home, home + PROBES):
        record, same = words.slots[slot], VALUES
        if record == 0:
            words.slots[slot] = start
            break
        while words.records[record + same] == words.records[start + same]:
            same += 1
            if start + same == end:
                return record
    return start


@scalar_entry
def find_words(words: Words, text: Array1[np.uint8], found: Array2[np.int64]) -> int:
    """A space ends each token. Returns how many are new; there must be room for all to be.

    The first row of `found` gets each token's record, and the second the new tokens' positions.
    """
    position = count = 0
    for token in range(found.shape[1]):
        start = words.records[0]
        position, end, hashed = _spell(words, text, position)
        found[0, token], position = _record_like(words, start, end, hashed), position + 1
        if found[0, token] == start:
            words.records[0], found[1, count], count = end, token, count + 1
    return count
