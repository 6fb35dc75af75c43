"""The arrays that hold a chart.

An item is a node, an origin and a weight, in the column at which its words end. A node is a
state of the trie or, numbered after the states, a finished non-terminal. Items that cover no
words are the same in every column, and are read from `Weights` instead.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1, Array2
from cdpc.earley.semirings import ABSENT
from cdpc.earley.trie import Trie

NONE = -1
NODE, BEGIN, END, NEXT = range(4)
ITEMS, BUCKETS, WAITS, STAGED = range(4)

_FIRST_ROOM = 1 << 15


class Columns(NamedTuple):
    words: Array1[np.int64]
    sizes: Array1[np.int64]
    """How many `ITEMS`, `BUCKETS` and `WAITS` are stored, and how many items are `STAGED`."""
    origins: Array1[np.uint32]
    values: Array1[np.float64]
    buckets: Array2[np.uint32]
    """Rows of `NODE`, `BEGIN`, `END`: one column's items of one node, latest origin first."""
    first_bucket: Array1[np.int64]
    """By column."""
    waits: Array2[np.int32]
    """Rows of `NODE`, `BEGIN`, `END`, `NEXT`: items, and the state that a symbol takes them to."""
    first_wait: Array2[np.int32]
    """By column and non-terminal, with one more list for the column's next word."""
    predicted: Array2[np.bool]
    """By column and non-terminal."""


class Scratch(NamedTuple):
    """What is needed only while the chart is being filled."""

    viable: Array2[np.int8]
    """By origin and state: 1 if one of its rules was predicted, -1 if none, 0 until asked."""
    can_start: Array1[np.bool]
    """By non-terminal: whether it can start with the next word."""
    rows: Array2[np.float64]
    """For each state advanced to in this column, its weight by origin."""
    row_states: Array1[np.uint32]
    row_of: Array1[np.int32]
    state_values: Array1[np.float64]
    """With `states`, the sparse vector of one span's states."""
    states: Array1[np.uint32]
    symbol_values: Array1[np.float64]
    symbols: Array1[np.uint32]
    staged_nodes: Array1[np.uint32]
    """The newest column, before it is sorted into buckets."""
    staged_origins: Array1[np.uint32]
    staged_values: Array1[np.float64]
    tally: Array1[np.uint32]
    """By node."""


class Arena:
    """Buffers that successive charts reuse, since page faults would take a third of the time."""

    def __init__(self) -> None:
        self._buffers: dict[str, np.ndarray] = {}

    def array(self, name: str, dtype: type, *shape: int) -> np.ndarray:
        """An array that starts with whatever the last one of this name held."""
        size, buffer = math.prod(shape), self._buffers.get(name)
        if buffer is None or len(buffer) < size:
            old = np.empty(0, dtype) if buffer is None else buffer
            buffer = self._buffers[name] = np.empty(max(size, 2 * len(old)), dtype)
            buffer[: len(old)] = old
        return buffer[:size].reshape(shape)

    def filled(self, name: str, value: float, dtype: type, *shape: int) -> np.ndarray:
        array = self.array(name, dtype, *shape)
        array.fill(value)
        return array

    def nbytes(self) -> int:
        return sum(buffer.nbytes for buffer in self._buffers.values())


def new_columns(trie: Trie, words: np.ndarray, arena: Arena) -> Columns:
    count, symbols = len(words) + 1, trie.nonterminals
    return Columns(
        words=words,
        sizes=np.zeros(4, np.int64),
        origins=arena.array("origins", np.uint32, _FIRST_ROOM),
        values=arena.array("values", float, _FIRST_ROOM),
        buckets=arena.array("buckets", np.uint32, _FIRST_ROOM, 3),
        first_bucket=np.zeros(count + 1, np.int64),
        waits=arena.array("waits", np.int32, _FIRST_ROOM, 4),
        first_wait=arena.filled("first_wait", NONE, np.int32, count, symbols + 1),
        predicted=arena.filled("predicted", False, bool, count, symbols),
    )


def new_scratch(trie: Trie, length: int, arena: Arena) -> Scratch:
    states, symbols = len(trie.parent), trie.nonterminals
    column = length * (trie.wide_states + symbols + 1)
    return Scratch(
        viable=arena.filled("viable", 0, np.int8, length, states),
        can_start=np.empty(symbols, bool),
        rows=arena.array("rows", float, trie.wide_states, length),
        row_states=arena.array("row_states", np.uint32, trie.wide_states),
        row_of=arena.filled("row_of", NONE, np.int32, states),
        state_values=arena.filled("state_values", ABSENT, float, states),
        states=arena.array("states", np.uint32, states),
        symbol_values=np.full(symbols, ABSENT),
        symbols=np.empty(symbols, np.uint32),
        staged_nodes=arena.array("staged_nodes", np.uint32, column),
        staged_origins=arena.array("staged_origins", np.uint32, column),
        staged_values=arena.array("staged_values", float, column),
        tally=arena.filled("tally", 0, np.uint32, states + symbols),
    )


def bytes_per_word(trie: Trie) -> int:
    """The size of the arrays that are allocated in advance."""
    return len(trie.parent) + 24 * trie.wide_states + 21 * (trie.nonterminals + 1)


def bytes_stored(items: int, buckets: int, waits: int) -> int:
    """The size of the arrays that grow, with room to copy the items' values as they do."""
    return 20 * items + 12 * buckets + 16 * waits


def with_room(columns: Columns, arena: Arena, items: int, buckets: int, waits: int) -> Columns:
    """The same chart, in arrays of at least these lengths."""
    if items > len(columns.values):
        columns = columns._replace(
            origins=arena.array("origins", np.uint32, items),
            values=arena.array("values", float, items),
        )
    if buckets > len(columns.buckets):
        columns = columns._replace(buckets=arena.array("buckets", np.uint32, buckets, 3))
    if waits > len(columns.waits):
        columns = columns._replace(waits=arena.array("waits", np.int32, waits, 4))
    return columns
