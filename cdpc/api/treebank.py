"""The parser for a net that was trained on a treebank."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import repeat
from pathlib import Path

from cdpc.api.parser import Parser
from cdpc.api.result import MODEL, Result
from cdpc.api.roles import DEPENDENCIES, LEARNED
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import Engine, Parse
from cdpc.treebank.model import Model, read_model
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.roles import DEFAULT_METHOD
from cdpc.trees.tree import Tree

_PENN_NAMES = frozenset({"S", "VP", "SBAR", "VBZ", "PRP"})
"""The bundled role model was learned on Penn labels, and suits a net that has these."""


def load_model(path: Path) -> TreebankParser:
    return TreebankParser(read_model(path))


class TreebankParser(Parser):
    def __init__(self, model: Model) -> None:
        self.notice = model.notice
        """The model's credits and licence."""
        self.engine, self._tags = Engine(model), frozenset(model.labels.tags)
        is_penn = _PENN_NAMES.issubset([*model.labels.phrases, *model.labels.tags])
        from_tree = LEARNED if is_penn else DEFAULT_METHOD
        self.role_method = DEPENDENCIES if self.has_dependencies else from_tree

    @property
    def has_dependencies(self) -> bool:
        return bool(self.engine.labels.relations)

    @property
    def tags(self) -> Collection[str]:
        return self._tags

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        return list(self._results(sentences))

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        parses = self.engine.run(sentences)
        return map(TreebankResult, sentences, parses, repeat(self.role_method))


class TreebankResult(Result):
    def __init__(self, sentence: Sentence, parse: Parse, role_method: str) -> None:
        self.sentence, self.role_method = sentence, role_method
        self._batch, self._number = parse

    @property
    def tree(self) -> Tree | None:  # type: ignore[override]
        return self._batch.tree(self._number)

    @property
    def tags(self) -> list[str] | None:
        return self._batch.tags(self._number) or None

    @property
    def source(self) -> str | None:
        return MODEL if self.sentence.tokens else None

    @property
    def dependencies(self) -> Dependencies | None:
        return self._batch.dependencies(self._number)

    @property
    def strength(self) -> float | None:
        """The mean of `word_strengths`."""
        values = self._batch.certainties(self._number).tolist()
        return round(sum(values) / len(values), 4) if values else None

    @property
    def word_strengths(self) -> list[float] | None:
        """The probability that the net gave to the moves it made at each token."""
        return self._batch.certainties(self._number).round(4).tolist() or None
