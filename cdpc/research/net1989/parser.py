"""The parser whose decider is Kwasny and Faisal's original, unproved net."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cdpc.api.deterministic import DeterministicParser, DeterministicResult
from cdpc.api.result import Result
from cdpc.arrays import Array
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.net_file import find_network
from cdpc.research.net1989.network import Network, one_thread
from cdpc.research.net1989.running import Outcome, Runner
from cdpc.text.sentence import Sentence


def load_decider(path: Path, grammar: CompiledGrammar) -> Net1989Parser:
    return Net1989Parser(grammar, find_network(path, grammar))


class Net1989Parser(DeterministicParser):
    def __init__(self, grammar: CompiledGrammar, network: Network) -> None:
        super().__init__(grammar, "rules")
        self.runner = Runner(self.engine, Coding(grammar), network)

    def _results(self, sentences: Sequence[Sentence]) -> list[Result]:
        with one_thread():
            return list(map(self._with_net, super()._results(sentences)))

    def _with_net(self, by_rules: Result) -> Result:
        assert isinstance(by_rules, DeterministicResult)
        if not by_rules.sentence.tokens:
            return by_rules
        return Net1989Result(self.runner.run(by_rules.sentence), by_rules)


class Net1989Result(DeterministicResult):
    """The tree and strengths are the net's; the verdict and problems are the rules' own."""

    def __init__(self, outcome: Outcome, by_rules: DeterministicResult) -> None:
        super().__init__(by_rules.sentence, outcome.brackets, by_rules._batch, by_rules._number)
        self._outcome = outcome

    def _distances(self) -> tuple[Array, Array]:
        return np.array(self._outcome.tokens), np.array(self._outcome.distances)
