"""What the rules and the fallback model make of a batch. Each runs only when it is asked."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from cdpc.machine.engine import Engine, Run
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import Engine as ModelEngine
from cdpc.treebank.engine import Parse


class Analyses:
    """The results of a batch share one. The scorer's checker parses its own mended copies."""

    def __init__(self, sentences: Sequence[Sentence], rules: Engine, model: ModelEngine) -> None:
        self.sentences, self._rules, self._model = sentences, rules, model

    @cached_property
    def by_rules(self) -> Run:
        return self._rules.run(self.sentences, "rules")

    @cached_property
    def by_model(self) -> list[Parse]:
        return list(self._model.run(self.sentences))
