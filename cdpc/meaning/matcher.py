"""Matching a text against a grammar's patterns, with some lists and a context."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from cdpc.meaning.context import unwrapped
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.kernel.search import search
from cdpc.meaning.lists import Entry
from cdpc.meaning.match import Match
from cdpc.meaning.normalising import fold
from cdpc.meaning.numbers import NumberFinder, number_words, spelling_language
from cdpc.meaning.tables import Tables, code_points
from cdpc.native.jit import compiled

_USUAL_ITEMS, _USUAL_CHARACTERS, _MOST_KEPT_ITEMS = 1 << 12, 1 << 10, 1 << 16
_STAND_IN = "\ufffd"
_NO_SPANS = np.zeros((0, at.END + 1), np.int64)


class Given(NamedTuple):
    """A span that the search does not find by itself: a number, or what written rules built."""

    start: int
    end: int
    symbol: int
    letters: int
    value: Any


class Searcher:
    """What the matchers of one grammar share."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._finder = NumberFinder(list(tables.range_symbols))
        self._number_symbols = list(tables.range_symbols.values())
        self._is_glued = tables.is_unspaced or "number" in tables.phrases.glued
        self._rooms: list[at.Room] = []
        """Those that are not in use. Threads each take their own, so they need no lock."""

    def numbers(self, key: str) -> list[Given]:
        return [
            Given(start, end, self._number_symbols[index], (end - start) * is_words, value)
            for start, end, index, value, is_words in self._finder.spans(key, self._is_glued)
        ]

    def is_number(self, word: str) -> bool:
        """Whether a folded word is a number of the grammar's language, or a part of one."""
        if spelling_language(self.tables.phrases.language) is None:
            return False
        known = number_words(self.tables.phrases.language)
        return word in known.words or any(s[:2] == (0, len(word)) for s in known.spans(word, False))

    def run(
        self, lists: at.Lists, key: str, given: Sequence[Given], root: int
    ) -> tuple[int, at.Room]:
        """What the kernel returns, and the room that it filled, which is to be given back."""
        tables, text, spans = self.tables, code_points(key + " "), _NO_SPANS
        if given:
            spans = np.array([(s, n, 0, 0, start, end) for start, end, s, n, _ in given], np.int64)
        room = self._room(len(text))
        run = compiled(search)
        while (
            count := run(tables.automaton, tables.words, lists, spans, text, root, room)
        ) == at.NO_ROOM:
            room = self._new_room(2 * len(room.items), len(text))
        return count, room

    def _room(self, characters: int) -> at.Room:
        if characters >= _USUAL_CHARACTERS:
            return self._new_room(1 << (4 * characters).bit_length(), characters)
        try:
            return self._rooms.pop()
        except IndexError:
            return self._new_room(_USUAL_ITEMS, characters)

    def give_back(self, room: at.Room) -> None:
        if len(room.positions) == _USUAL_CHARACTERS and len(room.items) <= _MOST_KEPT_ITEMS:
            self._rooms.append(room)

    def _new_room(self, items: int, characters: int) -> at.Room:
        return at.Room(
            counters=np.zeros(at.COUNTERS, np.int64),
            items=np.empty((items, at.ITEM_COLUMNS), np.int64),
            slots=np.zeros(2 * items, np.int32),
            positions=np.empty(
                (max(characters + 1, _USUAL_CHARACTERS), at.POSITION_COLUMNS), np.int32
            ),
            spans=np.empty((items // 4, at.SPAN_COLUMNS), np.int64),
            first_span=np.full(at.FIRST_DECLARED + len(self.tables.symbols), at.NONE, np.int32),
            steps=np.empty((items, 4), np.int64),
        )


class Matcher:
    def __init__(
        self, searcher: Searcher, lists: Mapping[str, Sequence[Entry]], context: Mapping[str, Any]
    ) -> None:
        """`lists` replace the grammar's own of those names."""
        self.searcher, self.tables, self.context = searcher, searcher.tables, unwrapped(context)
        self.given_lists = lists
        self.names = sorted(self._names(lists), key=attrgetter("key"))
        self.lists = self.tables.lists(self.names, self.context)

    def _names(self, lists: Mapping[str, Sequence[Entry]]) -> Iterator[Any]:
        for name, own in self.tables.names.items():
            if name in lists:
                entries = ((entry.forms, entry.value, entry.context) for entry in lists[name])
                yield from self.tables.list_names(name, entries)
            else:
                yield from own

    def match(
        self, text: str, built: Sequence[Given] = (), root: int | None = None
    ) -> Match | None:
        """The best match of a normalised text, by default as a whole sentence."""
        searcher, key = self.searcher, fold(text)
        given = searcher.numbers(key)
        if built:
            given = sorted([*given, *built], key=attrgetter("start"))
        count, room = searcher.run(self.lists, key, given, root or self.tables.sentence)
        steps = room.steps[count - 1 :: -1].tolist() if count > 0 else None
        searcher.give_back(room)
        return steps and Match(text, steps, self.tables.moves, self.names, given, self.context)

    def match_with_name(self, before: list[str], name: str, after: list[str]) -> bool:
        """Whether the words would match with some name of this list between them."""
        start = sum(len(word) + 1 for word in before)
        span = Given(start, start + len(_STAND_IN), self.tables.symbols[name], 0, None)
        match = self.match(" ".join([*before, _STAND_IN, *after]), [span])
        return match is not None
