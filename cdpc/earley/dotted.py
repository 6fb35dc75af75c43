"""A chart for people to read: its dotted rules, and what its last column expected."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from cdpc.earley.chart import Chart
from cdpc.earley.grammar import Rule, Word
from cdpc.earley.semirings import ABSENT
from cdpc.earley.trie import NO_WORD, START, Trie, members
from cdpc.graphs import reachable

_LISTED = 12


class DottedRule(NamedTuple):
    rule: Rule
    dot: int
    origin: int

    def __str__(self) -> str:
        symbols = list(map(str, self.rule.rhs))
        return " ".join([self.rule.lhs, "->", *symbols[: self.dot], "•", *symbols[self.dot :]])


class Explainer:
    """Undoes the sharing of prefixes, and predicts without looking ahead, as a textbook does."""

    def __init__(self, trie: Trie) -> None:
        self._trie = trie
        self._corners = {s: members(trie.tables.corners, s) for s in range(trie.nonterminals)}
        self._words: dict[int, list[Word]] = defaultdict(list)
        """By tag: the words that it rewrites as."""
        self._phrase_rules: dict[int, list[int]] = defaultdict(list)
        for number, (rule, lhs) in enumerate(zip(trie.rules, trie.lhs, strict=True)):
            if rule.word is None:
                self._phrase_rules[lhs].append(number)
            elif rule.word.pin is None:
                self._words[lhs].append(rule.word)
        self._first_words = {
            lhs: {s for r in rules for s in trie.leading(trie.rhs[r]) if s >= trie.nonterminals}
            for lhs, rules in self._phrase_rules.items()
        }

    @cached_property
    def _through(self) -> dict[int, list[tuple[int, int]]]:
        """By state: each rule through it, with the place of the dot."""
        through = defaultdict(list)
        for rule, path in enumerate(self._trie.paths):
            for dot, state in enumerate(path, 1):
                through[state].append((rule, dot))
        return through

    def column(self, chart: Chart, column: int) -> list[DottedRule]:
        """A column's items. A rule for one word is predicted only where that word comes next."""
        trie, predicted = self._trie, chart.columns.predicted
        items = [
            DottedRule(trie.rules[rule], dot, origin)
            for state, origins in chart.states(column)
            for origin in origins
            for rule, dot in self._through[state]
            if predicted[origin, trie.lhs[rule]]
        ]
        items.sort(key=lambda item: -item.origin)
        return items + list(self._predictions(chart, column))

    def _predictions(self, chart: Chart, column: int) -> Iterator[DottedRule]:
        trie, wanted = self._trie, self._wanted(chart, column)
        word = int(chart.columns.words[column]) if column < chart.length else NO_WORD
        rules = [rule for symbol in wanted for rule in self._phrase_rules.get(symbol, ())]
        if state := trie.children[0].get(word):
            rules += [r for r in members(trie.tables.completed, state) if trie.lhs[r] in wanted]
        for rule in sorted(rules):
            yield DottedRule(trie.rules[rule], 0, column)
            for dot, symbol in enumerate(trie.leading(trie.rhs[rule]), 1):
                if symbol in trie.nullable:
                    yield DottedRule(trie.rules[rule], dot, column)

    def _wanted(self, chart: Chart, column: int) -> set[int]:
        """The symbols after a column's dots, and the non-terminals that those can start with."""
        trie = self._trie
        wanted = set() if column else {START}
        for state, origins in chart.states(column):
            if trie.children[state]:
                predicted = chart.columns.predicted[origins].max(axis=0)
                for symbol, child in trie.children[state].items():
                    if symbol not in wanted and predicted[members(trie.tables.owners, child)].any():
                        wanted.add(symbol)
        return set(reachable(wanted, self._corners))

    def expectation(self, chart: Chart) -> str:
        """What could have come at the last column: words if they are few, or else their tags."""
        trie, wanted = self._trie, self._wanted(chart, chart.reached)
        literal = {symbol for symbol in wanted if symbol >= trie.nonterminals}
        literal.update(*(self._first_words.get(symbol, ()) for symbol in wanted))
        names = sorted(str(trie.symbols[symbol]) for symbol in literal)
        tags = [symbol for symbol in wanted if symbol in self._words]
        tags.sort(key=lambda tag: (-len(self._words[tag]), tag))
        if len(names) + sum(len(self._words[tag]) for tag in tags) <= _LISTED:
            names = sorted(names + [str(word) for tag in tags for word in self._words[tag]])
        else:
            names += [self._tag_name(tag) for tag in tags]
        can_end = chart.sentence_weight(chart.reached) != ABSENT
        if not names and not can_end:
            return f"the grammar has no sentence: {trie.grammar.start} never rewrites as words"
        return f"expected {_either(names, can_end)}"

    def _tag_name(self, tag: int) -> str:
        symbol, words = str(self._trie.symbols[tag]), self._words[tag]
        return str(words[0]) if len(words) == 1 else self._trie.grammar.label(symbol) or symbol


def _either(names: Iterable[str], can_end: bool) -> str:
    shown = list(dict.fromkeys(names))
    if len(shown) > _LISTED + 1:
        shown[_LISTED:] = [f"{len(shown) - _LISTED:,} others"]
    *most, last = shown + ["the end of the sentence"] * can_end
    return f"{', '.join(most)} or {last}" if most else last
