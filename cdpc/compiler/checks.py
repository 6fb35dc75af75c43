"""Checks on a whole Program: patterns that can never match, and rules that overlap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

import attrs

from cdpc.compiler.satisfying import Solver, TooHard
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.program.encoding import literal, pattern_literals
from cdpc.program.formula import EMPTY, Formula, all_of, atom, negation, word_atom
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import CELLS, Pattern, Program, Rule, Test
from cdpc.text.spelling import fold

MOST_COMPARISONS = 50_000


def check_program(program: Program, lexicon: Lexicon) -> tuple[Program, list[Diagnostic]]:
    """The program without the alternatives that cannot match, and its warnings."""
    solver = Solver(program, lexicon)
    checked = [_possible_part(rule, solver) for rule in program.rules]
    if errors := [error for _, errors in checked for error in errors]:
        raise GrammarError(errors)
    program = attrs.evolve(program, rules=tuple(rule for rule, _ in checked))
    witnesses = _Witnesses(program, lexicon, solver)
    return program, [*_inactive_packets(program), *_overlaps(program, witnesses)]


def single_reading(tests: tuple[Test, ...], place: str) -> Formula:
    """What the tests demand of a place that has just one reading."""
    here = [test for test in tests if test.place == place]
    return all_of(negation(t.formula) if t.mode == "never" else t.formula for t in here)


def _possible_part(rule: Rule, solver: Solver) -> tuple[Rule, list[Diagnostic]]:
    """Expanding a pattern may give some impossible alternatives; one must be left."""
    causes = [(pattern, _contradiction(pattern, rule, solver)) for pattern in rule.patterns]
    possible = tuple(pattern for pattern, cause in causes if cause is None)
    dead = {pattern.written: cause for pattern, cause in causes}
    for pattern in possible:
        dead.pop(pattern.written, None)
    subject = "a pattern of rule" if possible else "rule"
    messages = (f"{subject} {rule.name} can never match: {cause}" for cause in dead.values())
    remedy = "remove one of these demands"
    errors = [Diagnostic("never-matches", rule.span, message, remedy) for message in messages]
    return attrs.evolve(rule, patterns=possible), errors


def _contradiction(pattern: Pattern, rule: Rule, solver: Solver) -> str | None:
    with suppress(TooHard):
        if cause := _conflict(pattern.tests, solver):
            return cause
        if cause := _conflict(pattern.tests + rule.preconditions, solver):
            return f"{cause}, counting what its actions need"
    literals = {*pattern_literals(pattern), *map(literal, rule.preconditions)}
    if clash := sorted(str(bit) for bit, wanted in literals if (bit, not wanted) in literals):
        return f"{clash[0]} is both wanted and barred"
    agreements = {(frozenset((a.left, a.right)), a.feature, a.wanted) for a in pattern.agreements}
    if any((places, feature, not wanted) in agreements for places, feature, wanted in agreements):
        return "two places are to both agree and disagree"
    return None


def _conflict(tests: tuple[Test, ...], solver: Solver) -> str | None:
    ended = None
    for place in dict.fromkeys((*CELLS, *(test.place for test in tests))):
        here = [test for test in tests if test.place == place]
        barred = [negation(test.formula) for test in here if test.mode == "never"]
        wanted = [all_of(test.formula for test in here if test.mode == "is")]
        wanted += [test.formula for test in here if test.mode == "maybe"]
        demands = [all_of([formula, *barred]) for formula in wanted]
        for demand in demands:
            if solver.solve(place, demand) is None:
                return f"nothing at {place} can be [{demand}]"
        if ended and place in CELLS and not all(demand.holds({EMPTY}) for demand in demands):
            return f"{place} cannot hold anything when {ended} is empty"
        present = negation(atom(EMPTY))
        if place in CELLS and any(
            solver.solve(place, all_of([d, present])) is None for d in demands
        ):
            ended = place
    return None


def _inactive_packets(program: Program) -> Iterator[Diagnostic]:
    activated = {name for rule in program.rules for a in rule.actions for name in a.added}
    for packet in program.packets:
        if not packet.active.holds(activated) and not set(packet.activators) & set(program.start):
            message = f"packet {packet.name} is never activated"
            remedy = f"add `activate {packet.name}` to a rule, or remove the packet"
            yield Diagnostic("inactive-packet", packet.span, message, remedy, "warning")


class _Witnesses:
    """States in which two patterns both match, with each word on a single reading."""

    def __init__(self, program: Program, lexicon: Lexicon, solver: Solver) -> None:
        self.program, self.lexicon, self.solver = program, lexicon, solver
        self._words: dict[frozenset[str], str] = {}

    def words(self) -> dict[frozenset[str], str]:
        if not self._words:
            named = set(self.program.words)
            kinds = {(n, fold(w) if fold(w) in named else ""): w for w, n in self._entries()}
            for (_, name), word in kinds.items():
                for reading in self.lexicon.readings(word):
                    self._words[frozenset((*reading, word_atom(name)))] = word
        return self._words

    def _entries(self) -> Iterator[tuple[str, int]]:
        return reversed(self.lexicon.entries.items())

    def common_state(self, first: tuple[Test, ...], second: tuple[Test, ...]) -> str | None:
        tests, found = first + second, {}
        for place in self.program.places:
            formula = single_reading(tests, place)
            if (atoms := self.solver.solve(place, formula)) is None:
                return None
            if any(test.place == place for test in tests):
                found[place] = (formula, atoms)
        shown = [self._show(place, *solution) for place, solution in found.items()]
        return None if None in shown else ", ".join(filter(None, shown)) or "any state"

    def _show(self, place: str, formula: Formula, atoms: frozenset[str]) -> str | None:
        if place in CELLS:
            for reading, word in self.words().items():
                if formula.holds(reading):
                    return f'{place} "{word}"'
            if not atoms & self.solver.of_nodes and EMPTY not in atoms:
                not_words = [negation(atom(name)) for name in sorted(self.solver.tags)]
                other = self.solver.solve(place, all_of([formula, *not_words]))
                if other is None or not (other & self.solver.of_nodes or EMPTY in other):
                    return None
                atoms = other
        return f"{place} [{', '.join(sorted(atoms))}]" if atoms else ""


def _overlaps(program: Program, witnesses: _Witnesses) -> Iterator[Diagnostic]:
    unordered = {packet.name for packet in program.packets if not packet.ordered}
    rivals = defaultdict(list)
    for rule in program.rules:
        if rule.packet in unordered:
            rivals[rule.packet, rule.priority].append(rule)
    comparisons = 0
    for winner, loser in (pair for rules in rivals.values() for pair in combinations(rules, 2)):
        comparisons += len(winner.patterns) * len(loser.patterns)
        if comparisons > MOST_COMPARISONS:
            return
        with suppress(TooHard):
            if example := _common_state(winner, loser, witnesses):
                message = f"rule {loser.name} overlaps {winner.name}, which wins by being first"
                remedy = "add a test that tells them apart, or give one a priority"
                yield Diagnostic("overlap", loser.span, message, remedy, "warning", example)


def _common_state(winner: Rule, loser: Rule, witnesses: _Witnesses) -> str | None:
    for first, second in product(winner.patterns, loser.patterns):
        opposite = {(a.left, a.right, a.feature, not a.wanted) for a in first.agreements}
        if any((a.left, a.right, a.feature, a.wanted) in opposite for a in second.agreements):
            continue
        tests = first.tests + winner.preconditions, second.tests + loser.preconditions
        if state := witnesses.common_state(*tests):
            return state
    return None
