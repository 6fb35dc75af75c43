"""A trie's weights in one semiring, with empty rules and unary cycles summed in advance."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1
from cdpc.earley.closure import Graph, Steps, add_edge, closure_steps, pack_steps
from cdpc.earley.semirings import ABSENT, Semiring
from cdpc.earley.totals import System, Totals, solve
from cdpc.earley.trie import ROOT, Trie
from cdpc.graphs import components


class Weights(NamedTuple):
    semiring: Semiring
    one: float
    rules: Array1[np.float64]
    empty_symbol: Array1[np.float64]
    """By symbol: the weight of its covering no words."""
    empty_state: Array1[np.float64]
    skips: Array1[np.float64]
    """Beside `Tables.skips`: the weight of the empty symbols passed over."""
    unary: Steps
    """Takes a constituent to those that cover the same words."""


def log_weights(trie: Trie) -> list[float]:
    """Each rule's log weight; 0 in a grammar without probabilities."""
    is_weighted = trie.grammar.is_weighted
    return [math.log2(rule.weight) if is_weighted else 0.0 for rule in trie.rules]


def weigh(trie: Trie, semiring: Semiring, rules: list[float]) -> Weights:
    """`rules` holds each rule's weight in the semiring."""
    empty = _empty_weights(trie, semiring, rules)
    empty_symbol = np.full(len(trie.symbols), ABSENT)
    empty_symbol[list(empty)] = list(empty.values())
    empty_state = np.full(len(trie.parent), ABSENT)
    empty_state[trie.empty_states] = [semiring.one, *_skip_weights(trie, ROOT, empty, semiring)]
    skipping = np.flatnonzero(np.diff(trie.tables.skips.starts)).tolist()
    skips = [weight for s in skipping for weight in _skip_weights(trie, s, empty, semiring)]
    unary: Graph = {}
    for rule, place in _unary_uses(trie):
        rhs = trie.rhs[rule]
        others = semiring.product(empty[symbol] for symbol in rhs[:place] + rhs[place + 1 :])
        add_edge(unary, rhs[place], trie.lhs[rule], semiring.times(rules[rule], others), semiring)
    steps = pack_steps(closure_steps(unary, semiring))
    return Weights(
        semiring, semiring.one, np.array(rules), empty_symbol, empty_state, np.array(skips), steps
    )


def _empty_weights(trie: Trie, semiring: Semiring, rules: list[float]) -> Totals:
    system: System = {symbol: [] for symbol in sorted(trie.nullable)}
    for lhs, rhs, weight in zip(trie.lhs, trie.rhs, rules, strict=True) if system else ():
        if trie.nullable.issuperset(rhs):
            system[lhs].append((weight, rhs))
    return solve(system, semiring)


def _skip_weights(trie: Trie, state: int, empty: Totals, semiring: Semiring) -> list[float]:
    weights = {state: semiring.one}
    for later in trie.skips(state):
        weights[later] = semiring.times(weights[trie.parent[later]], empty[trie.last_symbol[later]])
    return list(weights.values())[1:]


def _unary_uses(trie: Trie) -> Iterator[tuple[int, int]]:
    """Each rule and place in it at which one non-terminal can cover all of the rule's words."""
    for rule, rhs in enumerate(trie.rhs):
        if rhs and rhs[0] >= trie.nonterminals:
            continue
        nonempty = [place for place, symbol in enumerate(rhs) if symbol not in trie.nullable]
        if not nonempty:
            yield from ((rule, place) for place in range(len(rhs)))
        elif len(nonempty) == 1 and rhs[nonempty[0]] < trie.nonterminals:
            yield rule, nonempty[0]


def cyclic_rules(trie: Trie) -> set[int]:
    """The rules by which a symbol can derive just itself."""
    uses = [(rule, trie.rhs[rule][place]) for rule, place in _unary_uses(trie)]
    below: dict[int, list[int]] = {}
    for rule, child in uses:
        below.setdefault(trie.lhs[rule], []).append(child)
    group = {symbol: index for index, part in enumerate(components(below)) for symbol in part}
    return {rule for rule, child in uses if group[child] == group[trie.lhs[rule]]}
