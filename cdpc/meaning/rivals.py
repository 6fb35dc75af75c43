"""The matches that lose to the best one, found by searching again with an alternative barred."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from cdpc.arrays import Array
from cdpc.meaning.constituents import Constituent, outermost
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.match import Match
from cdpc.meaning.matcher import Matcher
from cdpc.meaning.tables import SKIP, WORD

_MOST_BARRED = 12


class Rivals:
    def __init__(self, matcher: Matcher) -> None:
        """Works on a copy of the tables, which has one more test: one that never holds."""
        self._own = automaton = matcher.tables.automaton
        never = np.array([[0, 0, len(matcher.lists.outcomes)]], np.int32)
        self._endings, tables = automaton.endings.copy(), copy(matcher.tables)
        tests = np.vstack([automaton.tests, never])
        tables.automaton = automaton._replace(endings=self._endings, tests=tests)
        self._matcher = copy(matcher)
        self._matcher.searcher = copy(matcher.searcher)
        self._matcher.searcher.tables = tables
        outcomes = np.append(matcher.lists.outcomes, np.uint8(0))
        self._matcher.lists = matcher.lists._replace(outcomes=outcomes)

    def of(self, match: Match) -> Iterator[Match]:
        """Those by other patterns, best first; then those that differ in a part. Some may recur."""
        leading = outermost(match).leading()
        barred, rival = [self._rows(match, leading)] if leading.key else [], None
        while 0 < len(barred) <= _MOST_BARRED and (rival := self._without(match, barred)):
            yield rival
            if not (next_best := outermost(rival).leading()).key:
                break
            barred.append(self._rows(rival, next_best))
        parts = {p.key: p for p in leading.walk() if p is not leading and _bears_meaning(p)}
        for part in parts.values():
            if rival := self._without(match, [self._rows(match, part)]):
                yield rival

    def _rows(self, match: Match, part: Constituent) -> Array:
        """The endings of the alternative that a pattern took."""
        edge, _, _, option = match.steps[part.step]
        first = self._own.edges[edge, at.CALLEE]
        start, end = self._own.states[
            [first, first + len(part.move.phrase.states)], at.FIRST_ENDING
        ]
        return start + np.flatnonzero(self._own.endings[start:end, at.OPTION] == option)

    def _without(self, match: Match, barred: Sequence[Array]) -> Match | None:
        rows, never = np.concatenate(barred), len(self._own.tests)
        self._endings[rows, at.FIRST_TEST], self._endings[rows, at.TESTS_END] = never, never + 1
        rival = self._matcher.match(match.text, match.given)
        self._endings[rows] = self._own.endings[rows]
        return rival


def _bears_meaning(part: Constituent) -> bool:
    """A pattern of plain words, such as an article, is not worth a search."""
    inner = (p.states_meaning or p.move.kind not in (WORD, SKIP, "pattern") for p in part.walk())
    return part.key is not None and any(inner)
