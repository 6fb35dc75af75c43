"""Prefix probabilities (Stolcke 1995): the weight of all sentences that start with some words.

Stolcke takes whatever is still to come to weigh 1. Here it weighs its symbols' true totals, so
the result holds also where weights do not sum to 1, or where derivations may never end.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1, Array2
from cdpc.earley.arithmetic import close, plus
from cdpc.earley.chart import Chart
from cdpc.earley.closure import Graph, add_edge, closure_steps
from cdpc.earley.parsing import listed
from cdpc.earley.semirings import ABSENT, LOG_SUM, Semiring
from cdpc.earley.storage import NONE, Columns
from cdpc.earley.totals import System, Totals, solve
from cdpc.earley.trie import START, Tables, Trie
from cdpc.earley.weights import Steps, Weights, pack_steps
from cdpc.native.jit import compiled, entry, kernel

_SUM = Semiring(LOG_SUM)


class Futures(NamedTuple):
    """The log weights of what has not been read yet."""

    language: float
    """Of all sentences."""
    remainders: Array1[np.float64]
    """Beside `Tables.owners`: of that left side's rules through that state, from the dot on."""
    corners: Steps
    """Takes the weight of predicting a symbol to its left corners."""


def weigh_futures(trie: Trie, weights: Weights) -> Futures:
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
    return Futures(totals.get(START, ABSENT), np.array(flat), steps)


def _partition(trie: Trie, rules: list[float]) -> Totals:
    merged: dict[int, dict[tuple[int, ...], float]] = {}
    for rule, lhs, rhs, weight in zip(trie.rules, trie.lhs, trie.rhs, rules, strict=True):
        if rule.word is None or rule.word.pin is None:
            terms = merged.setdefault(lhs, {})
            body = tuple(sorted(symbol for symbol in rhs if symbol < trie.nonterminals))
            terms[body] = _SUM.plus(terms.get(body, ABSENT), weight)
    system: System = {lhs: [(w, body) for body, w in t.items()] for lhs, t in merged.items()}
    return solve(system, _SUM)


def prefix_weights(chart: Chart, futures: Futures) -> list[float]:
    """For each word, the log weight of the sentences that start with the words up to it."""
    symbols = chart.trie.nonterminals
    forward = np.full((chart.reached, symbols), ABSENT)
    forward[:1, START] = 0.0
    present = np.empty(symbols, np.uint32)
    arrays = chart.trie.tables, chart.weights, futures, chart.columns, forward, present
    prefixes = [compiled(_read_word)(*arrays, column) for column in range(chart.reached)]
    return prefixes + [ABSENT] * (chart.length - chart.reached)


@entry
def _read_word(
    tables: Tables,
    weights: Weights,
    futures: Futures,
    chart: Columns,
    forward: Array2[np.float64],
    present: Array1[np.uint32],
    column: int,
) -> float:
    """Fill `forward[column]` with the weight of all the contexts in which each symbol can start."""
    semiring, here = weights.semiring, forward[column]
    for symbol in range(tables.nonterminals if column else 0):
        here[symbol] = _waiting(tables, semiring, futures, chart, forward, column, symbol)
    close(semiring, futures.corners, here, present, np.int64(0))
    total = _waiting(tables, semiring, futures, chart, forward, column, tables.nonterminals)
    for state in listed(tables.openings, chart.words[column]):
        empty = weights.empty_state[tables.parent[state]]
        total = _add_contexts(tables, semiring, futures, here, np.int64(state), empty, total)
    return total


@kernel
def _waiting(
    tables: Tables,
    semiring: Semiring,
    futures: Futures,
    chart: Columns,
    forward: np.ndarray,
    column: int,
    symbol: int,
) -> float:
    """The weight of a column's items that wait for a symbol, each in all its contexts."""
    total, wait = ABSENT, chart.first_wait[column, symbol]
    while wait != NONE:
        state, begin, end, wait = chart.waits[wait]
        for item in range(begin, end):
            contexts, inside = forward[chart.origins[item]], chart.values[item]
            total = _add_contexts(
                tables, semiring, futures, contexts, np.int64(state), inside, total
            )
    return total


@kernel
def _add_contexts(
    tables: Tables,
    semiring: Semiring,
    futures: Futures,
    contexts: np.ndarray,
    state: int,
    inside: float,
    total: float,
) -> float:
    for owner in range(tables.owners.starts[state], tables.owners.starts[state + 1]):
        context = contexts[tables.owners.items[owner]]
        if context != ABSENT:
            total = plus(semiring, total, context + inside + futures.remainders[owner])
    return total
