"""Prefix probabilities (Stolcke 1995): the weight of all sentences that start with some words.

Stolcke gives the symbols after the dot a weight of 1. Here they have their true totals, so the
result also holds where weights do not sum to 1, or where derivations may never end.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1, Array2
from cdpc.earley.chart import Chart
from cdpc.earley.closure import Graph, Steps, add_edge, close, closure_steps, pack_steps
from cdpc.earley.parsing import listed
from cdpc.earley.semirings import ABSENT, LOG_SUM, Semiring, plus
from cdpc.earley.storage import NONE, Columns
from cdpc.earley.totals import System, Totals, solve
from cdpc.earley.trie import START, Tables, Trie
from cdpc.earley.weights import Weights
from cdpc.native.jit import compiled, inlined, kernel, scalar_entry

_SUM = Semiring(LOG_SUM)


class Completions(NamedTuple):
    """The log weights of the ways in which a sentence can go on."""

    language: float
    """Of all sentences."""
    remainders: Array1[np.float64]
    """Beside `Tables.owners`: of that left side's rules through that state, from the dot on."""
    corners: Steps
    """Takes the weight of predicting a symbol to its left corners."""


def weigh_completions(trie: Trie, weights: Weights) -> Completions:
    rules = weights.rules.tolist()
    totals = _partition(trie, rules)
    remainders: Graph = {}
    for lhs, rhs, path, weight in zip(trie.lhs, trie.rhs, trie.paths, rules, strict=True):
        for symbol, state in zip(rhs[::-1], path[::-1], strict=True):
            add_edge(remainders, state, lhs, weight, _SUM)
            weight += totals.get(symbol, 0.0)
    corners: Graph = {}
    for before in trie.empty_states:
        empty = float(weights.empty_state[before])
        for symbol, state in trie.children[before].items():
            for lhs, weight in remainders[state].items() if symbol < trie.nonterminals else ():
                add_edge(corners, lhs, symbol, empty + weight, _SUM)
    flat = [weight for s in sorted(remainders) for _, weight in sorted(remainders[s].items())]
    steps = pack_steps(closure_steps(corners, _SUM))
    return Completions(totals.get(START, ABSENT), np.array(flat), steps)


def _partition(trie: Trie, rules: list[float]) -> Totals:
    merged: dict[int, dict[tuple[int, ...], float]] = {}
    for rule, lhs, rhs, weight in zip(trie.rules, trie.lhs, trie.rhs, rules, strict=True):
        if rule.word is None or rule.word.pin is None:
            terms = merged.setdefault(lhs, {})
            body = tuple(sorted(symbol for symbol in rhs if symbol < trie.nonterminals))
            terms[body] = _SUM.plus(terms.get(body, ABSENT), weight)
    system: System = {lhs: [(w, body) for body, w in t.items()] for lhs, t in merged.items()}
    return solve(system, _SUM)


class _Forward(NamedTuple):
    tables: Tables
    weights: Weights
    chart: Columns
    completions: Completions
    contexts: Array2[np.float64]
    """By column and non-terminal: the weight of all the contexts in which it can start there."""
    present: Array1[np.uint32]


def prefix_weights(chart: Chart, completions: Completions) -> list[float]:
    """For each word, the log weight of the sentences that start with the words up to it."""
    symbols = chart.trie.nonterminals
    contexts = np.full((chart.reached, symbols), ABSENT)
    contexts[:1, START] = 0.0
    present = np.empty(symbols, np.uint32)
    tables = chart.trie.tables
    forward = _Forward(tables, chart.weights, chart.columns, completions, contexts, present)
    prefixes = [compiled(_read_word)(forward, column) for column in range(chart.reached)]
    return prefixes + [ABSENT] * (chart.length - chart.reached)


@scalar_entry
def _read_word(forward: _Forward, column: int) -> float:
    """Fill a column's contexts, and return the prefix weight of its next word."""
    tables, weights, here = forward.tables, forward.weights, forward.contexts[column]
    for symbol in range(tables.nonterminals if column else 0):
        here[symbol] = _waiting(forward, column, symbol)
    close(weights.semiring, forward.completions.corners, here, forward.present, 0)
    total = _waiting(forward, column, tables.nonterminals)
    for state in listed(tables.openings, forward.chart.words[column]):
        empty = weights.empty_state[tables.parent[state]]
        total = _add_contexts(forward, column, state, empty, total)
    return total


@kernel
def _waiting(forward: _Forward, column: int, symbol: int) -> float:
    """The weight of a column's items that wait for a symbol, each in all its contexts."""
    chart, total = forward.chart, ABSENT
    wait = chart.first_wait[column, symbol]
    while wait != NONE:
        state, begin, end, wait = chart.waits[wait]
        for item in range(begin, end):
            total = _add_contexts(forward, chart.origins[item], state, chart.values[item], total)
    return total


@inlined
def _add_contexts(forward: _Forward, origin: int, state: int, inside: float, total: float) -> float:
    owners, remainders = forward.tables.owners, forward.completions.remainders
    for owner in range(owners.starts[state], owners.starts[state + 1]):
        context = forward.contexts[origin, owners.items[owner]]
        if context != ABSENT:
            total = plus(forward.weights.semiring, total, context + inside + remainders[owner])
    return total
