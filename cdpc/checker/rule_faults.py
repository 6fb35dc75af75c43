"""The few faults that the rules alone are sure of, for a fallback model that has no scorer."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from cdpc.checker.diagnosis import LONGEST_CORRECTED, Diagnosis
from cdpc.checker.kinds import KINDS, message
from cdpc.checker.problem import Problem
from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence


class RuleChecker:
    def __init__(self, rules: Engine) -> None:
        self._rules, self._diagnosis = rules, Diagnosis(rules)

    def problems(self, sentences: Sequence[Sentence]) -> list[list[Problem]]:
        """Each sentence's faults, in order and without overlap."""
        run = self._rules.run(sentences, "rules")
        return [
            [] if run.accepts(number) else self._sure_problems(sentence)
            for number, sentence in enumerate(sentences)
        ]

    def _sure_problems(self, sentence: Sentence) -> list[Problem]:
        if not 0 < len(sentence.tokens) <= LONGEST_CORRECTED:
            return []
        run = self._rules.run([sentence], "net", logged=True)
        found = self._diagnosis.problems(sentence, run.steps(0), run.outcomes[0].tolist())
        return [_worded(problem, sentence) for problem in found if problem.kind in KINDS]


def _worded(problem: Problem, sentence: Sentence) -> Problem:
    options = [problem.replacement] if problem.replacement else []
    found = sentence.tokens[problem.token]
    return attrs.evolve(problem, message=message(problem.kind, found, None, options))
