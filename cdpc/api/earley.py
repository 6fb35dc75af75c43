"""The Earley parser, for context-free grammars with or without probabilities."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from cdpc.api.parser import Parser
from cdpc.api.result import RULES, Result
from cdpc.checker.problem import LIMIT, NO_RULE, UNKNOWN_WORD, Problem
from cdpc.earley.chart import Chart, ChartTooLarge
from cdpc.earley.counting import count_parses
from cdpc.earley.defaults import DEFAULT_MAX_LENGTH, DEFAULT_MAX_MEMORY
from cdpc.earley.dotted import DottedRule
from cdpc.earley.engine import Engine, Parse
from cdpc.earley.forest import Forest
from cdpc.earley.grammar import Grammar, Word
from cdpc.earley.prefixes import prefix_weights
from cdpc.earley.ranking import ranked_rules
from cdpc.earley.reading import read_grammar
from cdpc.earley.semirings import ABSENT, Semiring
from cdpc.earley.trie import NO_WORD
from cdpc.earley.weights import Weights
from cdpc.errors import CdpcError
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


class EarleyParser(Parser):
    """Refuses a sentence of over `max_length` tokens, or whose chart passes `max_memory` MB."""

    def __init__(
        self,
        grammar: Grammar,
        *,
        max_length: int = DEFAULT_MAX_LENGTH,
        max_memory: int = DEFAULT_MAX_MEMORY,
    ) -> None:
        for name, limit in ("max_length", max_length), ("max_memory", max_memory):
            if not isinstance(limit, int) or limit < 1:
                raise CdpcError(f"{name} must be a whole number, at least 1, not {limit!r}")
        self.grammar = grammar
        self.max_length = max_length
        self.max_memory = max_memory
        self._engine = Engine(grammar)

    @classmethod
    def from_file(cls, path: str | PathLike[str], **options: Any) -> EarleyParser:
        """The parser for a `.cfg`, `.pcfg` or `.gr` file."""
        return cls(read_grammar(Path(path)), **options)

    @cached_property
    def tags(self) -> Collection[str]:
        """The labels that can stand over just one word."""
        symbols = {rule.lhs for rule in self.grammar.rules if rule.word}
        return frozenset(filter(None, map(self.grammar.label, symbols)))

    @cached_property
    def listed_words(self) -> ListedWords:
        """A learned grammar takes any token, and lists words such as "it's" only by a slip."""
        rules = () if self.grammar.is_learned else self.grammar.rules
        return ListedWords(
            {item.text for rule in rules for item in rule.rhs if isinstance(item, Word)}
        )

    @cached_property
    def _pinning_engine(self) -> Engine:
        return Engine(self.grammar.with_pins())

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        return [self.analyse(sentence) for sentence in sentences]

    def analyse(self, sentence: Sentence) -> EarleyResult:
        sentence = self.listed_words.join(sentence)
        engine = self._pinning_engine if any(sentence.pins or ()) else self._engine
        return EarleyResult(sentence, engine, self.max_length, self.max_memory << 20)


class EarleyResult(Result):
    """Each field is worked out when it is first read. No chart is kept, so results stay small.

    For a refused sentence every field is None but `tokens` and `problems`.
    """

    def __init__(self, sentence: Sentence, engine: Engine, max_length: int, max_bytes: int) -> None:
        self.sentence = Sentence(list(sentence.tokens), sentence.pins, sentence.offsets)
        self._engine = engine
        self._max_bytes = max_bytes
        self._is_weighted = engine.trie.grammar.is_weighted
        self._has_parse: bool | None = None
        self._is_known_endless = False
        self._refusal: Problem | None = None
        if len(sentence.tokens) > max_length:
            message = (
                f"the sentence has {len(sentence.tokens):,} tokens and the limit is "
                f"{max_length:,}; raise it with --max-length"
            )
            self._refusal = Problem(max_length, None, message, kind=LIMIT)

    @cached_property
    def _words(self) -> list[int]:
        tokens, pins = self.sentence.tokens, self.sentence.pins
        return list(map(self._engine.word_number, tokens, pins or [None] * len(tokens)))

    def _chart(self, weights: Weights) -> Chart:
        """Raises `ChartTooLarge` for a refused sentence."""
        if self._refusal is not None:
            raise ChartTooLarge(self._refusal.message)
        try:
            chart = self._engine.filler.fill(weights, self._words, self._max_bytes)
        except ChartTooLarge as error:
            self._refusal = Problem(0, None, str(error), kind=LIMIT)
            raise
        self._has_parse = chart.total() != ABSENT
        return chart

    def _forest(self) -> Forest | None:
        with suppress(ChartTooLarge):
            if self._has_parse is not False:
                chart = self._chart(self._engine.best_weights)
                return Forest(chart) if self._has_parse else None
        return None

    @cached_property
    def _best(self) -> Parse | None:
        if (forest := self._forest()) is None:
            return None
        try:
            rules = forest.best_rules()
        except ChartTooLarge as error:
            self._refusal = Problem(0, None, str(error), kind=LIMIT)
            return None
        self._is_known_endless = self._engine.can_be_pumped(rules)
        return self._engine.parse_of(rules, self.sentence.tokens)

    @property
    def tree(self) -> Tree | None:  # type: ignore[override]
        """The best parse. Of equally good ones, one with the fewest nodes."""
        return None if self._best is None else self._best.tree

    @property
    def log2_probability(self) -> float | None:
        return None if self._best is None else self._best.log2_probability

    def ranked(self) -> Iterator[Parse]:
        """Every parse with its log probability, best first, lazily. There may be no end to them."""
        if (forest := self._forest()) is not None:
            for rules in ranked_rules(forest):
                yield self._engine.parse_of(rules, self.sentence.tokens)

    @property
    def grammatical(self) -> bool | None:
        """Whether the sentence has a parse."""
        if self._has_parse is None:
            _ = self._best
        return None if self._refusal else self._has_parse

    @cached_property
    def parses(self) -> int | None:
        if self._is_known_endless:
            return None
        if self._has_parse is False:
            return 0
        with suppress(ChartTooLarge):
            return count_parses(self._count_in)
        return None

    def _count_in(self, semiring: Semiring) -> float:
        return self._chart(self._engine.counting_weights(semiring)).total()

    @cached_property
    def log2_sentence_probability(self) -> float | None:
        """The log of the sum over all parses: -inf if there is none, inf if the sum diverges."""
        with suppress(ChartTooLarge):
            if self._is_weighted:
                return self._chart(self._engine.sum_weights).total()
        return None

    @cached_property
    def log2_prefix_probabilities(self) -> list[float] | None:
        """For each token, the log of the sum over all sentences that start with those up to it."""
        with suppress(ChartTooLarge):
            if self._is_weighted:
                chart = self._chart(self._engine.sum_weights)
                self.log2_sentence_probability = chart.total()
                return prefix_weights(chart, self._engine.completions)
        return None

    @property
    def surprisals(self) -> list[float | None] | None:
        """Each token's surprisal in bits: inf at the first impossible one, None if undefined."""
        if (prefixes := self.log2_prefix_probabilities) is None:
            return None
        steps = pairwise([self._engine.completions.language, *prefixes])
        return [max(0.0, old - new) if math.isfinite(old) else None for old, new in steps]

    @property
    def source(self) -> str | None:
        return RULES if self.tree else None

    @cached_property
    def problems(self) -> Sequence[Problem]:
        """Why there is no parse: the first impossible word, and each unknown one."""
        if self.grammatical:
            return []
        if self._refusal is not None:
            return [self._refusal]
        chart = self._chart(self._engine.best_weights)
        causes = {
            position: [self._describe_unknown(position)]
            for position, word in enumerate(self._words)
            if word == NO_WORD
        }
        if chart.reached == chart.length:
            causes[chart.reached] = ["the sentence ends too soon"]
        causes.setdefault(chart.reached, []).append(self._engine.explainer.expectation(chart))
        return [self._problem(token, "; ".join(causes[token])) for token in sorted(causes)]

    def _problem(self, token: int, message: str) -> Problem:
        if token == len(self._words):
            return Problem(token, None, message, end=token)
        kind = UNKNOWN_WORD if self._words[token] == NO_WORD else NO_RULE
        return Problem(token, None, message, kind=kind)

    def _describe_unknown(self, position: int) -> str:
        token, pins = self.sentence.tokens[position], self.sentence.pins
        if pins and self._engine.word_number(token) != NO_WORD:
            return f'the grammar does not have "{token}" as {pins[position]}'
        return f'unknown word "{token}"'

    def columns(self) -> Iterator[list[DottedRule]]:
        """The chart's columns of dotted rules, up to the first impossible word."""
        with suppress(ChartTooLarge):
            chart = self._chart(self._engine.best_weights)
            for column in range(chart.reached + 1):
                yield self._engine.explainer.column(chart, column)

    def details(self) -> str | None:
        return "infinitely many parses" if self.grammatical and self.parses is None else None

    def probabilities_as_json(self, *, prefixes: bool = True) -> dict[str, Any]:
        """The sums, for JSON, which has no infinity: `diverges` tells the two nulls apart."""
        fields: dict[str, Any] = {}
        sums: list[float | None] = []
        if prefixes:
            logs, surprisals = self.log2_prefix_probabilities, self.surprisals
            fields["log2_prefix_probabilities"] = logs and list(map(_finite, logs))
            fields["surprisals"] = surprisals and list(map(_finite, surprisals))
            sums += [self._engine.completions.language, *logs] if logs else []
        total = self.log2_sentence_probability
        diverges = None if total is None else math.inf in [total, *sums]
        return {"log2_sentence_probability": _finite(total), **fields, "diverges": diverges}


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None
