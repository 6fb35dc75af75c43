"""A context-free grammar, as its file states it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from cdpc.earley import learned


class Word(NamedTuple):
    """A terminal. A non-terminal is a plain string, so the two may be spelled alike."""

    text: str
    pin: str | None = None
    """The tag that the input pinned the word to; see `Grammar.with_pins`."""

    def __str__(self) -> str:
        quote = '"' if "'" in self.text else "'"
        return quote + self.text.replace(quote, f"\\{quote}") + quote


Symbol = str | Word


class Rule(NamedTuple):
    lhs: str
    rhs: tuple[Symbol, ...]
    weight: float = 1.0
    line: int | None = None

    @property
    def word(self) -> Word | None:
        """The right side, if it is just one word."""
        return self.rhs[0] if len(self.rhs) == 1 and isinstance(self.rhs[0], Word) else None


def _merge_repeats(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """A rule listed twice builds one tree, whose weight is the sum of the two."""
    merged: dict[tuple[str, tuple[Symbol, ...]], Rule] = {}
    for rule in rules:
        first = merged.get(key := (rule.lhs, rule.rhs))
        merged[key] = rule if first is None else first._replace(weight=first.weight + rule.weight)
    return tuple(merged.values())


@attrs.frozen(eq=False)
class Grammar:
    start: str
    rules: tuple[Rule, ...] = attrs.field(converter=_merge_repeats)
    is_weighted: bool = True
    is_learned: bool = False
    """Whether labels and unknown words follow the conventions of `cdpc.earley.learned`."""
    source: str = "<grammar>"
    is_induced: bool = False
    """Whether a learned grammar's words follow `cdpc.earley.induced` instead."""

    def label(self, symbol: str) -> str | None:
        """What trees call a non-terminal; None if its children take its place."""
        return learned.label_of(symbol) if self.is_learned else symbol

    def with_pins(self) -> Grammar:
        """The grammar with a copy of each rule `tag -> word` that matches only `word/tag`."""
        copies = [
            rule._replace(rhs=(Word(word.text, tag),))
            for rule in self.rules
            if (word := rule.word) and (tag := self.label(rule.lhs))
        ]
        return attrs.evolve(self, rules=(*self.rules, *copies))
