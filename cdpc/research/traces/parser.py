"""The parser whose decider is a net that was trained on a grammar's traces."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result, Step
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.traces.model_file import read_model
from cdpc.research.traces.network import Network
from cdpc.research.traces.running import Outcome, Runner
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


def load_model(path: Path) -> Parser:
    return TraceParser(*read_model(path))


class TraceParser(Parser):
    def __init__(self, grammar: CompiledGrammar, network: Network) -> None:
        self._rules = DeterministicParser(grammar, "rules")
        self._runner = Runner(Engine(grammar), network)

    @property
    def tags(self) -> Collection[str]:
        return self._rules.tags

    @property
    def listed_words(self) -> ListedWords:
        return self._rules.listed_words

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        sentences = self.listed_words.join_all(sentences)
        pairs = zip(self._runner.run(sentences), self._rules.parse_batch(sentences), strict=True)
        name = self._runner.engine.step_name
        return [TraceResult(outcome, by_rules, name) for outcome, by_rules in pairs]


class TraceResult(Result):
    """The tree, steps and strengths are the net's; the verdict and problems are the rules' own."""

    def __init__(self, outcome: Outcome, by_rules: Result, step_name: Callable[[int], str]) -> None:
        tree = Tree.from_printed(outcome.brackets) if outcome.brackets else None
        super().__init__(by_rules.sentence, tree)
        self._choices, self._by_rules, self._step_name = outcome.choices, by_rules, step_name

    @property
    def grammatical(self) -> bool | None:
        return self._by_rules.grammatical

    @property
    def problems(self) -> Sequence[Problem] | None:
        return self._by_rules.problems

    @property
    def steps(self) -> list[Step]:
        name = self._step_name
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

    @property
    def strength(self) -> float | None:
        distances = [choice.distance for choice in self._choices]
        return round(len(distances) / sum(distances), 4) if distances else None

    @property
    def word_strengths(self) -> list[float] | None:
        if not self._choices:
            return None
        tokens, count = [choice.token for choice in self._choices], len(self.sentence.tokens)
        steps = np.bincount(tokens, None, count)
        totals = np.bincount(tokens, [choice.distance for choice in self._choices], count)
        # A word that was attached together with an earlier one shares its strength.
        own = np.maximum.accumulate(np.where(steps > 0, np.arange(count), min(tokens)))
        return list(np.round(steps[own] / totals[own], 4).tolist())
