"""Making a group of tests on one place, and remembering the result for that place's content.

A packet may bring hundreds of templates into play. Their tests on one place form a group, whose
result is one line with a bit for each template that passes. Contents are many and results are few,
so each result is stored once. The memo only saves work: no choice depends on it.
"""

from __future__ import annotations

from cdpc.machine.kernel.matching import holds_at
from cdpc.machine.kernel.rows import clear_row, copy_row, line_at, put_line
from cdpc.native.jit import inlined, kernel
from cdpc.native.vectors import LINE, Lanes, digest, nonzero_lanes
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables

PROBES = 8
"""Rows tried from a hash on."""
UNSTORED, ALL_PASS, FIRST_STORED = range(3)
"""Rows of the results. The first holds the latest, and stands for it if there is no room."""
_OWNER, _RESULT, KEY = range(3)
"""Columns of the memo by atoms: the group plus 1, or 0 in a free row; then the content."""
_FEW_TESTS = 2
_LOW_HALF, _MULTIPLIER = 2**32 - 1, 1_640_531_527


@inlined
def scrambled(number: int) -> int:
    """A hash of 32 bits. No product overflows, so that plain Python agrees with native code."""
    return ((number ^ number >> 31) & _LOW_HALF) * _MULTIPLIER & _LOW_HALF


@inlined
def _make_tests(g: Tables, s: State, group: int) -> None:
    copy_row(s.results, UNSTORED, s.results, ALL_PASS)
    place, description, holds = s.groups[group, at.PLACE], at.NONE, False
    for test in range(s.groups[group, at.RANGE_START], s.groups[group, at.RANGE_END]):
        if s.group_tests[test, 0] != description:
            description = s.group_tests[test, 0]
            holds = holds_at(g, s, place, description)
        failing = s.group_tests[test, 3] * (holds != s.group_tests[test, 1])
        s.results[UNSTORED, s.group_tests[test, 2]] &= ~failing


@kernel
def _new_result(g: Tables, s: State, group: int) -> int:
    _make_tests(g, s, group)
    line, index = line_at(s.results, UNSTORED, 0), s.result_index
    home = 1 + (scrambled(digest(line)) * (len(index) - 1 - PROBES) >> 32)
    for slot in range(home, home + PROBES):
        if index[slot] == UNSTORED:
            if index[0] == len(s.results):
                break
            put_line(s.results, index[0], 0, line)
            index[slot], index[0] = index[0], index[0] + 1
        if not nonzero_lanes(line ^ line_at(s.results, index[slot], 0)):
            return int(index[slot])
    return UNSTORED


@inlined
def _signature(s: State, group: int, item: int, block: int) -> Lanes:
    """A group tests few atoms, so few items look different to it."""
    return line_at(s.atoms, item, block) & line_at(s.group_atoms, group, block)


@inlined
def _is_row_of(s: State, row: int, group: int, item: int) -> bool:
    for block in range(0, s.atoms.shape[1], LINE):
        if nonzero_lanes(line_at(s.by_atoms, row, KEY + block) ^ _signature(s, group, item, block)):
            return False
    return s.by_atoms[row, _OWNER] == group + 1


@kernel
def _claim(g: Tables, s: State, row: int, group: int, item: int) -> int:
    result = _new_result(g, s, group)
    if result != UNSTORED:
        s.by_atoms[row, _OWNER], s.by_atoms[row, _RESULT] = group + 1, result
        for block in range(0, s.atoms.shape[1], LINE):
            put_line(s.by_atoms, row, KEY + block, _signature(s, group, item, block))
    return result


@inlined
def result_by_atoms(g: Tables, s: State, group: int, item: int) -> int:
    """The row of `s.results` for a group, given the item at its place."""
    hashed = int(group)
    for block in range(0, s.atoms.shape[1], LINE):
        hashed = scrambled(hashed + digest(_signature(s, group, item, block)))
    row = home = hashed * (len(s.by_atoms) - PROBES) >> 32
    while not _is_row_of(s, row, group, item):
        if s.by_atoms[row, _OWNER] == 0 or row == home + PROBES - 1:
            return _claim(g, s, row, group, item)
        row += 1
    return s.by_atoms[row, _RESULT]


@inlined
def result_for(g: Tables, s: State, group: int, item: int) -> int:
    """The same, for an item that may be a word that has not settled."""
    entry, alive = s.items[item, at.ENTRY], s.items[item, at.ALIVE]
    if entry != at.NONE:
        if entry < s.by_class.shape[1] and alive + 1 == 1 << s.entries[entry, 1]:
            if not s.by_class[group, entry]:
                s.by_class[group, entry] = _new_result(g, s, group)
            return s.by_class[group, entry]
        # Its row of atoms is not yet in use, so a key can stand where its quoted word will.
        clear_row(s.atoms, item)
        s.atoms[item, s.atoms.shape[1] - 1] = ~(int(alive) << 32 | int(entry))
    return result_by_atoms(g, s, group, item)


@inlined
def result_of(g: Tables, s: State, group: int) -> int:
    """The same, for any group. Agreements, packets and a very few tests are not looked up."""
    place, start = s.groups[group, at.PLACE], s.groups[group, at.RANGE_START]
    if place < at.FIRST or s.groups[group, at.RANGE_END] - start <= _FEW_TESTS:
        _make_tests(g, s, group)
        return UNSTORED
    return result_for(g, s, group, s.places[place])
