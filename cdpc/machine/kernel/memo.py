"""Remembering which templates a place's content has already ruled out.

A packet may bring hundreds of templates into play, and most fail on one place alone. Each such
failure is noted under that place's exact content, so that the next time it comes up those templates
are struck off a block at a time. The memo only saves work: no choice depends on it.
"""

from __future__ import annotations

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.jit import inlined, kernel
from cdpc.machine.kernel.layout import State, Tables

_PRIME = 2**31 - 1
_MULTIPLIER = 2_654_435_761
_HALF = at.MEMO_SLOTS // 2
"""Of a place's rows, open words have half and settled items half. The last is for no item."""


@inlined
def _signature(g: Tables, s: State, place: int, item: int, block: int) -> int:
    """The atoms of a settled item that any template tests at this place."""
    return s.atoms[item, block] & g.masks[at.TESTED_MASKS + place, block]


@kernel
def _claim(g: Tables, s: State, place: int, row: int, key: int) -> None:
    for column in range(s.memo.shape[1]):
        s.memo[row, column] = 0
    s.memo[row, 0] = key
    for block in range(s.atoms.shape[1] if key == at.NONE else 0):
        s.memo[row, 1 + block] = _signature(g, s, place, s.places[place], block)


@inlined
def _row_of(g: Tables, s: State, place: int) -> int:
    """A row starts with a word's class and readings, or with NONE and an item's signature."""
    item = s.places[place]
    entry, first_row = s.items[item, at.ENTRY], place * at.MEMO_SLOTS
    if item == at.NOTHING:
        return first_row + 2 * _HALF
    if entry != at.NONE:
        key = (int(entry) + 1) << at.MOST_READINGS | int(s.items[item, at.ALIVE])
        narrowed = (1 << s.entries[entry, 1]) - 1 - s.items[item, at.ALIVE]
        row = first_row + (entry + narrowed * _MULTIPLIER) % _HALF
        if s.memo[row, 0] != key:
            _claim(g, s, place, row, key)
        return row
    mixed = 0
    for block in range(s.atoms.shape[1]):
        signature = _signature(g, s, place, item, block)
        mixed += ((signature >> 31) + (signature & _PRIME)) * (2 * block + 1)
    row = first_row + _HALF + (mixed % _PRIME * _MULTIPLIER >> 31) % _HALF
    difference = s.memo[row, 0] ^ at.NONE
    for block in range(s.atoms.shape[1]):
        difference |= s.memo[row, 1 + block] ^ _signature(g, s, place, item, block)
    if difference:
        _claim(g, s, place, row, at.NONE)
    return row


@inlined
def find_memo_rows(g: Tables, s: State) -> None:
    for place in range(at.MEMO_PLACES):
        s.memo_rows[place] = _row_of(g, s, place)


@inlined
def memo_column(s: State, block: int, for_net: bool) -> int:
    """After its key, a row has the blocks of templates, and then those of the net's outputs."""
    key_columns = 1 + s.atoms.shape[1]
    return key_columns + block + for_net * (s.memo.shape[1] - key_columns) // 2


@inlined
def ruled_out(s: State, column: int) -> int:
    found = 0
    for place in range(at.MEMO_PLACES):
        found |= s.memo[s.memo_rows[place], column]
    return found


@inlined
def rule_out(g: Tables, s: State, bit: int, column: int, member: int) -> None:
    """Note that the present value of an input bit is enough to rule a template out."""
    if g.bits[bit, 2]:
        s.memo[s.memo_rows[g.bits[bit, 0]], column] |= member
