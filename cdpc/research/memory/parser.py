"""The parser whose net has a learned memory in place of the window on the stack."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.research.memory.model_file import Model, read_model
from cdpc.research.traces.parser import TraceResult
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence


def load_model(path: Path) -> Parser:
    return MemoryParser(read_model(path))


class MemoryParser(Parser):
    def __init__(self, model: Model) -> None:
        from cdpc.research.memory.nets import net_of

        self._rules, self._net = DeterministicParser(model.grammar, "rules"), net_of(model)

    @property
    def tags(self) -> Collection[str]:
        return self._rules.tags

    @property
    def listed_words(self) -> ListedWords:
        return self._rules.listed_words

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        sentences = self.listed_words.join_all(sentences)
        pairs = zip(self._net.run(sentences), self._rules.parse_batch(sentences), strict=True)
        return [TraceResult(outcome, by_rules, self._net.step_name) for outcome, by_rules in pairs]
