"""Rules that never fire, because an earlier rule matches wherever they do.

The search looks for a state in which a template matches and no earlier one does. It takes any
state that meets the demands so far; if an earlier template matches there, it branches on which
of that template's tests is to fail. A rule is reported only when every branch is impossible.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import attrs

from cdpc.compiler.satisfying import TooHard
from cdpc.language.diagnostics import Diagnostic
from cdpc.program.encoding import DescriptionBit, literal, pattern_literals
from cdpc.program.formula import EMPTY, all_of, atom, negation
from cdpc.program.program import CELLS, Pattern, Program, Rule, Template
from cdpc.tools.checking.packets import reachable_packets, rootless_packets
from cdpc.tools.checking.possible import Content, Possible

MOST_BRANCHES = 1000

Literals = frozenset[int]
"""Bit n is wanted on as `n`, and off as `~n`."""


@attrs.frozen(eq=False)
class _Cube:
    rule: Rule
    pattern: Pattern
    literals: tuple[int, ...]
    agreements: frozenset[tuple[frozenset[str], str, bool]]


def shadowed_rules(program: Program, possible: Possible) -> Iterator[tuple[Rule, list[Rule]]]:
    """Each shadowed rule, with rules that are enough to shadow it."""
    search = _Search(program, possible)
    reachable = reachable_packets(program)
    activators = {p.name: [a for a in p.activators if a in reachable] for p in program.packets}
    alternatives, earlier = defaultdict(list), defaultdict[str, list[_Cube]](list)
    for template in program.templates:
        alternatives[template.rule.name].append(search.cube(template))
    for rule in program.rules:
        # More active packets only add rivals, so each activator alone is the rule's best chance.
        rivals = {packet: earlier[packet] for packet in activators[rule.packet]}
        winners: list[Rule] = []
        with suppress(TooHard):
            winners = search.fewest_winners(alternatives[rule.name], rivals)
        if winners:
            yield rule, winners
        for cubes in rivals.values():
            cubes += alternatives[rule.name]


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


class _Search:
    def __init__(self, program: Program, possible: Possible) -> None:
        self.program, self.possible = program, possible
        self.rootless = rootless_packets(program)
        self.bits: list[DescriptionBit] = []
        self._numbers: dict[DescriptionBit, int] = {}
        self._node_is_open = self._literal(DescriptionBit("current", atom(EMPTY)), False)
        self._content, self._is_on = cache(self._find_content), cache(self._evaluate)

    def cube(self, template: Template) -> _Cube:
        pattern = template.pattern
        pairs = [*pattern_literals(pattern), *map(literal, template.rule.preconditions)]
        literals = [self._literal(bit, on) for bit, on in pairs if isinstance(bit, DescriptionBit)]
        agreements = (
            (frozenset((a.left, a.right)), a.feature, a.wanted) for a in pattern.agreements
        )
        return _Cube(template.rule, pattern, tuple(literals), frozenset(agreements))

    def _literal(self, bit: DescriptionBit, wanted: bool) -> int:
        if bit not in self._numbers:
            self._numbers[bit] = len(self.bits)
            self.bits.append(bit)
        return self._numbers[bit] if wanted else ~self._numbers[bit]

    def _bit(self, literal: int) -> DescriptionBit:
        return self.bits[max(literal, ~literal)]

    def fewest_winners(self, own: list[_Cube], rivals: dict[str, list[_Cube]]) -> list[Rule]:
        """Rules that shadow these alternatives, none of them spare; or none."""
        winners = self._winners(own, rivals) or {}
        for spare in list(winners)[::-1]:
            others = winners.keys() - {spare}
            fewer = {p: [c for c in cubes if c.rule.name in others] for p, cubes in rivals.items()}
            if self._winners(own, fewer):
                del winners[spare]
        return [rule for rule in self.program.rules if rule.name in winners] if winners else []

    def _winners(self, own: list[_Cube], rivals: dict[str, list[_Cube]]) -> dict[str, None] | None:
        names: dict[str, None] = {}
        for packet, cubes in rivals.items():
            known = () if packet in self.rootless else (self._node_is_open,)
            for cube in own:
                if (cover := self._cover(cube, frozenset((*cube.literals, *known)), cubes)) is None:
                    return None
                names |= dict.fromkeys(rival.rule.name for rival in cover)
        return names

    def _cover(self, cube: _Cube, start: Literals, rivals: list[_Cube]) -> list[_Cube] | None:
        """Rivals of which one matches in each state that meets the literals, or None."""
        rivals = [rival for rival in rivals if rival.agreements <= cube.agreements]
        cover: list[_Cube] = []
        pending = [start]
        for _ in range(MOST_BRANCHES):
            if not pending:
                return cover
            demands = pending.pop()
            if (state := self._state(demands)) is None:
                continue
            matching = (r for r in rivals if self._matches(r, demands, state))
            if (rival := next((r for r in matching if self._agrees_too(r, cube)), None)) is None:
                return None
            cover.append(rival)
            for open_test in (test for test in rival.literals if test not in demands):
                pending.append(demands | {~open_test})
                demands |= {open_test}
        raise TooHard

    def _matches(self, rival: _Cube, demands: Literals, state: dict[str, Content]) -> bool:
        for test in rival.literals:
            number = max(test, ~test)
            if ~test in demands or (
                test not in demands
                and self._is_on(number, state[self.bits[number].place]) != (test >= 0)
            ):
                return False
        return True

    def _evaluate(self, number: int, content: Content) -> bool:
        return any(map(self.bits[number].formula.holds, content))

    def _agrees_too(self, rival: _Cube, cube: _Cube) -> bool:
        """Whether the readings that meet the cube's agreements must suit the rival as well."""
        cells = {place for places, _, _ in rival.agreements for place in places if place in CELLS}
        for cell in cells:
            ours, theirs = cube.pattern.description(cell), rival.pattern.description(cell)
            only_ours = [(all_of([ours, negation(theirs)]), True)]
            if self.possible.filled_cell(only_ours) or self.possible.empty_cell(only_ours):
                return False
        return True

    def _state(self, demands: Literals) -> dict[str, Content] | None:
        """What each place holds in some state that meets the literals, or None."""
        by_place = defaultdict(list)
        for test in sorted(demands):
            by_place[self._bit(test).place].append(test)
        state, has_ended = {}, False
        for place in self.program.places:
            tests = tuple(by_place[place])
            content = None if has_ended and place in CELLS else self._content(place, tests, False)
            if content is None and place in CELLS:
                content, has_ended = self._content(place, tests, True), True
            if content is None:
                return None
            state[place] = content
        return state

    def _find_content(self, place: str, tests: tuple[int, ...], empty: bool) -> Content | None:
        demands = [(self._bit(test).formula, test >= 0) for test in tests]
        if place not in CELLS:
            return self.possible.node(place, demands)
        return self.possible.empty_cell(demands) if empty else self.possible.filled_cell(demands)
