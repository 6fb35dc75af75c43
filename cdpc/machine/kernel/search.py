"""Finding the highest output, of the rules or of the net, while making few tests."""

from __future__ import annotations

from cdpc.machine.kernel.matching import atoms_block, holds_at
from cdpc.machine.kernel.memo import (
    find_cell_rows,
    find_node_row,
    note_pass,
    passed,
    rule_out,
    ruled_out,
)
from cdpc.machine.kernel.packets import first_link
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@inlined
def _value(g: Tables, s: State, output: int, column: int, member: int) -> int:
    """An output's value, or 0 if it is illegal or one loss alone takes it to the repairs' cap."""
    value = highest = s.outputs[output, at.HIGHEST]
    test = covered_end = s.outputs[output, at.RANGE_START]
    if column:
        covered_end = s.outputs[output, at.COVERED_END]
        test = covered_end if passed(s, column) & member else test
    while test < s.outputs[output, at.RANGE_END]:
        if holds_at(g, s, s.tests[test, 0], s.tests[test, 1]) != s.tests[test, 2]:
            if highest - s.tests[test, 3] <= at.REPAIR_CAP:
                if test < covered_end:
                    rule_out(s, s.tests[test, 0], column, member)
                return 0
            value -= s.tests[test, 3]
        test += 1
        if test == covered_end and value == highest:
            note_pass(s, column, member)
    return value


@inlined
def _best_in_list(g: Tables, s: State, number: int, best: int, most: int) -> tuple[int, int]:
    """The best output so far and its value, after one more list of candidates."""
    for block in range(s.candidates[number], s.candidates[number + 1], 3):
        first, members, column = (
            s.candidates[block],
            s.candidates[block + 1],
            s.candidates[block + 2],
        )
        if s.outputs[first, at.HIGHEST] <= most:
            break
        if column:
            members &= ~ruled_out(s, column)
        while members:
            output = first + lowest_bit(members)
            if s.outputs[output, at.HIGHEST] <= most:
                break
            value = _value(g, s, output, column, members & -members)
            if value > most:
                best, most = output, value
            members &= members - 1
    return best, most


@inlined
def _list_for_word(s: State, index: int, word: int) -> int:
    """The list that one of `s.indexes` has for a word, or NONE."""
    low, high = s.indexes[index], s.indexes[index + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if s.index_words[middle] <= word else (low, middle)
    return 2 * len(s.is_listed) + low if s.index_words[low] == word else at.NONE


@inlined
def highest_template(g: Tables, s: State, by_net: bool) -> int:
    """The template whose output is legal, highest and above the repairs' cap; or NONE."""
    find_cell_rows(s, by_net)
    word = atoms_block(s, s.places[at.FIRST], 0, s.atoms.shape[1] - 1)
    best, most, link = at.NONE, at.REPAIR_CAP, first_link(s)
    while link:
        own = by_net * len(s.is_listed) + s.links[link, 0]
        find_node_row(s, by_net, own)
        # The packet's own list comes in the turn before its first index.
        first = s.indexes[own]
        for index in range(first - 2, s.indexes[own + 1] if word else first, 2):
            number = own if index < first else _list_for_word(s, index, word)
            if number != at.NONE:
                best, most = _best_in_list(g, s, number, best, most)
        link = s.links[link, 1]
    return at.NONE if best == at.NONE else s.outputs[best, at.TEMPLATE]


@kernel
def matching_template(g: Tables, s: State) -> int:
    """The first template in the total order that matches, or NONE."""
    return highest_template(g, s, False)
