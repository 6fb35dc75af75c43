"""Turning decision lists into packets and priorities, without changing what they decide."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from cdpc.research.rules.decision_list import LearnedRule
from cdpc.research.rules.derivation import Decision, Move
from cdpc.research.rules.observations import Test, needs

_MOST_PATTERNS = 12


@attrs.define
class _Conditions:
    tests: frozenset[Test]
    opposites: frozenset[Test]
    categories: dict[str, str]

    @classmethod
    def of(cls, rule: LearnedRule) -> _Conditions:
        tests = frozenset((*rule.tests, *needs(rule.move)))
        facts = (fact for fact, wanted in tests if wanted and fact.is_settled)
        categories = {fact.place: fact.text for fact in facts if fact.sort == "category"}
        return cls(tests, frozenset(Test(f, not wanted) for f, wanted in tests), categories)

    def exclude(self, other: _Conditions) -> bool:
        return not self.opposites.isdisjoint(other.tests) or any(
            other.categories.get(place, name) != name for place, name in self.categories.items()
        )


@attrs.define
class ArrangedRule:
    decision: Decision
    move: Move
    node: str | None
    """The category that the current node must have, if any; it stands for the packet."""
    patterns: list[tuple[Test, ...]]
    conditions: list[_Conditions]
    level: int = 0
    """Lower levels are tried first."""

    def competes_with(self, other: ArrangedRule) -> bool:
        return self.move != other.move and not all(
            ours.exclude(theirs) for ours in self.conditions for theirs in other.conditions
        )


def arrange(decision: Decision, rules: Sequence[LearnedRule]) -> list[ArrangedRule]:
    """Rules that share a move are joined where no competitor stands between them."""
    arranged: list[ArrangedRule] = []
    for rule in (_alone(decision, rule) for rule in rules):
        if partner := _joinable(rule, arranged):
            partner.patterns += rule.patterns
            partner.conditions += rule.conditions
        else:
            arranged.append(rule)
    for position, rule in enumerate(arranged):
        for earlier in arranged[:position]:
            level = earlier.level + (earlier.node != rule.node)
            if level > rule.level and earlier.competes_with(rule):
                rule.level = level
    return arranged


def _alone(decision: Decision, rule: LearnedRule) -> ArrangedRule:
    conditions = _Conditions.of(rule)
    node = None if decision == "reading" else conditions.categories.get("current")
    implied = ("current", node)
    tests = tuple(test for test in rule.tests if (test.fact.place, test.fact.text) != implied)
    return ArrangedRule(decision, rule.move, node, [tests], [conditions])


def _joinable(rule: ArrangedRule, earlier: list[ArrangedRule]) -> ArrangedRule | None:
    for other in reversed(earlier):
        is_alike = (other.move, other.node) == (rule.move, rule.node)
        if is_alike and len(other.patterns) < _MOST_PATTERNS:
            return other
        if other.competes_with(rule):
            break
    return None
