"""Telling a sentence's faults from the gaps in a grammar that has a fallback."""

from __future__ import annotations

import attrs

from cdpc.checker.analyses import Analyses
from cdpc.checker.diagnosis import AGREEMENT, DOUBLED_WORD, LONGEST_CORRECTED, Diagnosis
from cdpc.checker.problem import Problem
from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import Engine as ModelEngine

_MESSAGES = {
    AGREEMENT: '"{word}" does not agree with the words around it; try "{replacement}"',
    DOUBLED_WORD: '"{word}" is repeated',
}
KINDS = tuple(_MESSAGES)
"""Every kind of fault that is reported."""


class Checker:
    def __init__(self, rules: Engine, model: ModelEngine) -> None:
        self._rules, self._diagnosis = rules, Diagnosis(rules)

    def problems(self, batch: Analyses) -> list[list[Problem]]:
        """Each sentence's faults, in order and without overlap."""
        return [
            [] if batch.by_rules.accepts(number) else self._sure_problems(sentence)
            for number, sentence in enumerate(batch.sentences)
        ]

    def _sure_problems(self, sentence: Sentence) -> list[Problem]:
        if not 0 < len(sentence.tokens) <= LONGEST_CORRECTED:
            return []
        run = self._rules.run([sentence], "net", logged=True)
        found = self._diagnosis.problems(sentence, run.steps(0), run.outcomes[0].tolist())
        return [_worded(problem, sentence) for problem in found if problem.kind in KINDS]


def _worded(problem: Problem, sentence: Sentence) -> Problem:
    words = {"word": sentence.tokens[problem.token], "replacement": problem.replacement}
    return attrs.evolve(problem, message=_MESSAGES[problem.kind].format(**words))
