"""Which moves are right in any state, even after mistakes, and a pass that learns from them.

This is a dynamic oracle in the sense of Goldberg and Nivre: the net follows its own choices,
and is taught to put its probability on the set of right moves.
"""

from __future__ import annotations

from typing import NamedTuple

from cdpc.arrays import Array
from cdpc.native.jit import kernel
from cdpc.program import layout as at
from cdpc.program.layout import State
from cdpc.treebank.kernel.decider import GAP_SLOTS, NAME_SLOTS, SILVER_SLOT, Decider, look, weigh
from cdpc.treebank.kernel.moves import (
    ATTACH,
    ATTACH_AND_DROP,
    FIRST_CREATE,
    FIRST_PHRASE,
    make,
    start,
)
from cdpc.treebank.training import dependencies as span

_START, _END, _PHRASE = range(3)
GOLD, SILVER, DEPENDENCIES = range(3)
KIND, LENGTH, BRACKETS_END, FLAGS_END = range(4)
_LEARNED = 0.999
"""A step whose right moves have this much probability is not worth a gradient."""


class Gold(NamedTuple):
    """What is known of a batch of B sentences, padded to T words."""

    sentences: Array
    """A row each: KIND, LENGTH, and where its brackets and flags end."""
    tags: Array
    """(B, T): the name of each word's tag, as the net chose it."""
    brackets: Array
    flags: Array
    weights: Array
    """How much each kind of example counts."""
    chances: Array
    """A random number for each step. At 1 or more, the step takes a right move."""
    right: Array
    """Scratch: which moves are right."""


class Steps(NamedTuple):
    """A row for each step that has something to teach."""

    gaps: Array
    names: Array
    is_allowed: Array
    targets: Array
    """The odds among the right moves alone, times the step's weight."""


@kernel
def _next_above(s: State, brackets: Array) -> int:
    """The innermost bracket that starts with the first cell and is still to be built.

    A node stands in for the bracket at its own height, unless a higher one has its label.
    """
    cell = s.counters[at.HEAD]
    first, end = s.items[cell, at.START], s.items[cell, at.END] + 1
    height, found, is_matched = 0, at.NONE, False
    for row in range(len(brackets)):
        if brackets[row, _START] != first or brackets[row, _END] < end:
            continue
        height += 1
        is_level = brackets[row, _END] == end
        is_alike = is_level and FIRST_PHRASE + brackets[row, _PHRASE] == s.items[cell, at.NAME]
        if is_alike and not is_matched and height >= s.items[cell, at.HEIGHT]:
            found, is_matched = at.NONE, True
        elif found == at.NONE and not (is_level and height <= s.items[cell, at.HEIGHT]):
            found = row
    return found


@kernel
def _due_end(s: State, brackets: Array, end: int) -> int:
    """Where the current node should end: as its bracket does, or one that it stands in for."""
    node, due = s.counters[at.TOP], at.NONE
    for row in range(len(brackets)):
        if brackets[row, _START] == s.items[node, at.START] and brackets[row, _END] >= end:
            if FIRST_PHRASE + brackets[row, _PHRASE] == s.items[node, at.NAME]:
                return brackets[row, _END]
            due = brackets[row, _END] if due == at.NONE else due
    for row in range(len(brackets)):
        if brackets[row, _START] < s.items[node, at.START] and brackets[row, _END] == end:
            return end  # a wrong node must not hold up the ones around it
    return due


@kernel
def mark_by_brackets(s: State, brackets: Array, right: Array) -> None:
    end = s.items[s.counters[at.HEAD], at.END] + 1
    right[:] = False
    row = _next_above(s, brackets)
    if row != at.NONE:
        right[FIRST_CREATE + 2 * brackets[row, _PHRASE] + (brackets[row, _END] == end)] = True
    else:
        due = _due_end(s, brackets, end)
        right[ATTACH] = due != end
        right[ATTACH_AND_DROP] = due <= end


@kernel
def mark_by_flags(s: State, flags: Array, right: Array) -> None:
    cell, side = s.counters[at.HEAD], s.counters[at.WORD_COUNT] + 1
    first, end = s.items[cell, at.START], s.items[cell, at.END] + 1
    opened = max(s.items[s.counters[at.TOP], at.START], 0)
    own, joined = flags[first * side + end], flags[opened * side + end]
    for move in range(FIRST_CREATE, len(right)):
        right[move] = own & (span.MAY_END if move & 1 else span.MAY_GO_ON) != 0
    has_words = not flags[opened * side + first] & span.ONLY_PUNCTUATION
    may_attach = not (has_words and own & span.STARTS_LONGER)
    must_end = has_words and joined & span.MUST_END != 0 and not own & span.ONLY_PUNCTUATION
    right[ATTACH] = may_attach and joined & span.MAY_GO_ON != 0 and not must_end
    right[ATTACH_AND_DROP] = may_attach and joined & span.MAY_END != 0


@kernel
def set_unary_moves_aside(odds: Array, best: int) -> float:
    """Rescale the odds to leave out new nodes of one child, and return the probability left.

    Dependencies allow any number of those, so the net would learn to dodge hard choices by
    piling them up. Where it wants one anyway, there is nothing to teach.
    """
    is_unary, left = best >= FIRST_CREATE and best & 1 == 1, 0.0
    for move in range(len(odds)):
        if is_unary or (move >= FIRST_CREATE and move & 1):
            odds[move] = 0
        left += odds[move]
    for move in range(0 if is_unary else len(odds)):
        odds[move] /= left
    return left


@kernel
def _choose(odds: Array, right: Array, best: int, chance: float) -> int:
    """Sample a move; or, where `chance` is 1 or more, take the likeliest right one."""
    chosen = at.NONE
    for move in range(len(odds)):
        if chance < 1:
            chance -= odds[move]
            if chance < 0:
                return move
        elif right[move] and odds[move] > (0 if chosen == at.NONE else odds[chosen]):
            chosen = move
    return best if chosen == at.NONE else chosen


@kernel
def _note(d: Decider, right: Array, weight: float, record: Steps, step: int) -> bool:
    """Record the step, if it has something to teach."""
    share = 0.0
    for move in range(len(right)):
        share += d.odds[move] * right[move]
    if not 0 < share < _LEARNED:
        return False
    for move in range(len(right)):
        record.is_allowed[step, move] = d.odds[move] > 0
        record.targets[step, move] = weight * d.odds[move] * right[move] / share
    for slot in range(GAP_SLOTS):
        record.gaps[step, slot] = d.seen_gaps[slot]
    for slot in range(NAME_SLOTS):
        record.names[step, slot] = d.seen_names[slot]
    return True


@kernel
def _tell_source(d: Decider, kind: int) -> None:
    d.seen_names[SILVER_SLOT] = kind == SILVER


@kernel
def explore(s: State, d: Decider, gold: Gold, record: Steps, tallest: int) -> int:
    """Parse each sentence, and return the number of steps recorded."""
    steps = noted = brackets_start = flags_start = 0
    for number in range(len(gold.sentences)):
        sentence, first = gold.sentences[number], number * (gold.tags.shape[1] + 1) + 1
        kind = sentence[KIND]
        start(s, gold.tags[number][: sentence[LENGTH]])
        _tell_source(d, kind)
        while not s.counters[at.FINISHED]:
            look(s, d, first)
            best, weight = weigh(s, d, tallest), gold.weights[kind]
            if kind == DEPENDENCIES:
                mark_by_flags(s, gold.flags[flags_start : sentence[FLAGS_END]], gold.right)
                weight *= set_unary_moves_aside(d.odds, best)
            else:
                brackets = gold.brackets[brackets_start : sentence[BRACKETS_END]]
                mark_by_brackets(s, brackets, gold.right)
            noted += _note(d, gold.right, weight, record, noted)
            chance = 1.0 if kind == DEPENDENCIES else gold.chances[steps % len(gold.chances)]
            make(s, _choose(d.odds, gold.right, best, chance))
            steps += 1
        brackets_start, flags_start = sentence[BRACKETS_END], sentence[FLAGS_END]
    return noted
