"""A grammar made ready for parsing. Each kind of weight is prepared when it is first needed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from cdpc.earley import induced, learned
from cdpc.earley.brackets import TreeBuilder
from cdpc.earley.chart import ChartFiller
from cdpc.earley.dotted import Explainer
from cdpc.earley.grammar import Grammar, Word
from cdpc.earley.prefixes import Completions, weigh_completions
from cdpc.earley.semirings import BEST, LOG_SUM, Semiring
from cdpc.earley.trie import NO_WORD, Trie
from cdpc.earley.weights import Weights, cyclic_rules, log_weights, weigh
from cdpc.errors import InputError
from cdpc.text.spelling import plain_spelling, straighten
from cdpc.trees.tree import Tree, escape

_NODE_COST = 2.0**-30
"""Taken off each rule's log weight for ranking alone: of equal trees the smaller wins, so a
cycle of weight 1 is never part of a best tree."""


class Parse(NamedTuple):
    tree: Tree
    log2_probability: float | None


class Engine:
    def __init__(self, grammar: Grammar) -> None:
        self.trie = Trie(grammar)
        self._log_weights = log_weights(self.trie)
        ranking = [weight - _NODE_COST for weight in self._log_weights]
        self.best_weights = weigh(self.trie, Semiring(BEST), ranking)
        cyclic = cyclic_rules(self.trie)
        self._refuse_gaining_cycles(cyclic)
        self._cyclic_symbols = {self.trie.lhs[rule] for rule in cyclic}
        self._counting_weights: dict[Semiring, Weights] = {}
        self.filler = ChartFiller(self.trie)
        self._builder = TreeBuilder(self.trie)

    def _refuse_gaining_cycles(self, cyclic: set[int]) -> None:
        unary = self.best_weights.unary
        gaining = set(unary.sources[unary.factors == math.inf].tolist())
        for number in sorted(cyclic):
            if self.trie.lhs[number] in gaining:
                rule = self.trie.rules[number]
                cause = (
                    f"{rule.lhs} can rewrite as itself with a weight over 1, so no parse is best; "
                    "lower the weights on this cycle"
                )
                raise InputError(self.trie.grammar.source, rule.line, cause)

    @cached_property
    def sum_weights(self) -> Weights:
        return weigh(self.trie, Semiring(LOG_SUM), self._log_weights)

    @cached_property
    def completions(self) -> Completions:
        return weigh_completions(self.trie, self.sum_weights)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.trie)

    def counting_weights(self, semiring: Semiring) -> Weights:
        """Weights by which each rule, and so each tree, weighs one."""
        if semiring not in self._counting_weights:
            ones = [semiring.one] * len(self.trie.rules)
            self._counting_weights[semiring] = weigh(self.trie, semiring, ones)
        return self._counting_weights[semiring]

    def word_number(self, token: str, pin: str | None = None) -> int:
        """The terminal that a token matches, or `NO_WORD`."""
        numbers = self.trie.numbers
        number = numbers.get(Word(token, pin), NO_WORD)
        if number == NO_WORD and (not token.isascii() or "`" in token):
            # An accent may be part of its letter, or follow it.
            forms = [normalize("NFC", token), normalize("NFD", token), plain_spelling(token)]
            words = [Word(form, pin) for form in (*forms, straighten(token))]
            number = next((numbers[word] for word in words if word in numbers), NO_WORD)
        if number != NO_WORD or not self.trie.grammar.is_learned:
            return number
        word = escape(plain_spelling(token))
        is_induced = self.trie.grammar.is_induced
        texts = induced.spellings(word) if is_induced else [word, *learned.word_classes(word)]
        spellings = [Word(text, pin) for text in texts]
        return next((numbers[word] for word in spellings if word in numbers), NO_WORD)

    def parse_of(self, rules: Sequence[int], tokens: Sequence[str]) -> Parse:
        weight = math.fsum(map(self._log_weights.__getitem__, rules))
        is_weighted = self.trie.grammar.is_weighted
        return Parse(self._builder.build(rules, tokens), weight if is_weighted else None)

    def can_be_pumped(self, rules: Sequence[int]) -> bool:
        """Whether a parse has a node that can rewrite as itself, and so has endless variants."""
        return not self._cyclic_symbols.isdisjoint(map(self.trie.lhs.__getitem__, rules))
