"""Tests that no word of the lexicon meets, and no node that the actions can build."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from cdpc.compiler.driver import Analysis
from cdpc.compiler.satisfying import TooHard
from cdpc.language.diagnostics import Diagnostic
from cdpc.program import formula as f
from cdpc.program.program import CELLS, Pattern, Program, Rule
from cdpc.tools.checking.possible import Possible, may_change_word


def given_atoms(program: Program, possible: Possible) -> set[str]:
    """All that the lexicon gives a word, or an action gives anything."""
    actions = [action for rule in program.rules for action in rule.actions]
    lexical = [c.name for c in program.categories] + [v for f in program.features for v in f.values]
    given = set(filter(possible.words.any_has, lexical))
    given |= {action.name for action in actions if action.op in ("create", "wrap", "relabel")}
    return given.union(*(action.added for action in actions))


def tested_atoms(rule: Rule) -> set[str]:
    formulas = {test.formula for pattern in rule.patterns for test in pattern.tests}
    return {name for formula in formulas for name in formula.atoms()}


def unmeetable_tests(analysis: Analysis, possible: Possible) -> Iterator[Diagnostic]:
    supply = _Supply(analysis.program, possible)
    explained: set[str] = set()
    for rule in analysis.program.rules:
        causes = defaultdict(list)
        for pattern in rule.patterns:
            causes[pattern.written].append(supply.unmet(pattern))
        for place, demand in dict.fromkeys(c[0] for c in causes.values() if c[0] and all(c)):
            explained.update(demand.atoms())
            message = f"rule {rule.name} wants {place} [{demand}], which no word or action provides"
            remedy = "add a word with such a reading or an action that builds it, or mend the test"
            yield Diagnostic("unmeetable-test", rule.span, message, remedy, "warning")
    yield from _never_given(analysis, supply.given | explained)


def _never_given(analysis: Analysis, settled: set[str]) -> Iterator[Diagnostic]:
    """Names whose test is one choice of several, or negated, so that the rule still fires."""
    tester = {name: r for r in reversed(analysis.program.rules) for name in tested_atoms(r)}
    for symbol in analysis.symbols.of_kind("value", "label", "function"):
        rule = tester.get(symbol.name) or tester.get(f.has_atom(symbol.name))
        if rule and symbol.span and settled.isdisjoint((symbol.name, f.has_atom(symbol.name))):
            message = f"rule {rule.name} tests {symbol.name}, but no word or action gives it"
            remedy = "give it to a word or in an action, or remove it from the test"
            yield Diagnostic("never-given", symbol.span, message, remedy, "warning")


class _Supply:
    def __init__(self, program: Program, possible: Possible) -> None:
        self.possible, self.given = possible, given_atoms(program, possible)
        actions = [action for rule in program.rules for action in rule.actions]
        changes = filter(may_change_word, actions)
        self.changing = {name for a in changes for name in (*a.removed, *a.added)} & self.given
        self.on_nodes = {f.EMPTY, f.PHRASE, f.FILLED, *map(f.has_atom, self.given)}
        self.on_nodes |= self.given & possible.solver.labels
        self.on_nodes |= {f.SHIFTED for action in actions if action.shift}
        for action in actions:
            self.on_nodes |= self.given & {
                *(action.removed if action.op == "copy" else action.added)
            }
        self.filled_places = {*program.places} - {*program.registers}
        self.filled_places |= {a.name for a in actions if a.op == "set" and a.source}
        self._is_met = cache(self._decide)

    def unmet(self, pattern: Pattern) -> tuple[str, f.Formula] | None:
        """A place, and what the pattern wants there in vain."""
        for place in dict.fromkeys(test.place for test in pattern.tests):
            tests = [test for test in pattern.tests if test.place == place]
            barred = [f.negation(test.formula) for test in tests if test.mode == "never"]
            maybe = [test.formula for test in tests if test.mode == "maybe"]
            for wanted in (pattern.description(place), *maybe):
                demand = f.all_of([wanted, *barred])
                # A register that is never set has a warning of its own.
                if place in self.filled_places and not self._is_met(place, demand):
                    return place, demand
        return None

    def _decide(self, place: str, demand: f.Formula) -> bool:
        words = self.possible.words
        changing = self.possible.changing_in_cells & self.given if place in CELLS else self.changing
        holds_words = place not in ("current", "parent", "clause")
        if holds_words and words.allowing(demand, True, changing) & words.listed:
            return True
        absent = [(f.atom(name), False) for name in demand.atoms() if name not in self.on_nodes]
        kind = [(f.any_of(map(f.atom, (f.PHRASE, f.EMPTY))), True)] * (place in CELLS)
        try:
            return self.possible.node(place, [(demand, True), *absent, *kind]) is not None
        except TooHard:
            return True
