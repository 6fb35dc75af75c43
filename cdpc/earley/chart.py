"""Filling one sentence's chart, within a limit on memory."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from cdpc.earley import parsing as earley
from cdpc.earley import storage
from cdpc.earley.semirings import ABSENT
from cdpc.earley.storage import Arena, Columns
from cdpc.earley.trie import START, Trie
from cdpc.earley.weights import Weights
from cdpc.errors import CdpcError
from cdpc.native.jit import compiled

_MAX_ITEMS = 2**31 - 1
_MAX_SPARE_BYTES = 1 << 27


class ChartTooLarge(CdpcError):
    """A sentence needs more memory than it is allowed."""


@attrs.frozen(eq=False)
class Chart:
    trie: Trie
    weights: Weights
    columns: Columns
    reached: int
    """The last column: how many of the words begin some sentence of the grammar."""

    @property
    def length(self) -> int:
        return len(self.columns.words)

    @property
    def root(self) -> tuple[int, int, int]:
        """The node, origin and column of a whole parse."""
        return len(self.trie.parent) + START, 0, self.length

    def total(self) -> float:
        """The weight of all the parses, `ABSENT` if there is none."""
        return self.sentence_weight(self.length) if self.reached == self.length else ABSENT

    def sentence_weight(self, column: int) -> float:
        """The weight of the words before a column, as a whole sentence."""
        if column == 0:
            return float(self.weights.empty_symbol[START])
        buckets = self._buckets(column)
        for end in buckets[buckets[:, storage.NODE] == self.root[0], storage.END].tolist():
            if self.columns.origins[end - 1] == 0:
                return float(self.columns.values[end - 1])
        return ABSENT

    def states(self, column: int) -> Iterator[tuple[int, list[int]]]:
        """Each state of a column that covers some words, with its origins."""
        for node, begin, end in self._buckets(column).tolist():
            if node < len(self.trie.parent):
                yield node, self.columns.origins[begin:end].tolist()

    def _buckets(self, column: int) -> np.ndarray:
        first = self.columns.first_bucket
        return self.columns.buckets[first[column] : first[column + 1]]


class ChartFiller:
    """Fills a grammar's charts. It reuses a chart's arrays once nothing refers to the chart."""

    def __init__(self, trie: Trie) -> None:
        self._trie = trie
        self._spare: list[Arena] = []

    def fill(self, weights: Weights, words: Sequence[int], max_bytes: int) -> Chart:
        """The chart of a sentence, given as its words' numbers, up to its first empty column."""
        try:
            arena = self._spare.pop()
        except IndexError:
            arena = Arena()
        try:
            chart = _fill(self._trie, weights, words, max_bytes, arena)
        except MemoryError:
            raise ChartTooLarge("the chart does not fit in this machine's memory") from None
        weakref.finalize(chart, self._recycle, arena)
        return chart

    def _recycle(self, arena: Arena) -> None:
        if not self._spare and arena.nbytes() <= _MAX_SPARE_BYTES:
            self._spare.append(arena)


def _fill(
    trie: Trie, weights: Weights, words: Sequence[int], max_bytes: int, arena: Arena
) -> Chart:
    spare = max_bytes - len(words) * storage.bytes_per_word(trie)
    if spare < 0:
        raise _too_large(max_bytes)
    columns = storage.new_columns(trie, np.array(words, np.int64), arena)
    scratch = storage.new_scratch(trie, len(words), arena)
    for column in range(len(words) + 1):
        items, buckets, waits, staged = columns.sizes.tolist()
        if column and not staged:
            return Chart(trie, weights, columns, column - 1)
        items += staged
        if storage.bytes_stored(items, buckets, waits) > spare or items > _MAX_ITEMS:
            raise _too_large(max_bytes)
        columns = storage.with_room(
            columns, arena, items, buckets + staged, waits + trie.wide_states
        )
        compiled(earley.step)(trie.tables, weights, columns, scratch, column)
    return Chart(trie, weights, columns, len(words))


def _too_large(max_bytes: int) -> ChartTooLarge:
    return ChartTooLarge(
        f"the chart needs over {max_bytes >> 20:,} MB; raise the limit with --max-memory"
    )
