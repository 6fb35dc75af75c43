"""What each alternative of a rule demands of each place, and an index of many alternatives."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import attrs

from cdpc.compiler.word_readings import Demand, union
from cdpc.program.formula import Formula, all_of
from cdpc.program.program import Pattern, Rule, Test

Demands = dict[str, tuple[Demand, ...]]
"""For each place that is tested."""
Key = tuple[str, str]
"""A place, and a group of atoms of which a reading has at most one."""


@attrs.frozen(eq=False)
class Alternative:
    rule: Rule
    pattern: Pattern
    demands: Demands
    """With those of the rule's actions."""
    agreements: frozenset[tuple[frozenset[str], str, bool]]


def alternative_of(rule: Rule, pattern: Pattern) -> Alternative:
    agreements = ((frozenset((a.left, a.right)), a.feature, a.wanted) for a in pattern.agreements)
    demands = demands_of(pattern.tests + rule.preconditions)
    return Alternative(rule, pattern, demands, frozenset(agreements))


def demands_of(tests: Iterable[Test]) -> Demands:
    """A place's plain tests make one demand, its first, since one reading must pass them all."""
    places: dict[str, tuple[list[Formula], list[Demand]]] = defaultdict(lambda: ([], []))
    for test in tests:
        if test.mode == "is":
            places[test.place][0].append(test.formula)
        else:
            places[test.place][1].append((test.formula, test.mode == "maybe"))
    return {
        place: ((plain[0] if len(plain) == 1 else all_of(plain), True), *others)
        for place, (plain, others) in places.items()
    }


class Index:
    """Finds alternatives by the words, categories and feature values that they require."""

    def __init__(self) -> None:
        self.members: list[Alternative] = []
        self.requiring: dict[Key, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        """For each key and atom, a mask over the members."""
        self._restricted: dict[Key, int] = defaultdict(int)

    def add(self, alternative: Alternative, required: Mapping[Key, Iterable[str]]) -> None:
        member = 1 << len(self.members)
        self.members.append(alternative)
        for key, atoms in required.items():
            self._restricted[key] |= member
            for name in atoms:
                self.requiring[key][name] |= member

    def allowed_by(self, present: Mapping[Key, Iterable[str]]) -> Iterator[Alternative]:
        """In order, those that may match if each of these keys has no atoms but the given ones."""
        mask = (1 << len(self.members)) - 1
        for key, atoms in present.items():
            if key in self._restricted:
                fitting = union(self.requiring[key].get(name, 0) for name in atoms)
                mask &= fitting | ~self._restricted[key]
        while mask:
            yield self.members[(mask & -mask).bit_length() - 1]
            mask &= mask - 1
