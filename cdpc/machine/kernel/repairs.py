"""The steps that are open where no rule matches, and taking any step."""

from __future__ import annotations

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel import moves
from cdpc.machine.kernel.jit import inlined, kernel
from cdpc.machine.kernel.layout import Array, State, Tables
from cdpc.machine.kernel.matching import is_legal, next_packet
from cdpc.machine.kernel.nearest import count_misses

MOST_STALLS = 4
"""Repairs in a row that may pass without taking a word or lowering the stack."""


@inlined
def is_over(s: State) -> bool:
    return s.counters[at.FINISHED] == 1 or (
        s.counters[at.HEAD] == at.NOTHING and s.counters[at.TOP] == at.BOTTOM
    )


@inlined
def is_over_budget(s: State) -> bool:
    return s.counters[at.STEPS] >= at.STEPS_AT_START + at.STEPS_PER_WORD * s.counters[at.TAKEN]


@inlined
def has_room(g: Tables, s: State) -> bool:
    return s.counters[at.ITEM_COUNT] + g.sizes[at.MOST_NEW_ITEMS] <= len(s.items)


@inlined
def passing_step(g: Tables, s: State) -> int:
    """Skip a cell or, with none left, close a node. Enough of these end any parse."""
    return len(g.templates) + (at.SKIP if s.counters[at.HEAD] != at.NOTHING else at.CLOSE)


@inlined
def is_stalled(s: State) -> bool:
    return (
        s.counters[at.STALLS] >= MOST_STALLS and s.counters[at.DEPTH] >= s.counters[at.LOWEST_DEPTH]
    )


@kernel
def mark_legal_repairs(g: Tables, s: State, legal: Array) -> None:
    """Set 1 for each repair that is open, and 0 for the others."""
    first_stand_in = at.FIRST_FORCED + len(g.templates)
    for repair in range(len(legal)):
        legal[repair] = repair >= first_stand_in and not is_stalled(s)
    legal[passing_step(g, s) - len(g.templates)] = 1
    if is_stalled(s):
        return
    legal[at.CLOSE] = legal[at.DROP_OPEN] = s.counters[at.TOP] != at.BOTTOM
    packet = next_packet(g, s, at.NONE)
    while packet != at.NONE:
        for member in range(g.members[packet], g.members[packet + 1]):
            legal[at.FIRST_FORCED + g.members[member]] = is_legal(g, s, g.members[member])
        packet = next_packet(g, s, packet)


@inlined
def _skip(g: Tables, s: State) -> None:
    item = moves.take_first(s)
    if s.items[item, at.KIND] == at.NODE:
        moves.adopt(g, s, item)
    else:
        cover = moves.new_item(s, at.NODE, at.SKIPPED_NAME)
        moves.append_child(s, cover, item)
        moves.append_child(s, s.counters[at.TOP], cover)


@inlined
def _close(g: Tables, s: State) -> None:
    if s.items[s.counters[at.TOP], at.HELD_FIRST] != at.NOTHING:
        moves.drop(s)  # the cells it left behind must be attached first
        return
    moves.adopt(g, s, moves.pop(s))
    if s.counters[at.TOP] == at.BOTTOM:
        moves.restart_packets(g, s)


@kernel
def _repair(g: Tables, s: State, stand_ins: Array, repair: int) -> int:
    """Carry out a repair, or return the template that it forces."""
    if s.counters[at.DEPTH] < s.counters[at.LOWEST_DEPTH]:
        s.counters[at.STALLS], s.counters[at.LOWEST_DEPTH] = 0, s.counters[at.DEPTH]
    s.counters[at.STALLS] += 1
    if repair == at.SKIP:
        _skip(g, s)
    elif repair == at.CLOSE:
        _close(g, s)
    elif repair == at.DROP_OPEN:
        moves.drop(s)
    elif repair < at.FIRST_FORCED + len(g.templates):
        return repair - at.FIRST_FORCED
    else:
        entry = stand_ins[repair - at.FIRST_FORCED - len(g.templates)]
        word = moves.new_word(s, at.STAND_IN, entry)
        s.items[word, at.NEXT] = s.counters[at.HEAD]
        s.counters[at.HEAD] = word
    return at.NONE


@kernel
def take_step(g: Tables, s: State, stand_ins: Array, step: int) -> None:
    """Take a legal step. The state must have been looked at, and have room."""
    s.counters[at.STEPS] += 1
    template = step
    if step >= len(g.templates):
        template = _repair(g, s, stand_ins, step - len(g.templates))
    if template != at.NONE:
        if not moves.narrow(g, s, template):
            count_misses(g, s, template)  # leaves the readings that fail fewest tests
            moves.keep_fits(s)
        moves.act(g, s, template)
