"""Finding the patterns that can never match."""

from __future__ import annotations

from functools import cache

from cdpc.compiler.alternatives import Alternative, Demands, alternative_of, demands_of
from cdpc.compiler.possible import Possible
from cdpc.compiler.satisfying import TooHard
from cdpc.compiler.word_readings import Demand
from cdpc.language.diagnostics import Diagnostic
from cdpc.program.encoding import literal, pattern_literals
from cdpc.program.formula import EMPTY, Formula, all_of, atom, negation
from cdpc.program.program import CELLS, Rule


class Pruner:
    def __init__(self, possible: Possible) -> None:
        self.solver = possible.solver
        self.errors: list[Diagnostic] = []
        self.unchecked: list[Rule] = []
        self._judge = cache(self._judge_anew)

    def possible_alternatives(self, rule: Rule) -> list[Alternative]:
        """Expanding a written pattern may give some impossible alternatives; one must be left."""
        expanded = (alternative_of(rule, pattern) for pattern in rule.patterns)
        causes = {alternative: self._contradiction(alternative) for alternative in expanded}
        kept = [alternative for alternative, cause in causes.items() if cause is None]
        dead = {alternative.pattern.written: cause for alternative, cause in causes.items()}
        subject = "a pattern of rule" if kept else "rule"
        for written in sorted(dead.keys() - {alternative.pattern.written for alternative in kept}):
            message = f"{subject} {rule.name} can never match: {dead[written]}"
            remedy = "remove one of these demands"
            self.errors.append(Diagnostic("never-matches", rule.span, message, remedy))
        return kept

    def _contradiction(self, alternative: Alternative) -> str | None:
        rule, pattern, agreements = alternative.rule, alternative.pattern, alternative.agreements
        try:
            if cause := self._conflict(alternative.demands):
                own = self._conflict(demands_of(pattern.tests))
                return own or f"{cause}, counting what its actions need"
        except TooHard:
            self.unchecked.append(rule)
            bits = {*pattern_literals(pattern), *map(literal, rule.preconditions)}
            if clash := sorted(str(bit) for bit, wanted in bits if (bit, not wanted) in bits):
                return f"{clash[0]} is both wanted and barred"
        if any((*compared, not wanted) in agreements for *compared, wanted in agreements):
            return "two places are to both agree and disagree"
        return None

    def _conflict(self, demands: Demands) -> str | None:
        ended = None
        for place in sorted(demands):  # the cells come in their order
            unmet, may_be_empty, may_be_filled = self._judge(place, demands[place])
            if unmet:
                return f"nothing at {place} can be [{unmet}]"
            if ended and place in CELLS and not may_be_empty:
                return f"{place} cannot hold anything when {ended} is empty"
            ended = ended if may_be_filled else place
        return None

    def _judge_anew(
        self, place: str, demands: tuple[Demand, ...]
    ) -> tuple[Formula | None, bool, bool]:
        """A demand that nothing meets; and whether a cell may be empty, and may be filled."""
        barred = [negation(formula) for formula, wanted in demands if not wanted]
        formulas = [all_of([formula, *barred]) for formula, wanted in demands if wanted]
        filled = [negation(atom(EMPTY))] * (place in CELLS)
        may_be_empty = place in CELLS and all(formula.holds({EMPTY}) for formula in formulas)
        if all(self.solver.solve(place, all_of([f, *filled])) is not None for f in formulas):
            return None, may_be_empty, True
        unmet = (formula for formula in formulas if self.solver.solve(place, formula) is None)
        return next(unmet, None), may_be_empty, False
