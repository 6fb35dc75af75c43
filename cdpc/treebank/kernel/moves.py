"""The moves that a treebank net chooses from, on the machine's own stack and buffer.

Each move attaches the buffer's first cell: to the current node, or to one that it creates. It
may then drop that node into the buffer, where it is the first cell. So a tree takes one move for
each word and phrase. Move 2k + 1 is move 2k followed by a drop; k is 0 to attach, and 1 + a
phrase's number to create. Attaching to the bottom of the stack finishes the parse.
"""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.moves import append_child, drop, new_item
from cdpc.native.jit import inlined, kernel
from cdpc.native.signatures import blank
from cdpc.program import layout as at
from cdpc.program.layout import State

ATTACH, ATTACH_AND_DROP, FIRST_CREATE = range(3)
MOVE_KINDS = FIRST_CREATE + 2
"""The first moves stand for all: legality does not depend on a new node's label."""
FIRST_PHRASE = at.TRACE_NAME + 1
"""Names are numbered: the machine's own, then phrases, then tags."""


def move_kinds(count: int) -> Array:
    moves = np.arange(count)
    return np.minimum(moves, FIRST_CREATE + moves % 2)


def most_moves(words: int, tallest: int) -> int:
    """There are under two spans a word, each with at most `tallest` nodes."""
    return words * (1 + 2 * tallest)


def new_state(words: int, tallest: int) -> State:
    """Room for a sentence of this length. No rule reads the state, so it has no readings."""
    rows = at.FIRST_WORD + most_moves(words, tallest)
    return blank(State)._replace(
        counters=np.zeros(at.COUNTERS, np.int64),
        items=np.empty((rows, at.ITEM_COLUMNS), np.int32),
        atoms=np.empty((rows, 1), np.int64),
    )


@kernel
def start(s: State, tags: Array) -> None:
    """Fill the buffer with words that have these names."""
    for counter in range(at.COUNTERS):
        s.counters[counter] = 0
    new_item(s, at.ABSENT, 0)
    s.counters[at.TOP] = new_item(s, at.ABSENT, 0)
    s.counters[at.HEAD], s.counters[at.WORD_COUNT] = at.FIRST_WORD, len(tags)
    for token in range(len(tags)):
        word = new_item(s, at.WORD, tags[token])
        s.items[word, at.START] = s.items[word, at.END] = token
        s.items[word, at.NEXT] = word + 1 if token + 1 < len(tags) else at.NOTHING


@inlined
def is_legal(s: State, move: int, tallest: int) -> bool:
    """A node stays open only if a word is left for it, and the parse ends with one phrase."""
    cell = s.counters[at.HEAD]
    is_last = s.items[cell, at.NEXT] == at.NOTHING
    if move >= FIRST_CREATE:
        return s.items[cell, at.HEIGHT] < tallest if move & 1 else not is_last
    if s.counters[at.TOP] == at.BOTTOM:
        return move == ATTACH_AND_DROP and is_last and s.items[cell, at.KIND] == at.NODE
    return move == ATTACH_AND_DROP or not is_last


@kernel
def make(s: State, move: int) -> None:
    cell, node = s.counters[at.HEAD], s.counters[at.TOP]
    s.counters[at.HEAD] = s.items[cell, at.NEXT]
    if move >= FIRST_CREATE:
        parent, node = node, new_item(s, at.NODE, FIRST_PHRASE + (move - FIRST_CREATE) // 2)
        s.items[node, at.UP], s.counters[at.TOP] = parent, node
        s.counters[at.DEPTH] += 1
    s.items[node, at.HEIGHT] = s.items[cell, at.HEIGHT] + 1 if move >= FIRST_CREATE else 1
    append_child(s, node, cell)
    if node == at.BOTTOM:
        s.counters[at.FINISHED] = 1
    elif move & 1:
        drop(s)
