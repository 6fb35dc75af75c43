"""A grammar's right sides as one trie, so that rules which start alike share their items.

A state stands for every dotted rule with the same symbols before its dot, whatever the left
side. Non-terminals are numbered from 0, and words after them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1
from cdpc.earley.grammar import Grammar, Rule, Symbol, Word
from cdpc.graphs import derivable, reachable

ROOT = 0
START = 0
NO_WORD = -1


class Lists(NamedTuple):
    """Lists of numbers, packed: list `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: Array1[np.uint32]
    items: Array1[np.uint32]


def pack(lists: Sequence[Collection[int]]) -> Lists:
    starts = np.cumsum([0, *map(len, lists)], dtype=np.uint32)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.uint32))


class Tables(NamedTuple):
    """The trie, as the compiled code reads it."""

    nonterminals: int
    parent: Array1[np.uint32]
    """By state: the state with the dot one symbol to the left."""
    last_symbol: Array1[np.uint32]
    children: Lists
    """By state: the states one symbol on, in the order of that symbol."""
    completed: Lists
    """By state: the rules that end there."""
    owners: Lists
    """By state: the left sides of the rules that pass through it."""
    skips: Lists
    """By state: the states that it reaches over symbols that can be empty."""
    openings: Lists
    """By symbol: the states that end in it, with only what can be empty before it."""
    corners: Lists
    """By non-terminal: the non-terminals that its rules can start with."""
    corner_of: Lists
    """By symbol: the left sides of the rules that can start with it."""
    empty_states: Array1[np.uint32]
    """The states whose symbols can all be empty."""
    rule_lhs: Array1[np.uint32]
    rule_state: Array1[np.uint32]


class Trie:
    """The rules that can be part of a parse, numbered and indexed."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.rules = _useful_rules(grammar)
        labels = dict.fromkeys([grammar.start, *(rule.lhs for rule in self.rules)])
        words = dict.fromkeys(s for rule in grammar.rules for s in rule.rhs if isinstance(s, Word))
        self.symbols: list[Symbol] = [*labels, *words]
        self.nonterminals = len(labels)
        self.numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        self.lhs = [self.numbers[rule.lhs] for rule in self.rules]
        self.rhs = [tuple([self.numbers[symbol] for symbol in rule.rhs]) for rule in self.rules]
        self.nullable = derivable([*zip(self.lhs, self.rhs, strict=True)] if () in self.rhs else [])
        self.parent = [ROOT]
        self.last_symbol = [START]
        self.children: list[dict[int, int]] = [{}]
        self.paths = [self._insert(rhs) for rhs in self.rhs]
        """By rule: the state after each of its symbols."""
        self.empty_states = [ROOT, *self.skips(ROOT)]
        self.tables = self._tabulate()
        self.wide_states = sum(
            parent != ROOT or symbol < self.nonterminals
            for parent, symbol in zip(self.parent, self.last_symbol, strict=True)
        )
        """How many states can cover several words; those of the lexicon cannot."""

    def _insert(self, rhs: tuple[int, ...]) -> list[int]:
        path, state = [], ROOT
        for symbol in rhs:
            if symbol not in self.children[state]:
                self.children[state][symbol] = len(self.parent)
                self.parent.append(state)
                self.last_symbol.append(symbol)
                self.children.append({})
            path.append(state := self.children[state][symbol])
        return path

    def skips(self, state: int) -> list[int]:
        """The states reached from one over symbols that can be empty, each after its parent."""
        found = [state]
        for reached in found if self.nullable else ():
            found += [child for s, child in self.children[reached].items() if s in self.nullable]
        return found[1:]

    def leading(self, rhs: Iterable[int]) -> Iterator[int]:
        """The symbols that can hold the first word of a right side."""
        for symbol in rhs:
            yield symbol
            if symbol not in self.nullable:
                return

    def _tabulate(self) -> Tables:
        states, symbols = len(self.parent), len(self.symbols)
        ends = [path[-1] if path else ROOT for path in self.paths]
        rules = list(zip(self.lhs, self.rhs, self.paths, strict=True))
        corners = [(lhs, first) for lhs, rhs, _ in rules for first in self.leading(rhs)]
        openings = [edge for state in self.empty_states for edge in self.children[state].items()]
        return Tables(
            nonterminals=self.nonterminals,
            parent=np.array(self.parent, np.uint32),
            last_symbol=np.array(self.last_symbol, np.uint32),
            children=pack([[edges[s] for s in sorted(edges)] for edges in self.children]),
            completed=_group([(state, rule) for rule, state in enumerate(ends)], states),
            owners=_group([(state, lhs) for lhs, _, path in rules for state in path], states),
            skips=pack([self.skips(state) for state in range(states)]),
            openings=_group(openings, symbols),
            corners=_group([c for c in corners if c[1] < self.nonterminals], self.nonterminals),
            corner_of=_group([(first, lhs) for lhs, first in corners], symbols),
            empty_states=np.array(self.empty_states, np.uint32),
            rule_lhs=np.array(self.lhs, np.uint32),
            rule_state=np.array(ends, np.uint32),
        )


def _group(pairs: list[tuple[int, int]], keys: int) -> Lists:
    """For each key, its distinct values in order."""
    codes = np.unique(np.array([key << 32 | value for key, value in pairs], np.int64))
    starts = np.searchsorted(codes >> 32, np.arange(keys + 1))
    return Lists(starts.astype(np.uint32), codes.astype(np.uint32))


def members(lists: Lists, key: int) -> list[int]:
    """One of the packed lists."""
    return lists.items[lists.starts[key] : lists.starts[key + 1]].tolist()


def _useful_rules(grammar: Grammar) -> list[Rule]:
    """The rules that can be in a parse. With only these, every item can lead to a sentence."""
    rules = [rule for rule in grammar.rules if rule.weight > 0]
    clauses = [(rule.lhs, tuple([s for s in rule.rhs if isinstance(s, str)])) for rule in rules]
    productive = derivable(list(set(clauses)))
    usable = {clause for clause in set(clauses) if productive.issuperset(clause[1])}
    below: dict[str, list[str]] = defaultdict(list)
    for lhs, body in usable:
        below[lhs] += body
    reached = reachable([grammar.start], below)
    return [r for r, c in zip(rules, clauses, strict=True) if c in usable and r.lhs in reached]
