"""Finding the pattern for a new rule."""

from __future__ import annotations

from itertools import islice
from math import log
from typing import NamedTuple

from cdpc.research.rules.derivation import Move, Situation
from cdpc.research.rules.observations import Observations, Test

# What a test costs: near places and broad categories are likelier to matter.
PLACE_COSTS = {
    "1st": 0.0,
    "current": 0.0,
    "last": 0.3,
    "2nd": 0.3,
    "head": 0.4,
    "opener": 0.5,
    "ending": 0.5,
    "parent": 0.7,
    "3rd": 1.5,
    "outer": 1.0,
}
SORT_COSTS = {
    "category": 1.0,
    "family": 0.9,
    "child": 1.3,
    "function": 1.2,
    "feature": 2.4,
    "likely": 1.2,
    "word": 2.1,
}
NEGATION_COST = 0.8
# A pattern's value is the logarithms of its counts, with these weights, less its tests' costs.
FIX, SUPPORT, HARM = 1.5, 1.0, 1.0
BEAM, MOST_TESTS, MOST_NEGATIONS_TRIED = 4, 6, 40


def cost(test: Test) -> float:
    negation = 0 if test.wanted else NEGATION_COST
    return PLACE_COSTS[test.fact.place] + SORT_COSTS[test.fact.sort] + negation


class Goal(NamedTuple):
    """Sets of situations."""

    fixes: int
    """Wrong now, and right if the new rule matches."""
    support: int
    """All that call for the move."""
    harms: int
    """Right now, and wrong if the new rule matches."""


class _Draft(NamedTuple):
    value: float
    cost: float
    tests: tuple[Test, ...]
    matched: int


def best_pattern(
    observed: Observations, situation: Situation, move: Move, goal: Goal
) -> tuple[Test, ...] | None:
    """Cheap tests that the situation passes, that fix much and harm nothing; by beam search."""
    everywhere = observed.matching(move, ())
    if not everywhere & goal.harms:
        return ()
    options = _options(observed, situation, everywhere & goal.harms)
    beam, best = [_Draft(0, 0, (), everywhere)], None
    for _ in range(MOST_TESTS):
        drafts: dict[int, _Draft] = {}
        for draft in beam:
            _extend(draft, options, goal, drafts)
        ranked = sorted(drafts.values(), key=lambda draft: -draft.value)
        safe = next((draft for draft in ranked if not draft.matched & goal.harms), None)
        if safe and (best is None or safe.value > best.value):
            best = safe
        promising = (d for d in ranked if d.matched & goal.harms and _may_beat(d, best, goal))
        if not (beam := list(islice(promising, BEAM))):
            break
    return best.tests if best else None


def _may_beat(draft: _Draft, best: _Draft | None, goal: Goal) -> bool:
    harm = HARM * log(1 + (draft.matched & goal.harms).bit_count())
    return best is None or draft.value + harm - min(SORT_COSTS.values()) > best.value


def _options(
    observed: Observations, situation: Situation, harms: int
) -> list[tuple[Test, float, int]]:
    facts = set(situation.facts)
    absent = [
        (-count, fact)
        for fact, holding in observed.by_fact.items()
        if fact.sort != "word" and (count := (holding & harms).bit_count()) and fact not in facts
    ]
    tests = [Test(fact) for fact in situation.facts]
    tests += [Test(fact, False) for _, fact in sorted(absent)[:MOST_NEGATIONS_TRIED]]
    return [(test, cost(test), observed.passing(test)) for test in tests]


def _extend(
    draft: _Draft, options: list[tuple[Test, float, int]], goal: Goal, drafts: dict[int, _Draft]
) -> None:
    fixes, support, harms = (draft.matched & situations for situations in goal)
    harmed = harms.bit_count()
    for test, price, passing in options:
        if (left := (harms & passing).bit_count()) < harmed:
            value = FIX * log((fixes & passing).bit_count()) - draft.cost - price
            value += SUPPORT * log((support & passing).bit_count()) - HARM * log(1 + left)
            matched = draft.matched & passing
            if matched not in drafts or drafts[matched].value < value:
                drafts[matched] = _Draft(value, draft.cost + price, (*draft.tests, test), matched)
