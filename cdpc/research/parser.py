"""The parser and result of every unproved net."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from cdpc.api.deterministic import DeterministicParser, DeterministicResult
from cdpc.api.result import MODEL, Result, Step
from cdpc.machine.strengths import Strengths
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.running import Outcome
from cdpc.text.sentence import Sentence

StepName = Callable[[int], str]


class UnprovedParser(DeterministicParser):
    def __init__(self, grammar: CompiledGrammar) -> None:
        super().__init__(grammar, "rules")
        self.step_name: StepName | None = self.engine.step_name
        """None if results list no steps."""

    @abstractmethod
    def run(self, sentences: Sequence[Sentence]) -> list[Outcome]:
        """The net's parse of each sentence. None of them is empty."""

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        results = list(super()._results(sentences))
        found = iter(self.run([result.sentence for result in results if result.tokens]))
        outcomes = [next(found) if result.tokens else Outcome(None, []) for result in results]
        choices = [choice for outcome in outcomes for choice in outcome.choices]
        strengths = Strengths(
            np.cumsum([0, *(len(result.tokens) for result in results)]),
            np.array([len(outcome.choices) for outcome in outcomes], np.int64),
            np.array([choice.token for choice in choices], np.int64),
            np.array([choice.distance for choice in choices]),
        )
        for result, outcome in zip(results, outcomes, strict=True):
            assert isinstance(result, DeterministicResult)
            yield UnprovedResult(outcome, result, strengths, self.step_name)


class UnprovedResult(DeterministicResult):
    """The tree, steps and strengths are the net's; the verdict and problems are the rules' own."""

    def __init__(
        self,
        outcome: Outcome,
        by_rules: DeterministicResult,
        strengths: Strengths,
        step_name: StepName | None,
    ) -> None:
        super().__init__(by_rules.sentence, outcome.tree, by_rules._batch, by_rules._number)
        self._choices, self._of_net, self._step_name = outcome.choices, strengths, step_name

    @property
    def _strengths(self) -> Strengths:
        return self._of_net

    @property
    def source(self) -> str | None:
        return MODEL if self.tree else None

    @property
    def steps(self) -> list[Step] | None:
        if (name := self._step_name) is None:
            return None
        return [
            Step(
                token=choice.token,
                winner=name(choice.step),
                runner_up=None if choice.runner_up is None else name(choice.runner_up),
                margin=round(choice.margin, 4),
                strength=round(1 / choice.distance, 4),
            )
            for choice in self._choices
        ]
