"""The parser for a grammar with a fallback model, which tells a fault from a gap in the rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import ne
from pathlib import Path
from typing import TypeVar

import attrs

from cdpc.api.corrected import Corrected
from cdpc.api.deterministic import DeterministicParser
from cdpc.api.result import MODEL, REPAIR, RULES, Problem, Result, Step
from cdpc.api.treebank import TreebankParser
from cdpc.checker.faults import Checker
from cdpc.checker.model import SCORER_FILE, FaultModel, read_fault_model
from cdpc.checker.rule_faults import RuleChecker
from cdpc.errors import InputError
from cdpc.language.locations import BUNDLED_MODELS
from cdpc.machine.engine import Run
from cdpc.machine.net import Net
from cdpc.machine.strengths import Strengths
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence
from cdpc.treebank.model import Model, read_model
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.roles import DEFAULT_METHOD, Roles, heads
from cdpc.trees.tree import Tree

T = TypeVar("T")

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
        return Checker(self.engine, self.model_trees, self._scorer)

    def model_trees(self, sentences: Sequence[Sentence]) -> list[Tree | None]:
        return [result.tree for result in self.model.parse_batch(sentences)]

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
        words = result.sentence.tokens
        for position in compress(count(), map(ne, words, found.lemmas)):
            word, lemma = words[position], lemmas[position]
            if lemma not in entries and word.lower() in entries:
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
        self._problems: dict[int, list[Problem]] = {}
        self._heads: dict[int, Roles] = {}

    def _each(self, work: Callable[[list[Sentence]], Iterable[T]], ns: list[int]) -> dict[int, T]:
        """What the work gives for the sentences that have these numbers."""
        return dict(zip(ns, work([self.sentences[n] for n in ns]), strict=True)) if ns else {}

    @cached_property
    def by_rules(self) -> Run:
        return self.parser.engine.run(self.sentences, "rules")

    @cached_property
    def rule_trees(self) -> list[Tree | None]:
        return list(self.by_rules.trees.each())

    @cached_property
    def rule_strengths(self) -> Strengths:
        return Strengths.of_run(self.parser.engine.explain_as_net(self.by_rules))

    @cached_property
    def rejected(self) -> list[int]:
        """Only these need the checker and the model to get a tree."""
        return [number for number, tree in enumerate(self.rule_trees) if tree is None]

    def problems(self, number: int) -> list[Problem]:
        if number not in self._problems:
            self._check(range(len(self.sentences)))
        return self._problems[number]

    def _check(self, numbers: Iterable[int]) -> None:
        unchecked = [number for number in numbers if number not in self._problems]
        self._problems |= self._each(self.parser.checker.problems, unchecked)

    @cached_property
    def by_model(self) -> dict[int, Result]:
        """For the sentences that the rules reject."""
        return self._each(self.parser.model.parse_batch, self.rejected)

    @cached_property
    def repaired_trees(self) -> dict[int, Tree]:
        """The corrected sentences' trees and, where no correction is sure, the net's."""
        self._check(self.rejected)
        faulty = [number for number in self.rejected if self.problems(number)]
        sure = [n for n in faulty if any(p.replacement is not None for p in self.problems(n))]
        return self._corrected_trees(sure) | self._net_trees(sorted({*faulty} - {*sure}))

    def _corrected_trees(self, numbers: list[int]) -> dict[int, Tree]:
        if not numbers:
            return {}
        grammar, trees = self.parser.grammar, {}
        corrected = [Corrected(self.sentences[n], self.problems(n), grammar) for n in numbers]
        again = _Batch(self.parser, [each.sentence for each in corrected])
        for position, number in enumerate(numbers):
            if tree := again.rule_trees[position] or again.by_model[position].tree:
                trees[number] = corrected[position].restored(tree, self.by_model[number].tags or ())
        return trees

    def _net_trees(self, numbers: list[int]) -> dict[int, Tree]:
        if not numbers:
            return {}
        run = self.parser.engine.run([self.sentences[n] for n in numbers], "net")
        first_repair, trees = len(self.parser.grammar.tables.templates), {}
        for position, (number, tree) in enumerate(zip(numbers, run.trees.each(), strict=True)):
            repairs = (run.steps(position)[:, at.STEP] >= first_repair).sum()
            if tree and repairs <= _MOST_REPAIRS_A_FAULT * len(self.problems(number)):
                trees[number] = tree
        return trees

    def source(self, number: int) -> str | None:
        if self.rule_trees[number]:
            return RULES
        if not self.sentences[number].tokens:
            return None
        return REPAIR if number in self.repaired_trees else MODEL

    def tree(self, number: int) -> Tree | None:
        own = self.rule_trees[number] or self.repaired_trees.get(number)
        return own or self.by_model[number].tree

    def heads(self, number: int, tree: Tree) -> Roles:
        """The roles by head rules, which the dependencies need too."""
        if number not in self._heads:
            self._heads[number] = heads(tree)
        return self._heads[number]

    @cached_property
    def by_net(self) -> dict[int, Result]:
        """For the sentences that were repaired."""
        return self._each(self.parser.by_net, list(self.repaired_trees))

    @cached_property
    def all_by_net(self) -> list[Result]:
        return list(self.parser.by_net(self.sentences))

    @cached_property
    def dependencies(self) -> dict[int, Dependencies | None]:
        """The model's. Where it missed the tree's main verb, it parses again with the tree's tags.

        Giving it the tags of every tree would cost accuracy, since its own are more often right.
        """
        parse = self.parser.model.parse_batch
        accepted = [number for number, tree in enumerate(self.rule_trees) if tree]
        results = self.by_model | self._each(parse, accepted)
        pinned = {
            number: attrs.evolve(self.sentences[number], pins=tags)
            for number, result in results.items()
            if (tags := self._tags_to_pin(number, result.tags or []))
        }
        results.update(zip(pinned, parse(list(pinned.values())), strict=True))
        return {number: self.parser.with_listed_lemmas(each) for number, each in results.items()}

    def _tags_to_pin(self, number: int, guessed: list[str]) -> list[str] | None:
        tree = self.tree(number)
        if tree is None or self.source(number) == MODEL or (tags := tree.tags()) == guessed:
            return None
        return tags if any(tags[n] != guessed[n] for n in self.heads(number, tree).verbs) else None


class FallbackResult(Result):
    def __init__(self, sentence: Sentence, batch: _Batch, number: int) -> None:
        self.sentence, self._batch, self._number = sentence, batch, number

    @cached_property
    def role_method(self) -> str:  # type: ignore[override]
        return DEFAULT_METHOD if self.source == RULES else self._batch.parser.model.role_method

    def _find_roles(self, method: str, tree: Tree) -> Roles:
        if method == DEFAULT_METHOD:
            return self._batch.heads(self._number, tree)
        return super()._find_roles(method, tree)

    @cached_property
    def tree(self) -> Tree | None:  # type: ignore[override]
        return self._batch.tree(self._number)

    @property
    def tags(self) -> list[str] | None:
        return self._builder.tags if self.source == MODEL else super().tags

    @property
    def source(self) -> str | None:
        return self._batch.source(self._number)

    @property
    def grammatical(self) -> bool | None:
        if self.problems or not self.sentence.tokens:
            return False
        return self.source == RULES or None

    @property
    def problems(self) -> list[Problem]:
        return self._batch.problems(self._number)

    @property
    def dependencies(self) -> Dependencies | None:
        if not self._batch.parser.has_dependencies:
            return None
        return self._batch.dependencies[self._number]

    @property
    def _builder(self) -> Result:
        """Beyond the rules, the result of the net or the model, whichever the tree is owed to."""
        batch = self._batch
        return batch.by_net[self._number] if self.source == REPAIR else batch.by_model[self._number]

    @property
    def strength(self) -> float | None:
        if self.source == RULES:
            return self._batch.rule_strengths.of_sentence(self._number)
        return self._builder.strength

    @property
    def word_strengths(self) -> list[float] | None:
        if self.source == RULES:
            return self._batch.rule_strengths.of_words(self._number)
        return self._builder.word_strengths

    @property
    def steps(self) -> list[Step] | None:
        return self._batch.all_by_net[self._number].steps
