"""Rules of one packet and priority that can match the same state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product

from cdpc.compiler.alternatives import Alternative, Demands, Index, Key
from cdpc.compiler.possible import Possible, find_state, together
from cdpc.compiler.satisfying import TooHard
from cdpc.compiler.word_readings import Demand, union
from cdpc.language.diagnostics import Diagnostic
from cdpc.program.formula import EMPTY, PHRASE, Formula, all_of, any_of, atom, negation
from cdpc.program.program import CELLS, Rule

MOST_WINNERS = 5
MOST_COMPARISONS, COMPARISONS_PER_TEMPLATE = 200_000, 10


class Overlaps:
    def __init__(self, possible: Possible) -> None:
        self.possible, self.words = possible, possible.words
        self.values = {feature.name: feature.values for feature in possible.program.features}
        self.unchecked: list[Rule] = []
        """The rules for which the search gave up."""
        self._comparisons_left = MOST_COMPARISONS
        self._example, self._beside = cache(self._find_example), cache(self._readings_beside)

    def warnings(self, rules: Iterable[Sequence[Alternative]]) -> Iterator[Diagnostic]:
        """`rules` are in their total order, each as its alternatives."""
        ordered = {packet.name for packet in self.possible.program.packets if packet.ordered}
        indexes: dict[tuple[str, int], Index] = defaultdict(Index)
        for own in (own for own in rules if own[0].rule.packet not in ordered):
            loser = own[0].rule
            earlier = indexes[loser.packet, loser.priority]
            self._comparisons_left += COMPARISONS_PER_TEMPLATE * len(own)
            try:
                for winner, example in islice(self._winners(own, earlier), MOST_WINNERS):
                    message = f"rule {loser.name} overlaps {winner}, which wins by being first"
                    remedy = "add a test that tells them apart, or give one a priority"
                    yield Diagnostic("overlap", loser.span, message, remedy, "warning", example)
            except TooHard:
                self.unchecked.append(loser)
            for alternative in own:
                earlier.add(alternative, self.possible.required(alternative.demands))

    def _winners(self, own: Sequence[Alternative], earlier: Index) -> Iterator[tuple[str, str]]:
        found: set[str] = set()
        for ours in own if earlier.members else ():
            for theirs in earlier.allowed_by(self._compatible_atoms(ours, earlier)):
                if self._comparisons_left <= 0:
                    raise TooHard
                self._comparisons_left -= 1
                if theirs.rule.name not in found and (state := self._common_state(ours, theirs)):
                    found.add(theirs.rule.name)
                    yield theirs.rule.name, state

    def _compatible_atoms(self, ours: Alternative, index: Index) -> dict[Key, frozenset[str]]:
        """Those that an alternative requires, and those that another reading of a word may add."""
        compatible = self.possible.required(ours.demands)
        for (place, group), atoms in compatible.items():
            if place in CELLS and group != "word" and (place, group) in index.requiring:
                beside, having = union(map(self._beside, atoms)), self.words.having
                others = (n for n in index.requiring[place, group] if having.get(n, 0) & beside)
                compatible[place, group] = atoms.union(others)
        return compatible

    def _readings_beside(self, name: str) -> int:
        """All readings of the words that have some reading with this atom."""
        having = self.words.having.get(name, 0)
        return union(filter(having.__and__, self.words.classes)) if having else 0

    def _common_state(self, ours: Alternative, theirs: Alternative) -> str | None:
        opposed = [a for a in ours.agreements if (*a[:2], not a[2]) in theirs.agreements]
        ways = self._ways_to_differ(*min(opposed, key=str)) if opposed else [({}, {})]
        for our_part, their_part in ways:
            first, second = _narrowed(ours.demands, our_part), _narrowed(theirs.demands, their_part)
            places = (p for p in self.possible.program.places if p in first or p in second)
            both = {place: first.get(place, ()) + second.get(place, ()) for place in places}
            if (state := find_state(both, self._example)) is not None:
                return ", ".join(f"{p} {text}" for p, text in state.items() if text) or "any state"
        return None

    def _ways_to_differ(
        self, places: frozenset[str], feature: str, we_agree: bool
    ) -> Iterator[tuple[dict[str, Formula], dict[str, Formula]]]:
        """Extra tests for each rule, by which one reading of a word agrees and another differs."""
        values = list(map(atom, self.values[feature]))
        for word, value in product(sorted(places.intersection(CELLS)), values):
            (other,) = places - {word}
            agreeing = {word: any_of([value, negation(any_of(values))]), other: value}
            differing = {word: all_of([any_of(values), negation(value)]), other: value}
            yield (agreeing, differing) if we_agree else (differing, agreeing)

    def _find_example(self, place: str, demands: tuple[Demand, ...], empty: bool) -> str | None:
        if empty:
            return f"[{EMPTY}]" if self.possible.content(place, demands, empty) else None
        if place in CELLS and (word := self.words.example(demands)):
            return word
        solver, named = self.possible.solver, {n for formula, _ in demands for n in formula.atoms()}
        if place not in CELLS:
            atoms = solver.solve(place, together(demands))
            return None if atoms is None else _shown(atoms)
        # A node can be given any features, but tests of features alone are meant for words.
        if of_nodes := named & solver.of_nodes:
            atoms = solver.solve(place, all_of([together(demands), atom(PHRASE)]))
            return _shown(atoms & named) if atoms and atoms & of_nodes else None
        return None


def _shown(atoms: frozenset[str]) -> str:
    return f"[{', '.join(sorted(atoms))}]" if atoms else ""


def _narrowed(demands: Demands, more: dict[str, Formula]) -> Demands:
    narrowed = dict(demands)
    for place, formula in more.items():
        (plain, _), *others = demands.get(place, [(formula, True)])
        narrowed[place] = ((all_of([plain, formula]), True), *others)
    return narrowed
