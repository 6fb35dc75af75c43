"""Remembering which templates a place's content has already failed or passed.

A packet may bring hundreds of templates into play, and most fail on one place alone. Each such
failure is noted under that place's exact content, so that the next time it comes up those templates
are struck off a block at a time. Passes are noted too, and are not tested again. The memo only
saves work: no choice depends on it.
"""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.native.jit import inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import State

_PRIME = 2**31 - 1
_MULTIPLIER = 2_654_435_761
_OWN_ROWS, _SHARED_ROWS = 4096, 8192
"""A place has a row for no item, one for each of the first classes of words, and some by hash."""
_PROBES = 5
"""Rows tried from a hash on. With one, contents that share it keep wiping each other's notes."""
_ROWS = 1 + _OWN_ROWS + _SHARED_ROWS + _PROBES - 1


def new_memo(columns: int) -> Array:
    """A row has its key, an item's atoms, and then failures and passes for blocks of outputs.

    The rules' rows come before the net's, so a decider leaves half of the pages untouched.
    """
    return np.zeros((2 * at.MEMO_PLACES * _ROWS, columns), np.int64)


@kernel
def _claim(s: State, row: int, key: int) -> None:
    for column in range(s.memo.shape[1]):
        s.memo[row, column] = 0
    s.memo[row, 0] = key


@inlined
def _shared_row(table: int, mixed: int) -> int:
    return table * _ROWS + 1 + _OWN_ROWS + (mixed % _PRIME * _MULTIPLIER >> 31) % _SHARED_ROWS


@inlined
def _word_row(s: State, table: int, entry: int, alive: int) -> int:
    """A shared row's key is the word's class and readings."""
    if alive == (1 << s.entries[entry, 1]) - 1 and entry < _OWN_ROWS:
        return table * _ROWS + 1 + entry
    key = (int(entry) + 1) << at.MOST_READINGS | int(alive)
    row = _shared_row(table, key)
    last = row + _PROBES - 1
    while row < last and s.memo[row, 0] != key and s.memo[row, 0] != 0:
        row += 1
    if s.memo[row, 0] != key:
        _claim(s, row, key)
    return row


@inlined
def _signature(s: State, item: int, first: int, number: int) -> int:
    """The item's atoms in one of the blocks that a view tests."""
    pair = first + 2 * number
    return s.atoms[item, s.tested[pair]] & s.tested[pair + 1]


@inlined
def _settled_row(s: State, table: int, item: int, view: int) -> int:
    """The key is the view, below zero, and then the item's signature."""
    first, mixed, key = s.tested[view], view, -1 - view
    blocks = (s.tested[view + 1] - first) >> 1
    for number in range(blocks):
        mixed = (mixed >> 5 | (mixed & 31) << 58) ^ _signature(s, item, first, number)
    home = _shared_row(table, mixed)
    for row in range(home, home + _PROBES):
        same = 0 if s.memo[row, 0] == key else -1
        while 0 <= same < blocks and s.memo[row, 1 + same] == _signature(s, item, first, same):
            same += 1
        if same == blocks:
            return row
        if s.memo[row, 0] == 0:
            break
    _claim(s, row, key)
    for number in range(blocks):
        s.memo[row, 1 + number] = _signature(s, item, first, number)
    return row


@inlined
def _cell_row(s: State, table: int, cell: int) -> int:
    item = s.places[cell]
    if s.items[item, at.ENTRY] != at.NONE:
        return _word_row(s, table, s.items[item, at.ENTRY], s.items[item, at.ALIVE])
    return table * _ROWS if item == at.NOTHING else _settled_row(s, table, item, cell)


@inlined
def find_cell_rows(s: State, for_net: bool) -> None:
    for cell in range(at.CURRENT):
        s.memo_rows[cell] = _cell_row(s, for_net * at.MEMO_PLACES + cell, cell)


@inlined
def find_node_row(s: State, for_net: bool, number: int) -> None:
    """The current node's row, for one packet's candidates. Packets that test nothing share one."""
    table, view = for_net * at.MEMO_PLACES + at.CURRENT, at.CURRENT + number
    s.memo_rows[at.CURRENT] = table * _ROWS
    if s.tested[view] < s.tested[view + 1]:
        s.memo_rows[at.CURRENT] = _settled_row(s, table, s.places[at.CURRENT], view)


@inlined
def ruled_out(s: State, column: int) -> int:
    found = 0
    for place in range(at.MEMO_PLACES):
        found |= s.memo[s.memo_rows[place], column]
    return found


@inlined
def rule_out(s: State, place: int, column: int, member: int) -> None:
    """Note that a test which the memo covers is enough to rule a template out."""
    s.memo[s.memo_rows[place], column] |= member


@inlined
def passed(s: State, column: int) -> int:
    """The templates whose covered tests are known to hold at every place."""
    found = -1
    for place in range(at.MEMO_PLACES):
        found &= s.memo[s.memo_rows[place], column + 1]
    return found


@inlined
def note_pass(s: State, column: int, member: int) -> None:
    for place in range(at.MEMO_PLACES):
        s.memo[s.memo_rows[place], column + 1] |= member
