"""Which rules match a state, and what keeps the others from it."""

from __future__ import annotations

from typing import Literal

import attrs

from cdpc.machine.kernel import matching, nearest
from cdpc.program import layout as at
from cdpc.program.formula import FILLED
from cdpc.program.program import CELLS, Agreement, Rule, Test
from cdpc.tools.tracing.state import StateView


@attrs.frozen
class Miss:
    """A test or precondition that fails."""

    place: str
    test: str
    precondition: bool
    message: str


@attrs.frozen
class Verdict:
    """How a rule in play fared at one step."""

    rule: str
    result: Literal["fired", "beaten", "failed"]
    message: str
    beaten_by: str | None = None
    misses: tuple[Miss, ...] = ()


class RuleMatcher:
    """Tests the rules in play against one state. The stepper must stay in that state."""

    def __init__(self, view: StateView) -> None:
        self.view, self.stepper = view, view.stepper
        self.templates = self.stepper.engine.grammar.templates
        self.in_play: dict[str, list[int]] = {}
        """The templates of each rule. Rules are in the total order."""
        for number in self.stepper.templates_in_play():
            self.in_play.setdefault(self.templates[number].rule.name, []).append(number)
        self.matching = [name for name, own in self.in_play.items() if any(map(self._matches, own))]
        """The first is the one that fires."""

    def nearest_rule(self) -> str | None:
        """The one that `parse` blames or, if it blames none, the one that fails least."""
        template = nearest.nearest_template(self.stepper.tables, self.stepper.state)
        if self.stepper.engine.grammar.is_compiled(template):
            template = next((row[at.NEAREST] for row in self.stepper.near_misses()), at.NONE)
        if template != at.NONE:
            return self.templates[template].rule.name
        written = (name for name in self.in_play if not self._rule(name).origin)
        return min(written, key=lambda name: len(self._misses(name)), default=None)

    def verdict(self, name: str) -> Verdict:
        """On a rule that is in play."""
        if name not in self.matching:
            misses = tuple(self._misses(name))
            return Verdict(name, "failed", misses[0].message, misses=misses)
        if (winner := self.matching[0]) == name:
            return Verdict(name, "fired", "fires")
        advantage = _advantage(self._rule(winner), self._rule(name))
        winner = self._rule(winner).shown_name
        return Verdict(name, "beaten", f"matches, but {winner} beats it ({advantage})", winner)

    def _rule(self, name: str) -> Rule:
        return self.templates[self.in_play[name][0]].rule

    def _misses(self, name: str) -> list[Miss]:
        """What fails in the closest alternative of a rule that does not match."""
        failed = min(map(self._failed_tests, self.in_play[name]), key=len)
        misses = [self._miss(test, False) for test in failed]
        blamed, needs = {miss.place for miss in misses}, self._rule(name).preconditions
        unmet = (test for test in needs if test.place not in blamed and not self._holds(test))
        return misses + [self._miss(test, True) for test in unmet]

    def _matches(self, template: int) -> bool:
        tables, row = self.stepper.tables, self.stepper.tables.templates[template]
        start, end = row[at.TESTS_START], row[at.TESTS_END]
        return bool(matching.literals_hold(tables, self.stepper.state, start, end))

    def _failed_tests(self, template: int) -> list[Test | Agreement]:
        tables, state = self.stepper.tables, self.stepper.state
        nearest.find_closest_readings(tables, state, template)
        rows = range(*tables.templates[template, [at.WANTS_START, at.WANTS_END]])
        unmet = (row for row in rows if not nearest.want_is_met(tables, state, row))
        failed = [self.stepper.engine.grammar.want(template, row) for row in unmet]
        if failed or not all(map(self._holds, self.templates[template].rule.preconditions)):
            return failed
        # Each agreement holds alone, but no one choice of readings suits them all.
        return [*self.templates[template].pattern.agreements]

    def _holds(self, test: Test) -> bool:
        readings = self.stepper.readings(self.stepper.item_at(test.place))
        return any(map(test.formula.holds, readings)) != (test.mode == "never")

    def _miss(self, test: Test | Agreement, precondition: bool) -> Miss:
        wanted = f"{'its actions need' if precondition else 'wants'} {demand_wording(test)}"
        if isinstance(test, Agreement):
            found = f"{self._found(test.left)} and {self._found(test.right)}"
            return Miss(test.right, str(test), precondition, f"{wanted}, finds {found}")
        if self._holds(test):
            wanted += " in the reading that meets its other tests"
        children = any(name.startswith("has ") or name == FILLED for name in test.formula.atoms())
        found = self._found(test.place, children)
        return Miss(test.place, str(test), precondition, f"{wanted}, finds {found}")

    def _found(self, place: str, children: bool = False) -> str:
        item = self.view.at(place, children)
        return item.show(features=True) if item else "nothing"


def demand_wording(test: Test | Agreement) -> str:
    """What a test wants, to follow the word "wants"."""
    if isinstance(test, Agreement):
        verb = "agree" if test.wanted else "differ"
        return f"{test.left} and {test.right} to {verb} in {test.feature}"
    return f"{test.wording} {'at' if test.place in CELLS else 'as'} {test.place}"


def _advantage(winner: Rule, loser: Rule) -> str:
    """Why one matching rule goes before another."""
    if winner.origin:
        return "patterns come before rules"
    if winner.priority != loser.priority:
        return f"priority {winner.priority} before {loser.priority}"
    if winner.packet == loser.packet:
        return f"written first in packet {winner.packet}"
    return f"equal priority, and written first, in packet {winner.packet}"
