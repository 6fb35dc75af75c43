"""The situations met so far. A set of them is an integer, with one bit for each."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from cdpc.program.formula import EMPTY
from cdpc.research.rules.derivation import Fact, Move, Situation


class Test(NamedTuple):
    fact: Fact
    wanted: bool = True


class Observations:
    def __init__(self) -> None:
        self.situations: list[Situation] = []
        self.everything = 0
        self.by_fact = defaultdict[Fact, int](int)
        self.by_move = defaultdict[Move, int](int)

    def add(self, situation: Situation) -> int:
        bit = 1 << len(self.situations)
        self.situations.append(situation)
        self.everything |= bit
        for fact in situation.facts:
            self.by_fact[fact] |= bit
        for move in situation.moves:
            self.by_move[move] |= bit
        return bit

    def passing(self, test: Test) -> int:
        holding = self.by_fact.get(test.fact, 0)
        return holding if test.wanted else self.everything ^ holding

    def matching(self, move: Move, tests: tuple[Test, ...]) -> int:
        """Where a rule would match, counting what its move needs."""
        found = self.everything
        for test in (*tests, *needs(move)):
            found &= self.passing(test)
        return found


def _empty(place: str, wanted: bool) -> Test:
    return Test(Fact(place, EMPTY, "category"), wanted)


_NEEDS = {
    "attach": (_empty("1st", False), _empty("current", False)),
    "open": (_empty("1st", False),),
    "close": (_empty("current", False),),
    "finish": (_empty("1st", True), _empty("current", False), _empty("parent", True)),
}


def needs(move: Move) -> tuple[Test, ...]:
    """The preconditions that the compiler will add, or the tag that a word must have."""
    if move.kind == "read":
        return (Test(Fact("1st", move.category, "category", False)),) if move.category else ()
    return _NEEDS[move.kind]
