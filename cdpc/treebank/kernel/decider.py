"""The net that chooses each move: its view of the state, one hidden layer, and a softmax."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2, Array3, aligned_copy
from cdpc.machine.kernel.exponential import exponential
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.native.signatures import blank
from cdpc.native.vectors import LANES, above, highest, larger, load, smaller, store, total
from cdpc.program import layout as at
from cdpc.program.layout import State
from cdpc.treebank.kernel.moves import MOVE_KINDS, is_legal, move_kinds

GAP_SLOTS = 3
"""The net sees the encoder's output where the current node starts and on each side of the cell."""
NAME_SLOTS = 15
SILVER_SLOT = NAME_SLOTS - 1
"""1 while training on another parser's trees, so that their quirks need not be learned."""
LENGTH_CLASSES = 12
_NEGLIGIBLE = -16.0
_LOWEST = np.float32(-1e30)


class Decider(NamedTuple):
    """Shapes: R rows of words, U hidden units, M moves."""

    gaps: Array3[np.float32]
    """(R - 1, GAP_SLOTS, U): what each gap between words adds to the hidden layer in each slot."""
    names: Array3[np.int16]
    """(NAME_SLOTS, names, U): the same for each label, tag and length. Training uses floats."""
    name_step: float
    weights: Array2[np.float32]
    """(U + 1, M), with the bias last, and more columns to fill whole vectors."""
    seen_gaps: Array1[np.int64]
    seen_names: Array1[np.int64]
    hidden: Array1[np.float32]
    active: Array1[np.int64]
    """Scratch: the hidden units that are above zero."""
    ceilings: Array2[np.float32]
    """For each set of legal kinds of move, the most that each move may score."""
    scores: Array1[np.float32]
    """Scratch, in whole vectors. It ends up holding the odds."""
    odds: Array1[np.float32]
    """A view of `scores`: each move's probability; 0 if it is illegal."""


def short_names(names: Array) -> tuple[Array, float]:
    """In 16 bits, with a step so coarse that no sum of them overflows."""
    exact = names.astype(np.float64)
    step = float(abs(exact).max(axis=1).sum(axis=0).max()) / (2**15 - NAME_SLOTS) or 1.0
    return aligned_copy(np.rint(exact / step).astype(np.int16)), step


def new_decider(gaps: Array, weights: Array, names: Array, name_step: float = 1.0) -> Decider:
    moves = weights.shape[1]
    padded = aligned_copy(np.pad(weights, ((0, 0), (0, -moves % LANES))))
    ceilings = np.full((1 << MOVE_KINDS, padded.shape[1]), -np.inf, np.float32)
    is_allowed = np.arange(len(ceilings))[:, None] >> move_kinds(moves) & 1
    ceilings[:, :moves][is_allowed == 1] = -_LOWEST
    fixed = {"names": names, "name_step": name_step, "weights": padded, "ceilings": ceilings}
    return with_scratch(blank(Decider)._replace(**fixed, odds=np.zeros(moves, np.float32)), gaps)


def with_scratch(d: Decider, gaps: Array) -> Decider:
    """One with the same weights, which another thread can use."""
    units, scores = d.names.shape[2], np.zeros(d.weights.shape[1], np.float32)
    return d._replace(
        gaps=gaps.reshape(-1, GAP_SLOTS, units),
        seen_gaps=np.zeros(GAP_SLOTS, np.int64),
        seen_names=np.zeros(NAME_SLOTS, np.int64),
        hidden=np.zeros(units, np.float32),
        active=np.zeros(units, np.int64),
        scores=scores,
        odds=scores[: len(d.odds)],
    )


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
def _fill_hidden(d: Decider) -> int:
    """Returns the number of active units."""
    units, count = len(d.hidden), 0
    for first in range(0, units, LANES):
        named = load(d.names, d.seen_names[0] * units + first)
        for slot in range(1, NAME_SLOTS):
            row = slot * d.names.shape[1] + d.seen_names[slot]
            named = named + load(d.names, row * units + first)
        levels = named * d.name_step
        for slot in range(GAP_SLOTS):
            levels = levels + load(d.gaps, (d.seen_gaps[slot] * GAP_SLOTS + slot) * units + first)
        store(d.hidden, first, levels)
        on = above(levels, 0)
        while on:
            d.active[count], count = first + lowest_bit(on), count + 1
            on &= on - 1
    return count


@inlined
def _score(d: Decider, ceilings: Array) -> np.float32:
    """Returns the best legal score."""
    count, moves, best = _fill_hidden(d), len(d.scores), _LOWEST
    for first in range(0, moves, LANES):
        scores = load(d.weights, len(d.hidden) * moves + first)
        for place in range(count):
            unit = np.uint64(d.active[place])
            scores = scores + load(d.weights, d.active[place] * moves + first) * d.hidden[unit]
        scores = smaller(larger(scores, _LOWEST), load(ceilings, first))
        store(d.scores, first, scores)
        best = max(best, highest(scores))
    return best


@kernel
def weigh(s: State, d: Decider, tallest: int) -> int:
    """Set the odds for what `look` saw, and return the likeliest legal move."""
    legal = 0
    for kind in range(MOVE_KINDS):
        legal |= is_legal(s, kind, tallest) << kind
    ceilings = d.ceilings[legal]
    top, best, whole = _score(d, ceilings), at.NONE, np.float32(0)
    for first in range(0, len(d.scores), LANES):
        scores = load(d.scores, first)
        winners = ~above(top, scores) & (1 << LANES) - 1
        if winners and best == at.NONE:
            best = first + lowest_bit(winners)
        odds = larger(
            smaller(exponential(larger(scores - top, _NEGLIGIBLE)), load(ceilings, first)), 0
        )
        store(d.scores, first, odds)
        whole += total(odds)
    for first in range(0, len(d.scores), LANES):
        store(d.scores, first, load(d.scores, first) * (1 / whole))
    return best
