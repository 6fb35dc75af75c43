"""Putting the steps at which no rule matched into words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from cdpc.api.complaints import Complaints, quoted
from cdpc.api.result import Problem
from cdpc.machine.engine import Engine
from cdpc.machine.kernel import layout as at
from cdpc.machine.stepper import Stepper
from cdpc.text.sentence import Sentence

MOST_OTHER_RULES = 2
_LONGEST_REPLAYED = 200


class Diagnosis:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.grammar = engine, engine.grammar

    @cached_property
    def _complaints(self) -> Complaints:
        return Complaints(self.grammar)

    def problems(
        self, tokens: Sequence[str], steps: at.Array, outcome: Sequence[int]
    ) -> list[Problem]:
        """One for each logged step at which no rule matched. They never go back in the sentence."""
        problems, token = [], 0
        for step in steps[steps[:, at.MATCHED] == at.NONE].tolist():
            token = max(token, step[at.TOKEN])
            problems.append(self._problem(tokens, token, step))
        if outcome[at.STATUS] == at.LOOPED:
            token = min(max(token, outcome[at.WORDS_TAKEN]), len(tokens) - 1)
            problems.append(self._loop(tokens, token, outcome[at.LOOPING_TEMPLATE]))
        return problems

    def _problem(self, tokens: Sequence[str], token: int, step: list[int]) -> Problem:
        rule, complaint = None, "no rule in play can act here"
        if step[at.NEAREST] != at.NONE:
            rule = self.grammar.templates[step[at.NEAREST]].rule.name
            complaint = self._complaints.about(step, tokens, token)
        remedy = self._remedy(tokens, token, step)
        return Problem(token, rule, f'"{tokens[token]}": {complaint}{remedy}')

    def _remedy(self, tokens: Sequence[str], token: int, step: list[int]) -> str:
        """What the repair took to be wrong, where the failed test does not say it."""
        repair, edited = self.engine.repair_of(step[at.STEP]), step[at.EDITED_TOKEN]
        if repair is None:
            return ""
        if repair.kind == at.SUPPLIES:
            place = f'before "{tokens[edited]}"' if edited < len(tokens) else "at the end"
            word = self.engine.net.repairs.models[repair.operand].word
            return f'; a word like "{word}" may be missing {place}'
        if repair.kind == at.SWAPS:
            return f"; {quoted(tokens, edited, edited + 1)} may be in the wrong order"
        if repair.kind != at.SKIPS or edited >= len(tokens) or not step[at.EDITS_WORD]:
            return ""
        near = [word.lower() for word in tokens[max(edited - 1, 0) : edited + 2]]
        fault = "is repeated" if near.count(tokens[edited].lower()) > 1 else "is passed over"
        return f"; {quoted(tokens, edited, edited)} {fault}"

    def _loop(self, tokens: Sequence[str], token: int, step: int) -> Problem:
        rule = None if self.engine.repair_of(step) else self.engine.step_name(step)
        culprit = f"rule {rule}" if rule else "a repair"
        message = f'"{tokens[token]}": {culprit} loops: the parse ran out of steps'
        return Problem(token, rule, message)

    def other_near_rules(self, sentence: Sentence) -> list[str]:
        """Where the rules stop, what those after the nearest one want."""
        if len(sentence.tokens) > _LONGEST_REPLAYED:
            return []
        stepper = Stepper(self.engine, sentence)
        while not (stepper.is_over or stepper.is_over_budget):
            if (step := stepper.decide("rules")) is None:
                others = stepper.near_misses()[1 : 1 + MOST_OTHER_RULES]
                return [self._complaints.about(row, sentence.tokens, None) for row in others]
            stepper.take(step)
        return []
