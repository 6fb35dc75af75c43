"""Earley's algorithm over the trie, in any semiring.

[α, i, j] is a state whose symbols α cover words i to j, and [A, i, j] is a constituent. A column
is built from its shortest span to its longest, so each weight is final before it is used.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from cdpc.earley.closure import accumulate, close
from cdpc.earley.semirings import ABSENT, BEST, Semiring, plus, times
from cdpc.earley.storage import (
    BEGIN,
    BUCKETS,
    END,
    ITEMS,
    NEXT,
    NODE,
    NONE,
    STAGED,
    WAITS,
    Columns,
    Scratch,
)
from cdpc.earley.trie import NO_WORD, START, Lists, Tables
from cdpc.earley.weights import Weights
from cdpc.native.jit import expanded, inlined, kernel, scalar_entry


@scalar_entry
def step(tables: Tables, weights: Weights, chart: Columns, scratch: Scratch, column: int) -> None:
    """Store the staged column and, if it has a next word, stage the column after that."""
    _store(chart, scratch, column)
    if column < len(chart.words) and chart.words[column] != NO_WORD:
        _look_ahead(tables, scratch, chart.words[column])
        _index_waits(tables, chart, scratch, column)
        _predict(tables, chart, scratch, column)
        _fill(tables, weights, chart, scratch, column + 1)


@kernel
def _store(chart: Columns, scratch: Scratch, column: int) -> None:
    """Move the staged items into buckets, by a counting sort."""
    sizes, buckets, tally = chart.sizes, chart.buckets, scratch.tally
    first = last = sizes[BUCKETS]
    for node in scratch.staged_nodes[: sizes[STAGED]]:
        if tally[node] == 0:
            buckets[last, NODE] = node
            last += 1
        tally[node] += 1
    for bucket in range(first, last):
        node = buckets[bucket, NODE]
        buckets[bucket, BEGIN] = sizes[ITEMS]
        sizes[ITEMS] += tally[node]
        buckets[bucket, END] = sizes[ITEMS]
        tally[node] = buckets[bucket, BEGIN]
    for staged in range(sizes[STAGED]):
        node = scratch.staged_nodes[staged]
        chart.origins[tally[node]] = scratch.staged_origins[staged]
        chart.values[tally[node]] = scratch.staged_values[staged]
        tally[node] += 1
    for bucket in range(first, last):
        tally[buckets[bucket, NODE]] = 0
    sizes[BUCKETS] = chart.first_bucket[column + 1] = last
    sizes[STAGED] = 0


@kernel
def _look_ahead(tables: Tables, scratch: Scratch, word: int) -> None:
    """The left-corner filter: find the non-terminals that can start with a word."""
    can_start, pending = scratch.can_start, scratch.symbols
    can_start[:] = False
    count, symbol = 0, word
    while True:
        for parent in listed(tables.corner_of, symbol):
            if not can_start[parent]:
                can_start[parent] = True
                pending[count] = parent
                count += 1
        if count == 0:
            return
        count -= 1
        symbol = pending[count]


@kernel
def _index_waits(tables: Tables, chart: Columns, scratch: Scratch, column: int) -> None:
    """List a column's items under each symbol that they want and the next word can start."""
    word = chart.words[column]
    for bucket in range(chart.first_bucket[column], chart.first_bucket[column + 1]):
        state, begin, end = chart.buckets[bucket]
        if state >= len(tables.parent):
            continue
        for target in listed(tables.children, state):
            symbol = tables.last_symbol[target]
            if symbol > word:
                break
            if symbol != word and (symbol >= tables.nonterminals or not scratch.can_start[symbol]):
                continue
            for origin in chart.origins[begin:end]:
                if _is_viable(tables.owners, chart.predicted, scratch.viable, target, origin):
                    key, wait = min(symbol, tables.nonterminals), chart.sizes[WAITS]
                    row = chart.waits[wait]
                    row[NODE], row[BEGIN], row[END] = target, begin, end
                    row[NEXT] = chart.first_wait[column, key]
                    chart.first_wait[column, key] = wait
                    chart.sizes[WAITS] += 1
                    break


@kernel
def _predict(tables: Tables, chart: Columns, scratch: Scratch, column: int) -> None:
    """Mark the non-terminals that are wanted here, and their left corners."""
    predicted, pending = chart.predicted[column], scratch.symbols
    count = 0
    for symbol in range(tables.nonterminals):
        if chart.first_wait[column, symbol] != NONE or (column == 0 and symbol == START):
            predicted[symbol] = True
            pending[count] = symbol
            count += 1
    while count:
        count -= 1
        for corner in listed(tables.corners, pending[count]):
            if scratch.can_start[corner] and not predicted[corner]:
                predicted[corner] = True
                pending[count] = corner
                count += 1


@kernel
def _fill(tables: Tables, weights: Weights, chart: Columns, scratch: Scratch, column: int) -> None:
    # scan:  [α, i, j-1]  =>  [α w, i, j]
    scanning = chart.first_wait[column - 1, tables.nonterminals]
    rows = _advance(weights.semiring, chart, scratch, scanning, weights.one, column, 0)
    states = _open(tables, weights, scratch, chart.words[column - 1], weights.one, 0)
    for origin in range(column - 1, -1, -1):
        for row in range(rows):
            value = scratch.rows[row, origin]
            if value != ABSENT:
                states = _reach(tables, weights, scratch, scratch.row_states[row], value, states)
        if states:
            rows = _finish_span(tables, weights, chart, scratch, origin, column, states, rows)
            states = 0
    for state in scratch.row_states[:rows]:
        scratch.row_of[state] = NONE


@kernel
def _finish_span(
    tables: Tables,
    weights: Weights,
    chart: Columns,
    scratch: Scratch,
    origin: int,
    column: int,
    states: int,
    rows: int,
) -> int:
    """Turn a span's states into constituents, pass those on, and stage both."""
    semiring, predicted = weights.semiring, chart.predicted[origin]
    symbols = _complete(tables, weights, scratch, predicted, states)
    symbols = close(semiring, weights.unary, scratch.symbol_values, scratch.symbols, symbols)
    for symbol in scratch.symbols[:symbols]:
        value = scratch.symbol_values[symbol]
        scratch.symbol_values[symbol] = ABSENT
        if predicted[symbol]:
            _stage(chart, scratch, len(tables.parent) + symbol, origin, value)
            # The states opened here are not completed: the unary closure has done that.
            states = _open(tables, weights, scratch, symbol, value, states)
            wait = chart.first_wait[origin, symbol]
            rows = _advance(semiring, chart, scratch, wait, value, column, rows)
    for state in scratch.states[:states]:
        if _is_viable(tables.owners, chart.predicted, scratch.viable, state, origin):
            _stage(chart, scratch, state, origin, scratch.state_values[state])
        scratch.state_values[state] = ABSENT
    return rows


@inlined
def _complete(
    tables: Tables, weights: Weights, scratch: Scratch, predicted: np.ndarray, states: int
) -> int:
    # [α, i, j]  A -> α  =>  [A, i, j]
    semiring, count = weights.semiring, 0
    for index in range(states):
        state = scratch.states[index]
        for rule in listed(tables.completed, state):
            lhs = tables.rule_lhs[rule]
            if predicted[lhs]:
                value = times(semiring, scratch.state_values[state], weights.rules[rule])
                count = accumulate(
                    semiring, scratch.symbol_values, scratch.symbols, count, lhs, value
                )
    return count


@inlined
def _advance(
    semiring: Semiring,
    chart: Columns,
    scratch: Scratch,
    wait: int,
    value: float,
    column: int,
    rows: int,
) -> int:
    # [α, i, k]  [X, k, j]  =>  [α X, i, j]        This is the cubic loop.
    origins, values = chart.origins, chart.values
    while wait != NONE:
        target, begin, end, wait = chart.waits[np.uint32(wait)]
        if scratch.row_of[target] == NONE:
            scratch.row_of[target] = rows
            scratch.row_states[rows] = target
            scratch.rows[rows, :column] = ABSENT
            rows += 1
        row = scratch.rows[np.uint32(scratch.row_of[target])]
        items = range(np.uint32(begin), np.uint32(end))  # unsigned indices need no sign check
        if semiring.kind == BEST:
            for item in items:
                old, new = row[origins[item]], values[item] + value
                row[origins[item]] = old if old > new else new
        else:
            for item in items:
                new = times(semiring, values[item], value)
                row[origins[item]] = plus(semiring, row[origins[item]], new)
    return rows


@inlined
def _open(
    tables: Tables, weights: Weights, scratch: Scratch, symbol: int, value: float, states: int
) -> int:
    # [X, i, j]  α =>* ε  =>  [α X, i, j]
    for state in listed(tables.openings, symbol):
        opened = times(weights.semiring, weights.empty_state[tables.parent[state]], value)
        states = _reach(tables, weights, scratch, state, opened, states)
    return states


@inlined
def _reach(
    tables: Tables, weights: Weights, scratch: Scratch, state: int, value: float, states: int
) -> int:
    # [α, i, j]  β =>* ε  =>  [α β, i, j]
    semiring, values, present = weights.semiring, scratch.state_values, scratch.states
    states = accumulate(semiring, values, present, states, state, value)
    for skip in range(tables.skips.starts[state], tables.skips.starts[state + 1]):
        skipped = times(semiring, value, weights.skips[skip])
        states = accumulate(semiring, values, present, states, tables.skips.items[skip], skipped)
    return states


@inlined
def _stage(chart: Columns, scratch: Scratch, node: int, origin: int, value: float) -> None:
    staged = chart.sizes[STAGED]
    scratch.staged_nodes[staged] = node
    scratch.staged_origins[staged] = origin
    scratch.staged_values[staged] = value
    chart.sizes[STAGED] = staged + 1


@inlined
def _is_viable(
    owners: Lists, predicted: np.ndarray, viable: np.ndarray, state: int, origin: int
) -> bool:
    """Whether a rule through this state was predicted at this origin."""
    if viable[origin, state] == 0:
        viable[origin, state] = -1
        for lhs in listed(owners, state):
            if predicted[origin, lhs]:
                viable[origin, state] = 1
                break
    return viable[origin, state] > 0


@expanded
def listed(lists: Lists, key: int) -> Any:
    return lists.items[lists.starts[key] : lists.starts[key + 1]]
