"""A match as a tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from cdpc.meaning.match import Match
from cdpc.meaning.tables import ANY, SKIP, WORD, Move
from cdpc.program.phrases import OptionKey


class Constituent(NamedTuple):
    """A word, a skip or a phrase, between two positions in the match's text."""

    move: Move
    start: int
    end: int
    step: int
    key: OptionKey | None
    """For a pattern, the alternative that it took."""
    children: list[Constituent]

    @property
    def phrases(self) -> list[Constituent]:
        return [child for child in self.children if child.move.kind not in (WORD, SKIP)]

    @property
    def states_meaning(self) -> bool:
        return self.key is not None and self.move.phrase.options[self.key[1]].meaning is not None

    def walk(self) -> Iterator[Constituent]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leading(self) -> Constituent:
        """Itself or, if it only hands on to another pattern, that one."""
        said = [child for child in self.children if child.move.kind != SKIP]
        hands_on = len(said) == 1 and said[0].key and not self.states_meaning
        return said[0].leading() if hands_on else self

    def words(self, match: Match) -> str:
        return match.text[self.start : self.end].strip()

    def meaning(self, match: Match) -> Any:
        """The earlier steps are kept, as their names add to the context."""
        _, parts, _ = match._replace(steps=match.steps[: self.step + 1]).phrases()[-1]
        return parts[-1][1] if parts else None


def constituents(match: Match) -> list[Constituent]:
    """The outermost ones, skips included."""
    found: list[Constituent] = []
    for step, (edge, start, end, payload) in enumerate(match.steps):
        move, first = match.moves[edge], len(found)
        while first and found[first - 1].start >= start:
            first -= 1
        if move.kind != ANY:
            key = (move.symbol, payload) if move.kind == "pattern" else None
            found[first:] = [Constituent(move, start, end, step, key, found[first:])]
    return found


def outermost(match: Match) -> Constituent:
    """The phrase that a whole sentence matched."""
    return next(part for part in constituents(match) if part.move.kind != SKIP)
