"""Finding the highest output, of the rules or of the net, while making few tests."""

from __future__ import annotations

from cdpc.machine.kernel.matching import atoms_block, holds_at
from cdpc.machine.kernel.memo import ALL_PASS, result_by_atoms, result_for
from cdpc.machine.kernel.packets import first_link
from cdpc.machine.kernel.rows import line_at
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.native.vectors import Lanes, nonzero_lanes, store
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@inlined
def _value(g: Tables, s: State, candidate: int) -> int:
    """An output's value, or 0 if it is illegal or its losses take it to the repairs' cap."""
    value, end = s.candidates[candidate, at.HIGHEST], s.candidates[candidate, at.RANGE_END]
    for test in range(s.candidates[candidate, at.RANGE_START], end):
        if holds_at(g, s, s.tests[test, 0], s.tests[test, 1]) != s.tests[test, 2]:
            value -= s.tests[test, 3]
            if value <= at.REPAIR_CAP:
                return 0
    return value


@inlined
def _passing(g: Tables, s: State, group: int) -> Lanes:
    """A bit for each member of a list that passes its grouped tests. Those past its end are on."""
    if group == at.NONE:
        return line_at(s.results, ALL_PASS, 0)
    line = line_at(s.results, result_for(g, s, group, s.places[at.FIRST]), 0)
    line = line & line_at(s.results, result_for(g, s, group + 1, s.places[at.SECOND]), 0)
    return line & line_at(s.results, result_by_atoms(g, s, group + 2, s.places[at.CURRENT]), 0)


@inlined
def _best_in_list(g: Tables, s: State, number: int, best: int, most: int) -> tuple[int, int]:
    """The best template so far and its value, after one more list of candidates."""
    passing = _passing(g, s, s.lists[number, at.FIRST_GROUP])
    store(s.line, 0, passing)
    lanes, end = nonzero_lanes(passing), s.lists[number, at.RANGE_END]
    while lanes:
        first = s.lists[number, at.RANGE_START] + lowest_bit(lanes) * at.ATOMS_PER_BLOCK
        members = s.line[lowest_bit(lanes)]
        while members:
            candidate = first + lowest_bit(members)
            if candidate >= end or s.candidates[candidate, at.HIGHEST] <= most:
                return best, most
            value = _value(g, s, candidate)
            if value > most:
                best, most = s.candidates[candidate, at.TEMPLATE], value
                if value == s.candidates[candidate, at.HIGHEST]:
                    return best, most
            members &= members - 1
        lanes &= lanes - 1
    return best, most


@kernel
def _list_for_word(s: State, low: int, high: int) -> int:
    """Of a range of lists, the one for the word in the first cell; or NONE."""
    word = atoms_block(s, s.places[at.FIRST], 0, s.atoms.shape[1] - 1)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if s.lists[middle, at.NEEDED_WORD] <= word else (low, middle)
    return low if s.lists[low, at.NEEDED_WORD] == word else at.NONE


@inlined
def highest_output(g: Tables, s: State, by_net: bool) -> tuple[int, int]:
    """The template whose output is legal, highest and above the repairs' cap, and its value."""
    best, most, link = at.NONE, at.REPAIR_CAP, first_link(s)
    while link:
        packet = by_net * len(s.is_listed) + s.links[link, 0]
        index = s.indexes[packet]
        while index < s.indexes[packet + 1]:
            number = s.indexes[index]
            if s.lists[number, at.NEEDED_WORD]:
                number = _list_for_word(s, number, s.indexes[index + 1])
            if number != at.NONE:
                best, most = _best_in_list(g, s, number, best, most)
            index += 2
        link = s.links[link, 1]
    return best, most


@kernel
def matching_template(g: Tables, s: State) -> int:
    """The first template in the total order that matches, or NONE."""
    return highest_output(g, s, False)[0]


@kernel
def winning_value(g: Tables, s: State) -> int:
    """That of the net's highest output."""
    return highest_output(g, s, True)[1]
