"""Reading the state: places, descriptions, agreement and input bits."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array, Array1
from cdpc.machine.kernel.packets import is_in_play
from cdpc.machine.kernel.rows import line_at
from cdpc.native.jit import entry, inlined, kernel, lowest_bit
from cdpc.native.vectors import LINE, store
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@inlined
def item_at(s: State, place: int) -> int:
    if place <= at.THIRD:
        item = s.counters[at.HEAD]
        for _ in range(place):
            item = s.items[item, at.NEXT]
        return item
    top = s.counters[at.TOP]
    if place >= at.FIRST_REGISTER:
        return s.registers[top, place - at.FIRST_REGISTER]
    linked = s.items[top, at.UP + place - at.PARENT]  # read in any case, which spares a branch
    return top if place == at.CURRENT else linked


@inlined
def look(s: State) -> None:
    """Note the item at each place. Everything below reads the state through these."""
    first, top = s.counters[at.HEAD], s.counters[at.TOP]
    second = s.items[first, at.NEXT]
    s.places[at.FIRST], s.places[at.SECOND] = first, second
    s.places[at.THIRD], s.places[at.CURRENT] = s.items[second, at.NEXT], top
    for place in range(at.PARENT, at.FIRST_REGISTER):
        s.places[place] = s.items[top, at.UP + place - at.PARENT]
    for register in range(0, s.registers.shape[1], LINE):
        store(s.places, at.FIRST_REGISTER + register, line_at(s.registers, top, register))


@inlined
def describes(g: Tables, description: int, sets: Array, row: int) -> bool:
    branch = g.descriptions[description]
    while branch >= 0:
        block, wanted = g.branches[branch, 0], g.branches[branch, 1]
        found = sets[row, block]
        on = found == wanted if block == sets.shape[1] - 1 else found & wanted != 0
        branch = g.branches[branch, 3 if on else 2]
    return branch == at.HOLDS


@inlined
def fitting(g: Tables, s: State, item: int, description: int) -> int:
    """The item's readings that satisfy a description, as a mask."""
    entry = s.items[item, at.ENTRY]
    if entry == at.NONE:
        return 1 if describes(g, description, s.atoms, item) else 0
    found, left = 0, s.items[item, at.ALIVE]
    while left:
        if describes(g, description, s.readings, s.entries[entry, 0] + lowest_bit(left)):
            found |= left & -left
        left &= left - 1
    return found


@inlined
def atoms_block(s: State, item: int, reading: int, block: int) -> int:
    entry = s.items[item, at.ENTRY]
    if entry == at.NONE:
        return s.atoms[item, block]
    return s.readings[s.entries[entry, 0] + reading, block]


@kernel
def agreement_holds(g: Tables, s: State, agreement: int, left: int, right: int) -> bool:
    """Whether these readings of the agreement's two places are as it wants them."""
    left_item = s.places[g.agreements[agreement, 0]]
    right_item = s.places[g.agreements[agreement, 1]]
    left_values = right_values = shared = 0
    for block in range(s.atoms.shape[1]):
        values = g.masks[g.agreements[agreement, 2], block]
        if values:
            ours = atoms_block(s, left_item, left, block) & values
            theirs = atoms_block(s, right_item, right, block) & values
            left_values |= ours
            right_values |= theirs
            shared |= ours & theirs
    agree = shared != 0 or left_values == 0 or right_values == 0
    return agree == (g.agreements[agreement, 3] == 1)


@inlined
def _reading_of(place: int, first: int, second: int, third: int) -> int:
    if place > at.THIRD:
        return 0
    return lowest_bit(first if place == at.FIRST else second if place == at.SECOND else third)


@inlined
def _all_agree(g: Tables, s: State, joint: int, first: int, second: int, third: int) -> bool:
    for agreement in range(g.joints[joint, 3], g.joints[joint, 4]):
        left = _reading_of(g.agreements[agreement, 0], first, second, third)
        right = _reading_of(g.agreements[agreement, 1], first, second, third)
        if not agreement_holds(g, s, agreement, left, right):
            return False
    return True


@kernel
def solve_joint(g: Tables, s: State, joint: int) -> bool:
    """Leave in `s.fits` the readings of each cell that take part in an agreeing choice."""
    for cell in range(3):
        description = g.joints[joint, cell]
        s.fits[cell] = 1 if description == at.NONE else fitting(g, s, s.places[cell], description)
    kept_first = kept_second = kept_third = 0
    first = s.fits[0]
    while first:
        second = s.fits[1]
        while second:
            third = s.fits[2]
            while third:
                if _all_agree(g, s, joint, first, second, third):
                    kept_first |= first & -first
                    kept_second |= second & -second
                    kept_third |= third & -third
                third &= third - 1
            second &= second - 1
        first &= first - 1
    s.fits[0], s.fits[1], s.fits[2] = kept_first, kept_second, kept_third
    return kept_first != 0


@inlined
def holds_at(g: Tables, s: State, place: int, description: int) -> bool:
    if place >= at.FIRST:
        return fitting(g, s, s.places[place], description) != 0
    return solve_joint(g, s, description) if place == at.JOINT else is_in_play(g, s, description)


@inlined
def bit_is_on(g: Tables, s: State, bit: int) -> bool:
    return holds_at(g, s, g.bits[bit, 0], g.bits[bit, 1])


@inlined
def literals_hold(g: Tables, s: State, start: int, end: int) -> bool:
    literal = start
    while literal < end and bit_is_on(g, s, g.literals[literal, 0]) == g.literals[literal, 1]:
        literal += 1
    return literal == end


@kernel
def is_legal(g: Tables, s: State, template: int) -> bool:
    row = g.templates[template]
    return literals_hold(g, s, row[at.LEGAL_START], row[at.TESTS_END])


@entry
def write_bits(g: Tables, s: State, bits: Array1[np.uint8]) -> None:
    """The whole input vector."""
    for bit in range(len(g.bits)):
        bits[bit] = bit_is_on(g, s, bit)
