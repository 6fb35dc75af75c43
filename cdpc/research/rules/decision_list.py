"""An ordered list of rules for one kind of decision, revised whenever it is stuck or wrong."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

import attrs

from cdpc.research.rules.derivation import Fact, Move, Situation
from cdpc.research.rules.observations import Observations, Test, needs
from cdpc.research.rules.search import Goal, best_pattern, cost

RULE_COST = 1.0
ERROR_COST = 12.0
MOST_RETRIED = 12
MOST_FORGOTTEN = 5


@attrs.define(eq=False)
class LearnedRule:
    move: Move
    tests: tuple[Test, ...]
    matched: int
    """The remembered situations that it matches, whether or not an earlier rule does."""

    @property
    def cost(self) -> float:
        return RULE_COST + sum(map(cost, self.tests))


class DecisionList:
    def __init__(self) -> None:
        self.observed = Observations()
        self.rules: list[LearnedRule] = []

    def observe(self, situation: Situation) -> None:
        """Remember a step, and revise the list if it would not have taken it."""
        bit, facts = self.observed.add(situation), set(situation.facts)
        winner = None
        for rule in self.rules:
            if _matches(rule, facts):
                rule.matched |= bit
                winner = winner or rule
        if winner is None or winner.move not in situation.moves:
            self._revise(bit)

    def firings(self) -> Iterator[tuple[LearnedRule, int]]:
        """Each rule, and the situations in which it is the first to match."""
        left = self.observed.everything
        for rule in self.rules:
            fired = left & rule.matched
            left ^= fired
            yield rule, fired

    def right(self) -> int:
        by_move, found = self.observed.by_move, 0
        for rule, fired in self.firings():
            found |= fired & by_move[rule.move]
        return found

    def _rule(self, move: Move, tests: tuple[Test, ...]) -> LearnedRule:
        return LearnedRule(move, tests, self.observed.matching(move, tests))

    def _revise(self, bit: int) -> None:
        """Widen a rule that has the right move, or else put a new one before the wrong one."""
        observed, right = self.observed, self.right()
        situation = observed.situations[bit.bit_length() - 1]
        move, reaching, position = situation.moves[0], observed.everything, 0
        support = observed.by_move[move]
        for rule in self.rules:
            if rule.matched & bit:
                break
            if rule.move == move and (wider := self._widened(rule, bit, reaching & right)):
                self.rules[position] = wider
                return
            reaching &= ~rule.matched
            position += 1
        goal = Goal(reaching & support & ~right, support, reaching & right & ~support)
        tests = best_pattern(observed, situation, move, goal)
        if tests is not None:
            self.rules.insert(position, self._rule(move, tests))

    def _widened(self, rule: LearnedRule, bit: int, protected: int) -> LearnedRule | None:
        """The rule with only the tests that this situation passes too, if that does no harm."""
        shared = tuple(test for test in rule.tests if self.observed.passing(test) & bit)
        wider = self._rule(rule.move, shared)
        return None if wider.matched & protected & ~self.observed.by_move[rule.move] else wider

    def review(self, most_rules: int) -> None:
        """Forget each rule in turn and learn its cases again; keep whichever list is shorter.

        A list of more than `most_rules` is only pruned and revised, which is far quicker.
        """
        self._prune()
        for rule in list(self.rules) if len(self.rules) <= most_rules else ():
            if rule in self.rules:
                self._try_without([rule])
        self._relearn(self.observed.everything, None)

    def perturb(self, times: int, random: Random) -> None:
        """Like `review`, but forget a few rules at once, to escape a local minimum."""
        for _ in range(times if len(self.rules) > 1 else 0):
            count = min(random.randint(2, MOST_FORGOTTEN), len(self.rules))
            self._try_without(random.sample(self.rules, count))

    def _try_without(self, forgotten: list[LearnedRule]) -> None:
        before, least, right = self.rules, self._total_cost(), self.right()
        self.rules = [rule for rule in before if rule not in forgotten]
        self._relearn(right)
        if self._total_cost() > least:
            self.rules = before

    def _relearn(self, wanted: int, most: int | None = MOST_RETRIED) -> None:
        tries = 0
        while (lost := wanted & ~self.right()) and tries != most:
            bit = lost & -lost
            self._revise(bit)
            wanted, tries = wanted ^ bit, tries + 1
        if tries:
            self._prune()

    def _total_cost(self) -> float:
        wrong = self.observed.everything ^ self.right()
        return sum(rule.cost for rule in self.rules) + ERROR_COST * wrong.bit_count()

    def _prune(self) -> None:
        """Remove the rules whose cases the later ones get right anyway."""
        later_right, kept = 0, []
        for rule, fired in reversed(list(self.firings())):
            right = rule.matched & self.observed.by_move[rule.move]
            if fired & right & ~later_right:
                kept.append(rule)
                later_right = later_right & ~rule.matched | right
        self.rules = kept[::-1]


def _matches(rule: LearnedRule, facts: set[Fact]) -> bool:
    return all((fact in facts) == wanted for fact, wanted in (*rule.tests, *needs(rule.move)))
