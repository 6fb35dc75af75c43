"""The net that chooses each move: its view of the state, one hidden layer, and a softmax."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.jit import by_reference, inlined, kernel
from cdpc.machine.kernel.layout import Array, Batch, State, Tables
from cdpc.machine.kernel.printing import NEWLINE, put, put_tree
from cdpc.machine.treebank.moves import is_legal, make, start

GAP_SLOTS = 3
"""The net sees the encoder's output where the current node starts and on each side of the cell."""
NAME_SLOTS = 15
SILVER_SLOT = NAME_SLOTS - 1
"""1 while training on another parser's trees, so that their quirks need not be learned."""
LENGTH_CLASSES = 12
_NEGLIGIBLE = -16.0
_VECTOR = 32


class Decider(NamedTuple):
    """Shapes: R rows of words, U hidden units, M moves."""

    gaps: Array
    """(R - 1, GAP_SLOTS, U): what each gap between words adds to the hidden layer in each slot."""
    names: Array
    """(NAME_SLOTS, names, U): the same for each label, tag and length."""
    weights: Array
    """(U + 1, M), with the bias last, and more columns to fill whole vectors."""
    seen_gaps: Array
    seen_names: Array
    hidden: Array
    active: Array
    """Scratch: the hidden units that are above zero."""
    scores: Array
    odds: Array
    """Each move's probability; 0 if it is illegal."""


def new_decider(gaps: Array, names: Array, weights: Array) -> Decider:
    units, moves = names.shape[2], weights.shape[1]
    seen = np.zeros(GAP_SLOTS, np.int64), np.zeros(NAME_SLOTS, np.int64)
    padded = np.pad(weights, ((0, 0), (0, -moves % _VECTOR)))
    hidden, scores, odds = (np.zeros(n, np.float32) for n in (units, padded.shape[1], moves))
    scratch = hidden, np.zeros(units, np.int64), scores, odds
    return Decider(gaps.reshape(-1, GAP_SLOTS, units), names, padded, *seen, *scratch)


@inlined
def _length_class(s: State, item: int) -> int:
    length, found = s.items[item, at.END] - s.items[item, at.START] + 1, 1
    while length > 1 and found < LENGTH_CLASSES - 1:
        length, found = length * 3 // 4, found + 1
    return found


@inlined
def _see_item(s: State, d: Decider, slot: int, item: int) -> None:
    d.seen_names[slot] = s.items[item, at.NAME]
    d.seen_names[slot + 1] = s.items[s.items[item, at.LAST_CHILD], at.NAME]


@kernel
def look(s: State, d: Decider, first_row: int) -> None:
    cell, node = s.counters[at.HEAD], s.counters[at.TOP]
    parent, second = s.items[node, at.UP], s.items[cell, at.NEXT]
    d.seen_gaps[0] = first_row - 1 + max(s.items[node, at.START], 0)
    d.seen_gaps[1] = first_row - 1 + s.items[cell, at.START]
    d.seen_gaps[2] = first_row + s.items[cell, at.END]
    _see_item(s, d, 0, cell)
    _see_item(s, d, 2, node)
    _see_item(s, d, 4, parent)
    d.seen_names[6] = s.items[s.items[cell, at.FIRST_CHILD], at.NAME]
    d.seen_names[7] = s.items[s.items[node, at.FIRST_CHILD], at.NAME]
    d.seen_names[8] = s.items[s.items[parent, at.UP], at.NAME]
    d.seen_names[9] = s.items[at.FIRST_WORD + s.items[cell, at.END], at.NAME]
    d.seen_names[10] = s.items[second, at.NAME]
    d.seen_names[11] = s.items[s.items[second, at.NEXT], at.NAME]
    d.seen_names[12], d.seen_names[13] = _length_class(s, cell), _length_class(s, node)


@inlined
def add_to(total: Array, more: Array) -> None:
    for unit in range(len(total)):
        total[unit] += more[unit]


@kernel
def _score(d: Decider) -> None:
    hidden, scores, weights = d.hidden, d.scores, d.weights
    hidden[:] = 0
    for slot in range(GAP_SLOTS):
        add_to(hidden, d.gaps[d.seen_gaps[slot], slot])
    for slot in range(NAME_SLOTS):
        add_to(hidden, d.names[slot, d.seen_names[slot]])
    scores[:] = 0
    add_to(scores, weights[len(hidden)])
    count = 0
    for unit in range(len(hidden)):  # without a branch, which could not be predicted
        d.active[count] = unit
        count += hidden[unit] > 0
    for unit in d.active[:count]:
        level, row = hidden[unit], weights[unit]
        for move in range(len(scores)):
            scores[move] += level * row[move]


@kernel
def weigh(s: State, d: Decider, tallest: int) -> int:
    """Set the odds for what `look` saw, and return the likeliest legal move."""
    _score(d)
    scores, odds, best, total = d.scores, d.odds, at.NONE, 0.0
    for move in range(len(odds)):
        odds[move] = is_legal(s, move, tallest)
        if odds[move] and (best == at.NONE or scores[move] > scores[best]):
            best = move
    for move in range(len(odds)):
        if odds[move]:
            lag = np.float64(scores[move] - scores[best])
            odds[move] = math.exp(lag) if lag > _NEGLIGIBLE else math.exp(_NEGLIGIBLE)
            total += odds[move]
    for move in range(len(odds)):
        odds[move] /= total
    return best


def parse_sentences(
    tables: Tables, state: State, decider: Decider, sentences: Batch, tallest: int, sure: Array
) -> int:
    """Print a tree a line, and return the bytes needed. `classes` holds the tags' names.

    `sure` gets, for each token, the probability of the moves made while it ended the first cell.
    """
    g, s, d = by_reference(tables), by_reference(state), by_reference(decider)
    batch, position = by_reference(sentences), 0
    for number in range(len(batch.starts) - 1):
        first, end = batch.starts[number], batch.starts[number + 1]
        start(s, batch.classes[first:end])
        sure[first:end] = 1
        while not s.counters[at.FINISHED]:
            look(s, d, first + number + 1)
            move = weigh(s, d, tallest)
            sure[first + s.items[s.counters[at.HEAD], at.END]] *= d.odds[move]
            make(s, move)
        position = put(batch.output, put_tree(g, s, batch, position, first), NEWLINE)
    return position
