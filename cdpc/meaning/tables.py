"""A grammar's patterns and lists as the arrays that the search reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.meaning.context import ContextCode, unwrapped
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.normalising import fold, without_inner_spaces
from cdpc.meaning.numbers import NumberRange
from cdpc.program.phrases import ContextTest, Edge, Phrase, Phrases, State

WORD, SKIP, ANY = "word", "skip", "any"
"""The kinds of step that are no phrase."""

_ANY_TEXT, _OTHER_WORD = "(text)", "(other)"
_ENDS = [(0, False)]
_TEXT = [State([Edge(_ANY_TEXT, 1, False, "")], endings) for endings in ([], _ENDS)]


class Move(NamedTuple):
    """What an edge of the tables stands for."""

    kind: str
    symbol: str
    name: str
    phrase: Any
    """Its Phrase, if it is one."""


class Name(NamedTuple):
    """One form of a list's entry."""

    key: str
    row: tuple[int, int, int, int]
    """Its first columns in a dictionary."""
    form: str
    value: Any
    context: dict[str, Any]


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _matrix(rows: Sequence[Sequence[int]], columns: int, dtype: Any = np.int32) -> Array:
    return np.array(rows, dtype).reshape(len(rows), columns)


def dictionary(entries: Sequence[Any]) -> at.Dictionary:
    """From entries that start with a key and a row, in the order of their keys."""
    keys = list(map(itemgetter(0), entries))
    starts = list(accumulate(map(len, keys), initial=0))
    rows = _matrix(list(map(itemgetter(1), entries)), at.START, np.int64)
    bounds = np.array([starts[:-1], starts[1:]], np.int64).T
    return at.Dictionary(
        code_points("".join(keys)), np.ascontiguousarray(np.hstack([rows, bounds]))
    )


class Tables:
    """All that does not change with the lists."""

    def __init__(self, phrases: Phrases) -> None:
        self.phrases, self.is_unspaced = phrases, phrases.spacing == "none"
        self.context_code = ContextCode(phrases.by_name)
        declared = enumerate([*phrases.words, *phrases.by_name], at.FIRST_DECLARED)
        self.symbols = {name: number for number, name in declared}
        self.symbols |= {_ANY_TEXT: at.ANY_TEXT, _OTHER_WORD: at.OTHER_WORD}
        self.ranges = {
            n: NumberRange(**p.data) for n, p in phrases.by_name.items() if p.kind == "number"
        }
        self.range_symbols = {numbers: self.symbols[name] for name, numbers in self.ranges.items()}
        """Equal ranges share one, so that a number makes fewer spans."""
        self.symbols |= {name: self.range_symbols[numbers] for name, numbers in self.ranges.items()}
        builder = _Builder(phrases, self.symbols, self.context_code)
        self.sentence = builder.add([State(_edges(phrases.starts), []), State([], _ENDS)])
        """The first state of a whole sentence."""
        pieces = _edges([*phrases.embedded, _OTHER_WORD])
        self.embedding = builder.add([State(pieces, []), State(pieces, _ENDS)])
        """The first state of a sentence for written rules, with patterns anywhere in it."""
        self.automaton, self.tests = builder.automaton(), list(builder.tests)
        self.moves = [*builder.moves, Move(SKIP, "", "", None)]
        """By edge; the last is for NONE."""
        self.text_edges = {n for n, move in enumerate(self.moves) if move.kind == "text"}
        self.words = dictionary(sorted(self._words()))
        lists = ((name, p.data) for name, p in phrases.by_name.items() if p.kind == "list")
        self.names = {name: self.list_names(name, entries) for name, entries in lists}
        """The grammar's own, by list."""

    @cached_property
    def rows(self) -> list[list[list[int]]]:
        """The automaton's states, edges, endings and tests, for Python to walk."""
        a = self.automaton
        return [table.tolist() for table in (a.states, a.edges, a.endings, a.tests)]

    def key(self, form: str) -> str:
        """The normalised text as it is looked up."""
        return " ".join(fold(without_inner_spaces(form) if self.is_unspaced else form).split())

    def _words(self) -> Iterator[tuple[str, tuple[int, int, int, int]]]:
        for symbol, spelling in self.phrases.words.items():
            yield (key := self.key(spelling)), (self.symbols[symbol], len(key), 0, 0)
        for number, forms in ((at.SKIPPED, self.phrases.skipped), (at.KEPT, self.phrases.kept)):
            yield from ((key, (number, 0, 0, 0)) for key in set(map(self.key, forms)))

    def list_names(self, name: str, entries: Iterable[Sequence[Any]]) -> list[Name]:
        """From forms, values and contexts. Of names that no test tells apart, the first wins."""
        found: dict[tuple[str, tuple[int, ...]], Name] = {}
        for forms, value, wrapped in entries:
            context = unwrapped(wrapped)
            row = self.symbols[name], 0, *self.context_code.overlay(context)
            for form in forms:
                if key := self.key(form):
                    found.setdefault((key, row), Name(key, row, form, value, context))
        return list(found.values())

    def lists(self, names: Sequence[Name], context: Mapping[str, Any]) -> at.Lists:
        """The names are in the order of their keys."""
        code = self.context_code
        outcomes = [holds for test in self.tests for holds in code.outcomes(test, context)]
        return at.Lists(dictionary(names), np.array(outcomes, np.uint8), code.overlay(context)[1])


def _edges(symbols: Iterable[str]) -> list[Edge]:
    return [Edge(symbol, 1, True, symbol) for symbol in symbols]


class _Callee(NamedTuple):
    state: int
    number: int
    frames: int
    """How many stacks can have it outermost."""


class _Builder:
    def __init__(self, phrases: Phrases, symbols: dict[str, int], code: ContextCode) -> None:
        self.phrases, self.symbols, self.code = phrases, symbols, code
        self.states: list[tuple[int, int]] = []
        self.edges: list[Sequence[int]] = []
        self.endings: list[Sequence[int]] = []
        self.test_rows: list[Sequence[int]] = []
        self.tests: dict[ContextTest, int] = {}
        """Where the outcomes of each start."""
        self.moves: list[Move] = []
        self.firsts = np.zeros((len(phrases.by_name), at.FIRST_SLOTS), np.uint8)
        self.callees: dict[str, _Callee] = {}
        self.frames = self.outcomes = 0
        for name, phrase in phrases.by_name.items():
            if phrase.kind in ("pattern", "text"):
                self._add_callee(name, phrase)

    def _add_callee(self, name: str, phrase: Phrase) -> None:
        states, firsts = phrase.states or _TEXT, self.firsts[len(self.callees)]
        for edge in states[0].edges:
            if edge.symbol in self.callees:
                firsts |= self.firsts[self.callees[edge.symbol].number]
            else:
                firsts[self.symbols[edge.symbol] % at.FIRST_SLOTS] = 1
        tests = [self._add_tests(option.tests) for option in phrase.options]
        self.callees[name] = _Callee(self.add(states, tests), len(self.callees), self.frames)

    def _add_tests(self, tests: Sequence[ContextTest]) -> tuple[int, int]:
        for key, values, wanted in tests:
            shift, mask = self.code.fields[key]
            test = ContextTest(key, values and tuple(values), wanted)
            if test not in self.tests:
                self.tests[test], self.outcomes = self.outcomes, self.outcomes + mask + 1
            self.test_rows.append((shift, mask, self.tests[test]))
        return len(self.test_rows) - len(tests), len(self.test_rows)

    def add(self, states: Sequence[State], tests: Sequence[tuple[int, int]] = ()) -> int:
        """Returns the number of the first state. `tests` has a range of rows for each option."""
        first, self.frames = len(self.states), 1
        for edges, endings in states:
            self.states.append((len(self.edges), len(self.endings)))
            self.endings += ((n, gap, *(tests[n] if tests else (0, 0))) for n, gap in endings)
            for edge in edges:
                self._add_edge(edge, first)
        return first

    def _add_edge(self, edge: Edge, first: int) -> None:
        symbol, target, spaced, name = edge
        phrase = self.phrases.by_name.get(symbol)
        kind = phrase.kind if phrase else WORD if symbol in self.phrases.words else ANY
        state, number, frames = self.callees.get(symbol, (at.NONE, 0, 0))
        costs = kind == "list" and name in self.phrases.preferred, kind == "text"
        row = self.symbols[symbol], first + target, spaced, state, number, self.frames, *costs
        self.edges.append(row)
        self.moves.append(Move(kind, symbol, name, phrase))
        self.frames += frames

    def automaton(self) -> at.Automaton:
        phrases = self.phrases
        spacing = phrases.spacing != "words", phrases.spacing == "none", "text" in phrases.glued
        first_phrase = at.FIRST_DECLARED + len(phrases.words)
        return at.Automaton(
            settings=np.array([phrases.skips_any, *spacing, first_phrase], np.int64),
            states=_matrix([*self.states, (len(self.edges), len(self.endings))], 2),
            edges=_matrix(self.edges, at.IS_TEXT + 1),
            endings=_matrix(self.endings, at.TESTS_END + 1),
            tests=_matrix(self.test_rows, at.FIRST_OUTCOME + 1),
            firsts=self.firsts[: len(self.callees)],
        )
