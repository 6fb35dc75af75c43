"""The parser for a grammar with a fallback model, which tells a fault from a gap in the rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count, repeat
from pathlib import Path

import attrs

from cdpc.api.corrected import Corrected
from cdpc.api.deterministic import DeterministicParser
from cdpc.api.result import MODEL, REPAIR, RULES, Problem, Result, Step
from cdpc.api.treebank import TreebankParser, TreebankResult
from cdpc.checker.analyses import Analyses
from cdpc.checker.faults import Checker
from cdpc.checker.model import SCORER_FILE, FaultModel, read_fault_model
from cdpc.checker.rule_faults import RuleChecker
from cdpc.errors import InputError
from cdpc.language.locations import BUNDLED_MODELS
from cdpc.machine.net import Net
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence
from cdpc.treebank.model import Model, read_model
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.roles import DEFAULT_METHOD, heads
from cdpc.trees.tree import Tree

_MOST_REPAIRS_A_FAULT = 2
"""With more, the net was mending gaps in the grammar too, and the model's tree is better."""


def read_fallback(reference: str, grammar: Path) -> tuple[Model, FaultModel | None]:
    """The model that the grammar at this path names, and the fault scorer beside it, if any."""
    path = BUNDLED_MODELS.get(reference) or grammar.parent / reference
    if not os.path.isfile(path):
        remedy = "train it with `cdpc learn net`, or give --no-fallback"
        raise InputError(grammar, None, f"there is no fallback model {str(path)!r}; {remedy}")
    scorer = path.with_name(SCORER_FILE)
    return read_model(path), read_fault_model(scorer) if os.path.isfile(scorer) else None


class FallbackParser(DeterministicParser):
    def __init__(
        self, grammar: CompiledGrammar, net: Net, model: Model, scorer: FaultModel | None = None
    ) -> None:
        """The net must have passed its proof."""
        super().__init__(grammar, "net", net, is_proved=True)
        self._model, self._scorer = model, scorer

    @cached_property
    def model(self) -> TreebankParser:
        return TreebankParser(self._model)

    @cached_property
    def checker(self) -> Checker | RuleChecker:
        if self._scorer is None:
            return RuleChecker(self.engine)
        return Checker(self.engine, self.model.engine, self._scorer)

    @property
    def has_dependencies(self) -> bool:
        return bool(self._model.labels.relations)

    @property
    def has_fallback(self) -> bool:
        return True

    def with_listed_lemmas(self, result: Result) -> Dependencies | None:
        """A model's dependencies, where the lexicon mends a lemma that the model made up."""
        if (found := result.dependencies) is None or found.lemmas is None:
            return found
        entries, lemmas = self.grammar.lexicon.entries, list(found.lemmas)
        for position, (word, lemma) in enumerate(zip(result.tokens, lemmas, strict=True)):
            if lemma != word and lemma not in entries and word.lower() in entries:
                reading = self.grammar.lexicon.bare.get((result.tags or [])[position])
                listed = self.grammar.paradigms.lemmas(word, reading[0]) if reading else ()
                lemmas[position] = next((each for each in listed if each != word.lower()), lemma)
        return found._replace(lemmas=lemmas)

    def by_net(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        """The results that there would be without the fallback."""
        return super()._results(sentences)

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        sentences = self.listed_words.join_all(sentences)
        return map(FallbackResult, sentences, repeat(_Batch(self, sentences)), count())


class _Batch:
    """Each field is worked out for all the sentences that need it, when the first is read."""

    def __init__(self, parser: FallbackParser, sentences: Sequence[Sentence]) -> None:
        self.parser, self.sentences = parser, sentences
        self.analyses = Analyses(sentences, parser.engine, parser.model.engine)

    @cached_property
    def problems(self) -> list[list[Problem]]:
        return self.parser.checker.problems(self.analyses)

    @cached_property
    def rule_trees(self) -> list[Tree | None]:
        return list(self.analyses.by_rules.trees.each())

    @cached_property
    def by_model(self) -> list[Result]:
        parses, method = self.analyses.by_model, self.parser.model.role_method
        return list(map(TreebankResult, self.sentences, parses, repeat(method)))

    @cached_property
    def faulty(self) -> list[int]:
        """The sentences that the rules reject for a fault."""
        accepts = self.analyses.by_rules.accepts
        return [n for n, found in enumerate(self.problems) if found and not accepts(n)]

    @cached_property
    def repaired_trees(self) -> dict[int, Tree]:
        """The corrected sentences' trees and, where no correction is sure, the net's."""
        sure = [n for n in self.faulty if any(p.replacement is not None for p in self.problems[n])]
        return self._corrected_trees(sure) | self._net_trees(sorted({*self.faulty} - {*sure}))

    def _corrected_trees(self, numbers: list[int]) -> dict[int, Tree]:
        parser, trees = self.parser, {}
        corrected = [
            Corrected(self.sentences[n], self.problems[n], parser.grammar) for n in numbers
        ]
        again = Analyses([each.sentence for each in corrected], parser.engine, parser.model.engine)
        for position, number in enumerate(numbers):
            if tree := again.by_rules.trees.listed[position] or again.by_model[position][0]:
                trees[number] = corrected[position].restored(tree, self.by_model[number].tags or ())
        return trees

    def _net_trees(self, numbers: list[int]) -> dict[int, Tree]:
        if not numbers:
            return {}
        run = self.parser.engine.run([self.sentences[n] for n in numbers], "net")
        first_repair, trees = len(self.parser.grammar.tables.templates), {}
        for position, (number, tree) in enumerate(zip(numbers, run.trees.each(), strict=True)):
            repairs = (run.steps(position)[:, at.STEP] >= first_repair).sum()
            if tree and repairs <= _MOST_REPAIRS_A_FAULT * len(self.problems[number]):
                trees[number] = tree
        return trees

    def tree(self, number: int) -> tuple[str | None, Tree | None]:
        """A sentence's tree, after its source."""
        if not self.sentences[number].tokens:
            return None, None
        if tree := self.rule_trees[number]:
            return RULES, tree
        if tree := self.repaired_trees.get(number):
            return REPAIR, tree
        return MODEL, self.by_model[number].tree

    @cached_property
    def by_net(self) -> dict[int, Result]:
        """For the sentences whose tree is not the model's."""
        numbers = [n for n in range(len(self.sentences)) if self.tree(n)[0] != MODEL]
        results = self.parser.by_net([self.sentences[n] for n in numbers])
        return dict(zip(numbers, results, strict=True))

    @cached_property
    def all_by_net(self) -> list[Result]:
        return list(self.parser.by_net(self.sentences))

    @cached_property
    def dependencies(self) -> list[Dependencies | None]:
        """The model's. Where it missed the tree's main verb, it parses again with the tree's tags.

        Giving it the tags of every tree would cost accuracy, since its own are more often right.
        """
        results = dict(enumerate(self.by_model))
        pinned = {
            number: attrs.evolve(self.sentences[number], pins=tags)
            for number in results
            if (tags := self._tags_to_pin(number))
        }
        again = self.parser.model.parse_batch(list(pinned.values()))
        results.update(zip(pinned, again, strict=True))
        return list(map(self.parser.with_listed_lemmas, results.values()))

    def _tags_to_pin(self, number: int) -> list[str] | None:
        source, tree = self.tree(number)
        if tree is None or source == MODEL:
            return None
        tags, guessed = tree.tags(), self.by_model[number].tags or []
        is_missed = tags != guessed and any(tags[n] != guessed[n] for n in heads(tree).verbs)
        return tags if is_missed else None


class FallbackResult(Result):
    def __init__(self, sentence: Sentence, batch: _Batch, number: int) -> None:
        self.sentence, self._batch, self._number = sentence, batch, number

    @cached_property
    def role_method(self) -> str:  # type: ignore[override]
        return DEFAULT_METHOD if self.source == RULES else self._batch.parser.model.role_method

    @cached_property
    def tree(self) -> Tree | None:  # type: ignore[override]
        return self._batch.tree(self._number)[1]

    @property
    def source(self) -> str | None:
        return self._batch.tree(self._number)[0]

    @property
    def grammatical(self) -> bool | None:
        if self.problems or not self.sentence.tokens:
            return False
        return self._batch.analyses.by_rules.accepts(self._number) or None

    @property
    def problems(self) -> list[Problem]:
        return self._batch.problems[self._number]

    @property
    def dependencies(self) -> Dependencies | None:
        if not self._batch.parser.has_dependencies:
            return None
        return self._batch.dependencies[self._number]

    @property
    def _builder(self) -> Result:
        """The result of the net or the model, whichever the tree is owed to."""
        batch = self._batch
        return batch.by_model[self._number] if self.source == MODEL else batch.by_net[self._number]

    @property
    def strength(self) -> float | None:
        return self._builder.strength

    @property
    def word_strengths(self) -> list[float] | None:
        return self._builder.word_strengths

    @property
    def steps(self) -> list[Step] | None:
        return self._batch.all_by_net[self._number].steps
