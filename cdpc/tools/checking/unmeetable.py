"""Tests that no word of the lexicon meets, and no node that the actions can build."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache

from cdpc.compiler.alternatives import Alternative, Demands, demands_of
from cdpc.compiler.analysis import Analysis
from cdpc.compiler.possible import may_change_word, together
from cdpc.compiler.satisfying import TooHard
from cdpc.compiler.word_readings import Demand
from cdpc.language.diagnostics import Diagnostic
from cdpc.program import formula as f
from cdpc.program.program import CELLS, Rule


class Provided:
    """What the lexicon and the actions provide."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.possible, program = analysis, analysis.possible, analysis.program
        actions, words = [a for rule in program.rules for a in rule.actions], self.possible.words
        self.given = {name for name, readings in words.having.items() if readings & words.listed}
        """All that the lexicon gives a word, or an action gives anything."""
        self.given |= {a.name for a in actions if a.op in ("create", "wrap", "relabel")}
        self.given.update(*(action.added for action in actions))
        tests = {t.formula: r for r in program.rules[::-1] for p in r.patterns for t in p.tests}
        self.testers = {name: rule for formula, rule in tests.items() for name in formula.atoms()}
        """A rule that tests each atom."""
        self.unchecked: list[Rule] = []
        changed = (n for a in filter(may_change_word, actions) for n in (*a.removed, *a.added))
        self._changing = frozenset(changed) & self.given
        self._on_nodes = self.given & self.possible.solver.labels.union(
            *(action.removed if action.op == "copy" else action.added for action in actions)
        )
        self._on_nodes |= {f.EMPTY, f.PHRASE, f.FILLED, *map(f.has_atom, self.given)}
        self._on_nodes |= {f.SHIFTED for action in actions if action.shift}
        filled = {action.name for action in actions if action.op == "set" and action.source}
        self.never_set = {*program.registers} - filled
        """These registers get a warning of their own, so their tests get none."""
        self._unmet_at = cache(self._find_unmet)

    def unmeetable_tests(self) -> Iterator[Diagnostic]:
        explained: set[str] = set()
        for own in self.analysis.alternatives:
            rule, causes = own[0].rule, defaultdict(list)
            for alternative in own:
                causes[alternative.pattern.written].append(self._cause(alternative))
            for place, demand in dict.fromkeys(c[0] for c in causes.values() if c[0] and all(c)):
                explained.update(demand.atoms())
                yield _unmeetable(rule, place, demand)
        yield from self._never_given(self.given | explained)

    def _never_given(self, settled: Set[str]) -> Iterator[Diagnostic]:
        """Names whose test is one choice of several, or negated, so that the rule still fires."""
        for symbol in self.analysis.symbols.of_kind("value", "label", "function"):
            atoms = symbol.name, f.has_atom(symbol.name)
            rule = self.testers.get(atoms[0]) or self.testers.get(atoms[1])
            if rule and symbol.span and settled.isdisjoint(atoms):
                message = f"rule {rule.name} tests {symbol.name}, but no word or action gives it"
                remedy = "give it to a word or in an action, or remove it from the test"
                yield Diagnostic("never-given", symbol.span, message, remedy, "warning")

    def _cause(self, alternative: Alternative) -> tuple[str, f.Formula] | None:
        """A place, and what the pattern itself wants there in vain."""
        try:
            is_unmet = self._unmet(alternative.demands)
            return is_unmet and self._unmet(demands_of(alternative.pattern.tests))
        except TooHard:
            self.unchecked.append(alternative.rule)
            return None

    def _unmet(self, demands: Demands) -> tuple[str, f.Formula] | None:
        for place, here in demands.items():
            if place not in self.never_set and (formula := self._unmet_at(place, here)):
                return place, formula
        return None

    def _find_unmet(self, place: str, demands: tuple[Demand, ...]) -> f.Formula | None:
        barred = [demand for demand in demands if not demand[1]]
        wanted = ([demand, *barred] for demand in demands if demand[1])
        return next((together(one) for one in wanted if not self._is_met(place, one)), None)

    def _is_met(self, place: str, demands: list[Demand]) -> bool:
        words, in_cells = self.possible.words, self.possible.changing_in_cells
        changing = self._changing & in_cells if place in CELLS else self._changing
        found = () if place in ("current", "parent", "clause") else words.meeting(demands, changing)
        if any(word or masks[0] & words.listed for word, masks in found):
            return True
        tested = (name for formula, _ in demands for name in formula.atoms())
        absent = [(f.atom(name), False) for name in tested if name not in self._on_nodes]
        kind = [(f.any_of(map(f.atom, (f.PHRASE, f.EMPTY))), True)] * (place in CELLS)
        return self.possible.node(place, [*demands, *absent, *kind]) is not None


def _unmeetable(rule: Rule, place: str, demand: f.Formula) -> Diagnostic:
    message = f"rule {rule.name} wants {place} [{demand}], which no word or action provides"
    remedy = "add a word with such a reading or an action that builds it, or change the test"
    return Diagnostic("unmeetable-test", rule.span, message, remedy, "warning")
