"""The parser for a net that was trained on a treebank."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.machine.treebank.engine import Engine, Parse
from cdpc.machine.treebank.model import Model, read_model
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


def load_model(path: Path) -> TreebankParser:
    return TreebankParser(read_model(path))


class TreebankParser(Parser):
    def __init__(self, model: Model) -> None:
        self.notice = model.notice
        """The model's credits and licence."""
        self._engine, self._tags = Engine(model), frozenset(model.labels.tags)

    @property
    def tags(self) -> Collection[str]:
        return self._tags

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        return list(map(TreebankResult, sentences, self._engine.run(sentences)))


class TreebankResult(Result):
    def __init__(self, sentence: Sentence, parse: Parse) -> None:
        self.sentence, self._certainties = sentence, parse.certainties
        self.tree = Tree.from_printed(parse.brackets) if parse.brackets else None

    @property
    def strength(self) -> float | None:
        """The mean of `word_strengths`."""
        return None if self.tree is None else round(float(self._certainties.mean()), 4)

    @property
    def word_strengths(self) -> list[float] | None:
        """The probability that the net gave to the moves it made at each token."""
        return None if self.tree is None else list(self._certainties.round(4).tolist())
