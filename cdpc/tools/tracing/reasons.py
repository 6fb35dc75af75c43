"""Which rules match a state, and what keeps the others from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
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
    """Each method tests rules against the stepper's current state."""

    def __init__(self, view: StateView) -> None:
        self.view, self.stepper = view, view.stepper
        self.templates = self.stepper.engine.grammar.templates
        self._alternatives = defaultdict(list)
        for number, template in enumerate(self.templates):
            self._alternatives[template.rule.name].append(number)

    def matching_rules(self) -> list[Rule]:
        """In the total order, so the first is the one that fires."""
        return self._rules_of(filter(self._matches, self.stepper.templates_in_play()))

    def nearest_rule(self) -> Rule | None:
        """The one that `parse` blames or, if no rule is legal, the one that fails least."""
        template = nearest.nearest_template(self.stepper.tables, self.stepper.state)
        if template != at.NONE:
            return self.templates[template].rule
        rules = self._rules_of(self.stepper.templates_in_play())
        return min(rules, key=lambda rule: len(self.misses(rule)), default=None)

    def is_in_play(self, rule: Rule) -> bool:
        return self._alternatives[rule.name][0] in self.stepper.templates_in_play()

    def verdict(self, rule: Rule) -> Verdict:
        """On a rule that is in play."""
        if not any(map(self._matches, self._alternatives[rule.name])):
            misses = tuple(self.misses(rule))
            return Verdict(rule.name, "failed", misses[0].message, misses=misses)
        if (winner := self.matching_rules()[0]).name == rule.name:
            return Verdict(rule.name, "fired", "fires")
        message = f"matches, but {winner.name} beats it ({_advantage(winner, rule)})"
        return Verdict(rule.name, "beaten", message, beaten_by=winner.name)

    def misses(self, rule: Rule) -> list[Miss]:
        """What fails in the rule's closest alternative; nothing if the rule matches."""
        failed = min(map(self._failed_tests, self._alternatives[rule.name]), key=len)
        misses = [self._miss(test, False) for test in failed]
        blamed = {miss.place for miss in misses}
        unmet = (t for t in rule.preconditions if t.place not in blamed and not self._holds(t))
        return misses + [self._miss(test, True) for test in unmet]

    def _rules_of(self, templates: Iterable[int]) -> list[Rule]:
        rules = (self.templates[number].rule for number in templates)
        return list({rule.name: rule for rule in rules}.values())

    def _matches(self, template: int) -> bool:
        tables, row = self.stepper.tables, self.stepper.tables.templates[template]
        start, end = row[at.TESTS_START], row[at.TESTS_END]
        return bool(matching.literals_hold(tables, self.stepper.state, start, end))

    def _failed_tests(self, template: int) -> list[Test | Agreement]:
        if self._matches(template):
            return []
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
    if winner.priority != loser.priority:
        return f"priority {winner.priority} before {loser.priority}"
    if winner.packet == loser.packet:
        return f"written first in packet {winner.packet}"
    return f"equal priority, and written first, in packet {winner.packet}"
