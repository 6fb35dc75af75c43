"""Viterbi's algorithm over the spans of a sentence and the states of the patterns.

Patterns do not recur, so a position has at most as many items as the grammar has states with its
patterns written out, times its contexts. The time is therefore linear in the sentence.
"""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.kernel.items import append, candidate, is_better, offer
from cdpc.meaning.kernel.layout import Automaton, Dictionary, Lists, Room
from cdpc.meaning.kernel.spans import after_spaces, find_spans, needs_no_space, starts_word
from cdpc.native.jit import inlined, kernel, scalar_entry


@kernel
def _option(a: Automaton, lists: Lists, state: int, context: int, is_boundary: bool) -> int:
    """The first alternative that may end in this state and context, or NONE."""
    for ending in range(a.states[state, at.FIRST_ENDING], a.states[state + 1, at.FIRST_ENDING]):
        holds = is_boundary or not a.endings[ending, at.ENDS_WORD]
        for test in range(a.endings[ending, at.FIRST_TEST], a.endings[ending, at.TESTS_END]):
            number = context >> a.tests[test, at.SHIFT] & a.tests[test, at.MASK]
            holds = holds and lists.outcomes[a.tests[test, at.FIRST_OUTCOME] + number] != 0
        if holds:
            return int(a.endings[ending, at.OPTION])
    return at.NONE


@kernel
def _end_patterns(a: Automaton, lists: Lists, room: Room, position: int, is_boundary: bool) -> None:
    """Return from each pattern that may end here. Inner ones go first, as they lead to outer."""
    items = room.items
    for depth in range(room.positions[position, at.DEEPEST], 0, -1):
        item = room.positions[position, at.FIRST_ITEM]
        while item != at.NONE:
            if items[item, at.DEPTH] == depth:
                option = _option(
                    a, lists, items[item, at.STATE], items[item, at.CONTEXT], is_boundary
                )
                if option != at.NONE:
                    _return(a, room, item, option)
            item = items[item, at.NEXT_ITEM]


@inlined
def _return(a: Automaton, room: Room, item: int, option: int) -> None:
    items, opener = room.items, room.items[item, at.OPENER]
    edge, caller = items[opener, at.STEP_EDGE], items[opener, at.PREVIOUS]
    new = candidate(room, caller, item, items[item, at.POSITION], a.edges[edge, at.TARGET])
    items[new, at.STEP_EDGE], items[new, at.STEP_PAYLOAD] = edge, option
    offer(room)


@kernel
def _may_start(a: Automaton, room: Room, edge: int) -> bool:
    for span in range(room.counters[at.SPANS]):
        if a.firsts[
            a.edges[edge, at.FIRSTS], room.spans[span, at.SPAN_SYMBOL] & at.FIRST_SLOTS - 1
        ]:
            return True
    return False


@inlined
def _call(a: Automaton, room: Room, item: int, edge: int) -> None:
    """No other item leads to the new one, so it needs no slot."""
    items, position = room.items, room.items[item, at.POSITION]
    new = candidate(room, item, item, position, a.edges[edge, at.CALLEE])
    items[new, at.FRAME] += a.edges[edge, at.FRAME_OFFSET]
    items[new, at.DEPTH] += 1
    items[new, at.NAMES_AND_TEXTS] += a.edges[edge, at.IS_TEXT]
    items[new, at.OPENER], items[new, at.OPENED_AT] = room.counters[at.ITEMS], position
    items[new, at.STEP_EDGE], items[new, at.STEP_PAYLOAD] = edge, 0
    append(room, at.NONE)


@kernel
def _take(a: Automaton, room: Room, item: int, edge: int, span: int) -> None:
    """Take a span and the rest of its symbol's, along an edge or, with NONE, as a skip."""
    items, spans = room.items, room.spans
    state = items[item, at.STATE] if edge == at.NONE else a.edges[edge, at.TARGET]
    while span != at.NONE:
        end = spans[span, at.END]
        new = candidate(room, item, item, end, state)
        items[new, at.CONTEXT] &= ~spans[span, at.REPLACED]
        items[new, at.CONTEXT] |= spans[span, at.OVERLAY]
        items[new, at.IGNORED_WORDS] += spans[span, at.IGNORED]
        items[new, at.LETTERS_AND_TEXT] -= spans[span, at.LETTERS]
        if edge != at.NONE and a.edges[edge, at.PREFERRED]:
            items[new, at.NAMES_AND_TEXTS] -= spans[span, at.LENGTH] * at.MAJOR
        if (
            a.settings[at.HAS_COMPOUNDS]
            and spans[span, at.SPAN_SYMBOL] >= a.settings[at.FIRST_PHRASE]
        ):
            room.positions[end, at.AFTER_NAME] = 1
        items[new, at.STEP_EDGE], items[new, at.STEP_PAYLOAD] = edge, spans[span, at.PAYLOAD]
        offer(room)
        span = spans[span, at.NEXT_SPAN]


@kernel
def _advance(a: Automaton, room: Room, item: int, is_boundary: bool, may_skip: bool) -> None:
    state = room.items[item, at.STATE]
    for edge in range(a.states[state, at.FIRST_EDGE], a.states[state + 1, at.FIRST_EDGE]):
        if a.edges[edge, at.SPACED] and not is_boundary:
            continue
        if a.edges[edge, at.CALLEE] != at.NONE:
            if _may_start(a, room, edge):
                _call(a, room, item, edge)
        elif room.first_span[a.edges[edge, at.SYMBOL]] != at.NONE:
            _take(a, room, item, edge, room.first_span[a.edges[edge, at.SYMBOL]])
    if may_skip and room.items[item, at.OPENER] != item:  # else the caller skips
        _take(a, room, item, at.NONE, room.first_span[at.SKIPPED])


@inlined
def _reset(room: Room, length: int, start: int, root: int, context: int) -> None:
    for counter in (at.ITEMS, at.NEXT_GIVEN, at.FURTHEST, at.COVERED, at.IS_FULL):
        room.counters[counter] = 0
    for position in range(length + 1):
        room.positions[position, at.FIRST_ITEM] = at.NONE
        room.positions[position, at.DEEPEST] = room.positions[position, at.AFTER_NAME] = 0
    items, new = room.items, len(room.items) - 1
    for column in range(at.ITEM_COLUMNS):
        items[new, column] = 0
    items[new, at.POSITION], items[new, at.STATE], items[new, at.CONTEXT] = start, root, context
    items[new, at.OPENER] = items[new, at.PREVIOUS] = at.NONE
    append(room, at.NONE)


@kernel
def _best_ending(a: Automaton, lists: Lists, room: Room, position: int) -> int:
    best, item = at.NONE, room.positions[position, at.FIRST_ITEM]
    while item != at.NONE:
        if room.items[item, at.DEPTH] == 0:
            ends = _option(a, lists, room.items[item, at.STATE], 0, True) != at.NONE
            if ends and (best == at.NONE or is_better(room, item, best)):
                best = item
        item = room.items[item, at.NEXT_ITEM]
    return best


@inlined
def _write_steps(room: Room, item: int) -> int:
    items, count = room.items, 0
    while items[item, at.PREVIOUS] != at.NONE:
        if items[item, at.OPENER] != item:
            room.steps[count, 0] = items[item, at.STEP_EDGE]
            room.steps[count, 1] = items[item, at.STEP_START]
            room.steps[count, 2] = items[item, at.POSITION]
            room.steps[count, 3] = items[item, at.STEP_PAYLOAD]
            count += 1
        item = items[item, at.PREVIOUS]
    return count


@inlined
def _advance_all(a: Automaton, text: Array, room: Room, position: int, is_boundary: bool) -> None:
    may_skip = starts_word(a, text, position) and room.first_span[at.SKIPPED] != at.NONE
    item = room.positions[position, at.FIRST_ITEM]
    while item != at.NONE:
        _advance(a, room, item, is_boundary, may_skip)
        item = room.items[item, at.NEXT_ITEM]


@scalar_entry
def search(
    a: Automaton,
    words: Dictionary,
    lists: Lists,
    given: Array2[np.int64],
    text: Array1[np.uint32],
    root: int,
    room: Room,
) -> int:
    """The number of steps in the best match of a text that ends in a space; NONE or NO_ROOM."""
    position = after_spaces(text, 0)
    _reset(room, len(text), position, root, lists.context)
    while position <= room.counters[at.FURTHEST] and not room.counters[at.IS_FULL]:
        is_reached = room.positions[position, at.FIRST_ITEM] != at.NONE
        is_boundary = is_reached and needs_no_space(a, text, room, position)
        if is_reached:
            _end_patterns(a, lists, room, position, is_boundary)
        # A name keeps its words from being skipped even where no pattern could take it.
        is_wanted = is_reached or (a.settings[at.SKIPS_ANY] and starts_word(a, text, position))
        if is_wanted and position < len(text):
            find_spans(a, words, lists.names, given, text, room, position)
            if not room.counters[at.IS_FULL]:
                _advance_all(a, text, room, position, is_boundary)
        position += 1
    if room.counters[at.IS_FULL]:
        return at.NO_ROOM
    best = _best_ending(a, lists, room, len(text))
    return at.NONE if best == at.NONE else _write_steps(room, best)
