"""Rules that never fire, because an earlier rule matches wherever they do.

The search looks for a state in which a template matches and no earlier one does. It takes any
state that meets the demands so far; if an earlier template matches there, it branches on which
of that template's tests is to fail. A rule is reported only when every branch is impossible.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache

from cdpc.compiler.active_packets import packets_outside_nodes, reachable_packets
from cdpc.compiler.alternatives import Alternative, Index
from cdpc.compiler.analysis import Analysis
from cdpc.compiler.possible import Content, find_state
from cdpc.compiler.satisfying import TooHard
from cdpc.language.diagnostics import Diagnostic
from cdpc.program.formula import EMPTY, Formula, all_of, atom, negation
from cdpc.program.program import CELLS, Rule

MOST_BRANCHES = 1000

Literals = frozenset[int]
"""Test n is to be passed by some reading as `n`, and by none as `~n`."""


def shadow_warning(rule: Rule, winners: Sequence[Rule]) -> Diagnostic:
    names = " or ".join(
        winner.name + ("" if winner.packet == rule.packet else f" (packet {winner.packet})")
        for winner in winners
    )
    message = f"rule {rule.name} can never fire: wherever it matches, {names} wins"
    best = min(winner.priority for winner in winners)
    promotion = f"give it a priority below {best}" if best else "raise the others' priorities"
    if all((w.packet, w.priority) == (rule.packet, rule.priority) for w in winners):
        promotion = f"move it above {winners[0].name}"
    remedy = f"{promotion}, add a test to {winners[0].name}, or remove it"
    return Diagnostic("shadowed", rule.span, message, remedy, "warning")


class Shadowing:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.possible, program = analysis, analysis.possible, analysis.program
        self.unchecked: list[Rule] = []
        """The rules for which the search gave up."""
        reachable, self._outside_nodes = reachable_packets(program), packets_outside_nodes(program)
        self._activators = {p.name: sorted(reachable & {*p.activators}) for p in program.packets}
        self._order = {rule.name: number for number, rule in enumerate(program.rules)}
        self._in_play: dict[str, list[Index]] = defaultdict(list)
        """For each active packet, the rules so far of each packet that it brings into play."""
        self._tests: list[tuple[str, Formula]] = []
        self._number, self._literals = cache(self._new_test), cache(self._find_literals)
        self._content, self._is_passed = cache(self._find_content), cache(self._evaluate)

    def shadowed_rules(self) -> Iterator[tuple[Rule, list[Rule]]]:
        """Each with rules that are enough to shadow it."""
        indexes: dict[str, Index] = {}
        for own in self.analysis.alternatives:
            rule = own[0].rule
            try:
                if winners := self._fewest_winners(own):
                    yield rule, winners
            except TooHard:
                self.unchecked.append(rule)
            if rule.packet not in indexes:
                indexes[rule.packet] = Index()
                for packet in self._activators[rule.packet]:
                    self._in_play[packet].append(indexes[rule.packet])
            for alternative in own:
                indexes[rule.packet].add(alternative, self.possible.required(alternative.demands))

    def _new_test(self, place: str, formula: Formula) -> int:
        self._tests.append((place, formula))
        return len(self._tests) - 1

    def _find_literals(self, alternative: Alternative) -> list[int]:
        return [
            self._number(place, formula) if wanted else ~self._number(place, formula)
            for place, demands in alternative.demands.items()
            for formula, wanted in demands
            if formula.parts or formula.atom
        ]

    def _fewest_winners(self, own: list[Alternative]) -> list[Rule]:
        """Rules that shadow these alternatives, none of them spare; or none."""
        winners = self._winners(own, self._order.keys())
        for spare in list(winners)[::-1]:
            if self._winners(own, winners.keys() - {spare}):
                del winners[spare]
        return sorted(winners.values(), key=lambda rule: self._order[rule.name])

    def _winners(self, own: list[Alternative], among: Set[str]) -> dict[str, Rule]:
        # More active packets only add rivals, so it is enough to try each activator alone.
        winners: dict[str, Rule] = {}
        for packet in self._activators[own[0].rule.packet]:
            for alternative in own:
                if (cover := self._cover(alternative, packet, among)) is None:
                    return {}
                winners |= {rule.name: rule for rule in cover}
        return winners

    def _cover(self, ours: Alternative, packet: str, among: Set[str]) -> list[Rule] | None:
        """Earlier rules of which one matches in each state in which ours does, or None."""
        required = self.possible.required(ours.demands)
        words = {key: atoms for key, atoms in required.items() if key[1] == "word"}
        if not any(any(index.allowed_by(words)) for index in self._in_play[packet]):
            return None
        is_open = [] if packet in self._outside_nodes else [~self._number("current", atom(EMPTY))]
        cover, pending = list[Rule](), [frozenset(self._literals(ours) + is_open)]
        for _ in range(MOST_BRANCHES):
            if not pending:
                return cover
            demands = pending.pop()
            if (state := self._state(demands)) is None:
                continue
            rivals = (r for r in self._rivals(packet, state) if r.rule.name in among)
            matching = (r for r in rivals if self._matches(r, demands, state))
            if (rival := next((r for r in matching if self._agrees_too(r, ours)), None)) is None:
                return None
            cover.append(rival.rule)
            for open_test in (test for test in self._literals(rival) if test not in demands):
                pending.append(demands | {~open_test})
                demands |= {open_test}
        raise TooHard

    def _rivals(self, packet: str, state: Mapping[str, Content]) -> Iterable[Alternative]:
        atoms = {place: frozenset().union(*content) for place, content in state.items()}
        indexes = self._in_play[packet]
        found = (i.allowed_by({key: atoms[key[0]] for key in i.requiring}) for i in indexes)
        return heapq.merge(*found, key=lambda rival: self._order[rival.rule.name])

    def _matches(self, rival: Alternative, demands: Literals, state: dict[str, Content]) -> bool:
        for test in self._literals(rival):
            number = max(test, ~test)
            if ~test in demands or (
                test not in demands
                and self._is_passed(number, state[self._tests[number][0]]) != (test >= 0)
            ):
                return False
        return True

    def _evaluate(self, number: int, content: Content) -> bool:
        return any(map(self._tests[number][1].holds, content))

    def _agrees_too(self, rival: Alternative, ours: Alternative) -> bool:
        """Whether the readings that meet our agreements must suit the rival as well."""
        if not rival.agreements <= ours.agreements:
            return False
        for cell in (cell for cell in CELLS if any(cell in a[0] for a in rival.agreements)):
            own, theirs = ours.pattern.description(cell), rival.pattern.description(cell)
            only_ours = [(all_of([own, negation(theirs)]), True)]
            if any(self.possible.content(cell, only_ours, empty) for empty in (False, True)):
                return False
        return True

    def _state(self, demands: Literals) -> dict[str, Content] | None:
        """What each place holds in some state that meets the literals, or None."""
        by_place: dict[str, tuple[int, ...]] = dict.fromkeys(self.analysis.program.places, ())
        for test in sorted(demands):
            by_place[self._tests[max(test, ~test)][0]] += (test,)
        return find_state(by_place, self._content)

    def _find_content(self, place: str, tests: tuple[int, ...], empty: bool) -> Content | None:
        demands = [(self._tests[max(test, ~test)][1], test >= 0) for test in tests]
        return self.possible.content(place, demands, empty)
