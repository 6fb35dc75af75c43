"""The packed forest. It keeps no back-pointers: the ways to build an item are found on demand."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1, Array2
from cdpc.earley.chart import Chart, ChartTooLarge
from cdpc.earley.parsing import listed
from cdpc.earley.semirings import ABSENT
from cdpc.earley.storage import BEGIN, END, NODE, Columns
from cdpc.earley.trie import ROOT, Tables
from cdpc.earley.weights import Weights
from cdpc.native.jit import compiled, inlined, kernel, scalar_entry

Item = tuple[int, int, int]
"""A node, its origin and its column."""

MAX_TREE_NODES = 1 << 22
"""Empty rules can make a tree exponentially larger than its grammar and sentence."""
TREE_TOO_LARGE = f"the parse has over {MAX_TREE_NODES:,} nodes"


class Edge(NamedTuple):
    """One way to build an item."""

    score: float
    """The log weight of the best tree built this way."""
    rule: int | None
    parts: tuple[Item, ...]


class _View(NamedTuple):
    tables: Tables
    weights: Weights
    chart: Columns
    choices: Array1[np.int64]
    """With `scores`, the edges of the item that was last asked about."""
    scores: Array1[np.float64]


class Forest:
    """A view of a chart of best weights that has a parse."""

    def __init__(self, chart: Chart) -> None:
        self.root = chart.root
        self._chart = chart
        size = max(len(chart.trie.rules), chart.length + 1)
        choices, scores = np.empty(size, np.int64), np.empty(size)
        self._view = _View(chart.trie.tables, chart.weights, chart.columns, choices, scores)

    def best_rules(self) -> list[int]:
        """The rules of the best parse, parents first and left to right."""
        size = 1 << 10
        while size <= MAX_TREE_NODES:
            rules, pending = np.empty(size, np.int64), np.empty((size, 3), np.int64)
            pending[0] = self.root
            if count := compiled(_best_rules)(self._view, pending, rules):
                return rules[:count].tolist()
            size *= 8
        raise ChartTooLarge(TREE_TOO_LARGE)

    def edges(self, item: Item) -> list[Edge]:
        """The ways to build an item, in the order in which `best_rules` breaks ties."""
        count = compiled(_find_edges)(self._view, *item)
        found = zip(
            self._view.choices[:count].tolist(), self._view.scores[:count].tolist(), strict=True
        )
        return [self._edge(item, choice, score) for choice, score in found]

    def _edge(self, item: Item, choice: int, score: float) -> Edge:
        trie, (node, origin, column) = self._chart.trie, item
        states = len(trie.parent)
        if node >= states:
            path = trie.paths[choice]
            return Edge(score, choice, ((path[-1], origin, column),) if path else ())
        parts = []
        if trie.parent[node] != ROOT:
            parts.append((trie.parent[node], origin, choice))
        if trie.last_symbol[node] < trie.nonterminals:
            parts.append((states + trie.last_symbol[node], choice, column))
        return Edge(score, None, tuple(parts))


@scalar_entry
def _best_rules(view: _View, pending: Array2[np.int64], rules: Array1[np.int64]) -> int:
    """Fill `rules` from the item in `pending[0]`, and return their number; 0 if out of room."""
    tables, scores = view.tables, view.scores
    states, depth, count = len(tables.parent), 1, 0
    while depth:
        if count == len(rules) or depth == len(pending):
            return 0
        depth -= 1
        node, origin, column = pending[depth]
        if node == ROOT or node >= states + tables.nonterminals:
            continue
        best = 0
        for edge in range(_find_edges(view, node, origin, column)):
            if scores[edge] > scores[best]:
                best = edge
        choice = view.choices[best]
        if node >= states:
            rules[count] = choice
            count += 1
            depth = _push(pending, depth, tables.rule_state[choice], origin, column)
        else:
            depth = _push(pending, depth, states + tables.last_symbol[node], choice, column)
            depth = _push(pending, depth, tables.parent[node], origin, choice)
    return count


@inlined
def _push(pending: np.ndarray, depth: int, node: int, origin: int, column: int) -> int:
    pending[depth, 0], pending[depth, 1], pending[depth, 2] = node, origin, column
    return depth + 1


@scalar_entry
def _find_edges(view: _View, node: int, origin: int, column: int) -> int:
    """Fill in a constituent's rules, or where a state's last symbol can start; count them."""
    if node >= len(view.tables.parent):
        return _find_rules(view, node - len(view.tables.parent), origin, column)
    return _find_splits(view, node, origin, column)


@inlined
def _find_rules(view: _View, symbol: int, origin: int, column: int) -> int:
    tables, weights, chart = view.tables, view.weights, view.chart
    count, first, is_empty = 0, chart.first_bucket[column], origin == column
    states = len(tables.empty_states) if is_empty else chart.first_bucket[column + 1] - first
    for index in range(states):
        state = tables.empty_states[index] if is_empty else chart.buckets[first + index, NODE]
        if state >= len(tables.parent):
            continue
        for rule in listed(tables.completed, state):
            if tables.rule_lhs[rule] == symbol:
                inside = weights.empty_state[state]
                if not is_empty:
                    inside = _weight_in(chart, first + index, origin)
                count = _offer(view, count, rule, inside + weights.rules[rule])
    return count


@inlined
def _find_splits(view: _View, state: int, origin: int, column: int) -> int:
    tables, weights, chart = view.tables, view.weights, view.chart
    before, symbol = tables.parent[state], tables.last_symbol[state]
    if symbol >= tables.nonterminals:
        left = _state_weight(view, before, origin, column - 1)
        return _offer(view, 0, column - 1, left)
    left = _state_weight(view, before, origin, column)
    count = _offer(view, 0, column, left + weights.empty_symbol[symbol])
    bucket = _find_bucket(chart, len(tables.parent) + symbol, column)
    if bucket >= 0:
        for item in range(chart.buckets[bucket, BEGIN], chart.buckets[bucket, END]):
            split = chart.origins[item]
            if split < origin:
                break
            left = _state_weight(view, before, origin, split)
            count = _offer(view, count, split, left + chart.values[item])
    return count


@inlined
def _offer(view: _View, count: int, choice: int, score: float) -> int:
    if score == ABSENT:
        return count
    view.choices[count], view.scores[count] = choice, score
    return count + 1


@kernel
def _state_weight(view: _View, state: int, origin: int, column: int) -> float:
    if origin == column:
        return view.weights.empty_state[state]
    bucket = -1 if state == ROOT else _find_bucket(view.chart, state, column)
    return ABSENT if bucket < 0 else _weight_in(view.chart, bucket, origin)


@inlined
def _find_bucket(chart: Columns, node: int, column: int) -> int:
    for bucket in range(chart.first_bucket[column], chart.first_bucket[column + 1]):
        if chart.buckets[bucket, NODE] == node:
            return bucket
    return -1


@inlined
def _weight_in(chart: Columns, bucket: int, origin: int) -> float:
    low, high = np.int64(chart.buckets[bucket, BEGIN]), np.int64(chart.buckets[bucket, END])
    while low < high:
        middle = (low + high) // 2
        if chart.origins[middle] == origin:
            return chart.values[middle]
        if chart.origins[middle] > origin:
            low = middle + 1
        else:
            high = middle
    return ABSENT
