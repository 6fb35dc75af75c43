"""Keeping the best item for each state, stack, context and position."""

from __future__ import annotations

from cdpc.meaning.kernel import layout as at
from cdpc.meaning.kernel.layout import Room
from cdpc.native.jit import inlined, kernel


@inlined
def candidate(room: Room, frame_of: int, previous: int, position: int, state: int) -> int:
    """Start a step from `previous`, with its costs and context, in the stack of `frame_of`."""
    items, new = room.items, len(room.items) - 1
    for column in (at.FRAME, at.OPENER, at.DEPTH, at.OPENED_AT):
        items[new, column] = items[frame_of, column]
    for column in (at.CONTEXT, at.IGNORED_WORDS, at.NAMES_AND_TEXTS, at.LETTERS_AND_TEXT):
        items[new, column] = items[previous, column]
    items[new, at.POSITION], items[new, at.STATE] = position, state
    items[new, at.PREVIOUS], items[new, at.STEP_START] = previous, items[frame_of, at.POSITION]
    return new


@kernel
def is_better(room: Room, one: int, other: int) -> bool:
    """By their costs, and then by their steps from the last."""
    items = room.items
    for _ in range(at.MOST_STEPS_COMPARED):
        if one == other or min(one, other) == at.NONE:
            break
        for column in range(at.IGNORED_WORDS, at.ITEM_COLUMNS):
            if items[one, column] != items[other, column]:
                return bool(items[one, column] < items[other, column])
        one, other = items[one, at.PREVIOUS], items[other, at.PREVIOUS]
    return False


@kernel
def append(room: Room, slot: int) -> int:
    """Make the candidate the last item of its position."""
    items, item, new = room.items, room.counters[at.ITEMS], len(room.items) - 1
    if item == new:
        room.counters[at.IS_FULL] = 1
        return new
    room.counters[at.ITEMS] += 1
    for column in range(at.ITEM_COLUMNS):
        items[item, column] = items[new, column]
    items[item, at.SLOT], items[item, at.NEXT_ITEM] = slot, at.NONE
    position, positions = items[item, at.POSITION], room.positions
    if positions[position, at.FIRST_ITEM] == at.NONE:
        positions[position, at.FIRST_ITEM] = item
    else:
        items[positions[position, at.LAST_ITEM], at.NEXT_ITEM] = item
    positions[position, at.LAST_ITEM] = item
    positions[position, at.DEEPEST] = max(positions[position, at.DEEPEST], items[item, at.DEPTH])
    room.counters[at.FURTHEST] = max(room.counters[at.FURTHEST], position)
    return item


@kernel
def _is_same_place(room: Room, one: int, other: int) -> bool:
    for column in range(at.CONTEXT + 1):
        if room.items[one, column] != room.items[other, column]:
            return False
    return True


@kernel
def offer(room: Room) -> None:
    """Keep the candidate, unless an item that is as good stands in its place."""
    items, new, last_slot = room.items, len(room.items) - 1, len(room.slots) - 1
    slot = items[new, at.CONTEXT] % 1_000_003
    for column in range(at.CONTEXT):
        slot = (slot + items[new, column]) * 1_103_515_245 % 2_147_483_647
    while True:
        slot = slot + 1 & last_slot
        item = room.slots[slot]
        if item >= room.counters[at.ITEMS] or items[item, at.SLOT] != slot:
            room.slots[slot] = append(room, slot)
            return
        if _is_same_place(room, new, item):
            break
    if is_better(room, new, item):
        items[item, at.OPENER] = items[new, at.OPENER]
        for column in range(at.PREVIOUS, at.ITEM_COLUMNS):
            items[item, column] = items[new, column]
