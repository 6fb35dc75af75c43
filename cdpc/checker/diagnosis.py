"""Putting the steps at which no rule matched into words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import attrs

from cdpc.checker import problem as kinds
from cdpc.checker.complaints import UNKNOWN_WORD, Complaints
from cdpc.checker.corrections import Corrector, Edit
from cdpc.checker.kinds import AGREEMENT, DOUBLED
from cdpc.checker.problem import Problem
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.program import Agreement
from cdpc.text.sentence import Sentence

MOST_OTHER_RULES = 2
_LONGEST_WITH_OTHERS, LONGEST_CORRECTED, _MOST_REPAIRS = 200, 20, 8
_EDITS = (at.SKIPS, at.SWAPS, at.SUPPLIES, at.RECASTS)
_FAILED_TEST = [
    *(at.NEAREST, at.FAILED_WANT, at.FOUND_NAME, at.FOUND_START, at.FOUND_END),
    *(at.OTHER_START, at.OTHER_END, at.OTHER_VALUE),
]


class Diagnosis:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.grammar = engine, engine.grammar

    @cached_property
    def _complaints(self) -> Complaints:
        return Complaints(self.grammar)

    @cached_property
    def _corrector(self) -> Corrector:
        return Corrector(self.engine)

    def problems(
        self, sentence: Sentence, steps: at.Array, outcome: Sequence[int]
    ) -> list[Problem]:
        """One for each logged step at which no rule matched. Their tokens never decrease."""
        tokens, problems, token = sentence.tokens, list[Problem](), 0
        self.blame_written_rules(sentence, steps)
        unmatched = steps[steps[:, at.MATCHED] == at.NONE].tolist()
        for step in unmatched:
            token, edit = max(token, min(self._blamed(step), len(tokens) - 1)), self._edit_of(step)
            found = None
            if not problems and self._may_have_one_fault(sentence, unmatched):
                taken = steps[: (steps[:, at.MATCHED] == at.NONE).argmax(), at.STEP].tolist()
                if found := self._corrector.correct(tokens, token, edit, taken):
                    edit, token = found.edit, min(found.edit.position, len(tokens) - 1)
                    step = found.failure or step
            problem = self._problem(tokens, token, step, edit)
            problems.append(self._named(problem, tokens, step, found.edit) if found else problem)
        if outcome[at.STATUS] == at.LOOPED:
            token = min(max(token, outcome[at.WORDS_TAKEN]), len(tokens) - 1)
            problems.append(self._loop(tokens, token, outcome[at.LOOPING_TEMPLATE]))
        return problems

    def blame_written_rules(self, sentence: Sentence, steps: at.Array) -> None:
        """In the log, replace each nearest rule that a pattern compiled to, as no one wrote it."""
        if not self.grammar.has_patterns or not any(
            map(self.grammar.is_compiled, steps[:, at.NEAREST])
        ):
            return
        stepper = Stepper(self.engine, sentence)
        for row in steps:
            if self.grammar.is_compiled(row[at.NEAREST]):
                nearest = next(iter(stepper.near_misses()), [at.NONE] * at.LOG_COLUMNS)
                row[_FAILED_TEST] = [nearest[column] for column in _FAILED_TEST]
            if row[at.STEP] != at.NONE:
                stepper.take(int(row[at.STEP]))

    def _blamed(self, step: list[int]) -> int:
        """The net's guess, or better a word beside it that was edited or that failed a test."""
        if step[at.UNKNOWN_TOKEN] != at.NONE:
            return step[at.UNKNOWN_TOKEN]
        repair, suspects = self.engine.repair_of(step[at.STEP]), []
        if repair and repair.kind in _EDITS:
            suspects.append(step[at.EDITED_TOKEN])
        if step[at.FAILED_WANT] != at.NONE and step[at.FOUND_START] == step[at.FOUND_END]:
            suspects.append(step[at.FOUND_START])
        near = (token for token in suspects if token >= 0 and abs(token - step[at.TOKEN]) <= 1)
        return next(near, step[at.TOKEN])

    def _may_have_one_fault(self, sentence: Sentence, unmatched: list[list[int]]) -> bool:
        is_by_net = unmatched[0][at.DISTANCE] != at.NONE
        is_small = len(sentence.tokens) <= LONGEST_CORRECTED and len(unmatched) <= _MOST_REPAIRS
        is_known = unmatched[0][at.UNKNOWN_TOKEN] == at.NONE
        return is_by_net and is_small and is_known and not sentence.pins

    def _edit_of(self, step: list[int]) -> Edit | None:
        """The edit to the words that a step's repair amounts to, if any."""
        repair, position = self.engine.repair_of(step[at.STEP]), step[at.EDITED_TOKEN]
        if repair and repair.kind == at.SUPPLIES:
            return Edit("insert", position, self.engine.net.repairs.prototypes[repair.operand].word)
        if repair and repair.kind in (at.SKIPS, at.SWAPS) and step[at.EDITS_WORD]:
            return Edit("delete" if repair.kind == at.SKIPS else "swap", position)
        return None

    def _problem(
        self, tokens: Sequence[str], token: int, step: list[int], edit: Edit | None
    ) -> Problem:
        rule, complaint = None, "no rule in play can act here"
        if step[at.NEAREST] != at.NONE:
            rule = self.grammar.templates[step[at.NEAREST]].rule.name
            complaint = self._complaints.about(step, tokens, token)
        if token == step[at.UNKNOWN_TOKEN]:
            complaint, edit = f"{UNKNOWN_WORD}; {complaint}", None
        advice = f"; {edit.advice(tokens)}" if edit else ""
        kind = kinds.UNKNOWN_WORD if token == step[at.UNKNOWN_TOKEN] else kinds.NO_RULE
        return Problem(token, rule, f'"{tokens[token]}": {complaint}{advice}', kind=kind)

    def _named(
        self, problem: Problem, tokens: Sequence[str], step: list[int], edit: Edit
    ) -> Problem:
        """With its kind and replacement, if the edit that the rules accept leaves little doubt."""
        if edit.removes_repeat(tokens):
            return attrs.evolve(problem, kind=DOUBLED, replacement="")
        if edit.kind == "replace" and at.NONE not in (step[at.NEAREST], step[at.FAILED_WANT]):
            failed = self.grammar.want(step[at.NEAREST], step[at.FAILED_WANT])
            if isinstance(failed, Agreement):
                return attrs.evolve(problem, kind=AGREEMENT, replacement=edit.word)
        return problem

    def _loop(self, tokens: Sequence[str], token: int, step: int) -> Problem:
        rule = None if self.engine.repair_of(step) else self.engine.step_name(step)
        culprit = f"rule {rule}" if rule else "a repair"
        message = f'"{tokens[token]}": {culprit} loops: the parse ran out of steps'
        return Problem(token, rule, message, kind=kinds.LIMIT)

    def other_near_rules(self, sentence: Sentence, near_misses: at.Array) -> list[str]:
        """Where the rules are stuck, what those after the nearest want."""
        if len(sentence.tokens) > _LONGEST_WITH_OTHERS:
            return []
        others = [row for row in near_misses[1:].tolist() if row[at.NEAREST] != at.NONE]
        return [self._complaints.about(row, sentence.tokens, None) for row in others]
