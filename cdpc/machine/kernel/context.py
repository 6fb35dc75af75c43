"""The hidden layer's inputs.

Where no rule matches, the bits that stand for whole descriptions are off and say little. So the
hidden layer sees single atoms, and a little more of the state than a rule can: the cell that a skip
would bring into the window; the two words just read, where the fault often lies; and the last
token, because a question mark changes the parse.
"""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.rows import line_at
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.native.vectors import LINE, Lanes, nonzero_lanes, store
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights

_MOST_REGISTERS = 16
# The first signal of each group.
_REPEATED, _DEPTH, _POSITION, _REPAIRS, _STALLS, _LAST_REPAIR, _SINCE, _STAND_IN, _REGISTERS = (
    0, 5, 11, 16, 19, 23, 39, 44, 48,
)  # fmt: skip


@kernel
def next_token(s: State) -> int:
    """The first word in view that is not yet in a phrase, or the sentence's length."""
    item, token = s.counters[at.HEAD], s.counters[at.WORD_COUNT]
    for _ in range(at.CELL_VIEWS):
        if s.items[item, at.KIND] == at.WORD:
            return s.items[item, at.START]
        if s.items[item, at.END] != at.NONE:
            token = s.items[item, at.END] + 1
        item = s.items[item, at.NEXT]
    return token


@inlined
def _word(s: State, token: int) -> int:
    return at.FIRST_WORD + token if 0 <= token < s.counters[at.WORD_COUNT] else at.NOTHING


@inlined
def _turn_on(context: Array, number: int) -> None:
    context[0] += 1
    context[context[0]] = number


@inlined
def _show(net: Weights, atom: int, view: int) -> None:
    if net.first_inputs[atom] != at.NONE:
        _turn_on(net.context, net.first_inputs[atom] + view)


@inlined
def _show_block(s: State, net: Weights, view: int, block: int, atoms: int) -> None:
    if block == s.atoms.shape[1] - 1:
        _show(net, atoms, view)
        return
    while atoms:
        _show(net, block * at.ATOMS_PER_BLOCK + lowest_bit(atoms), view)
        atoms &= atoms - 1


@inlined
def _joined(s: State, entry: int, readings: int, block: int) -> Lanes:
    """A line of the atoms that any of these readings of a class has."""
    first, left = s.entries[entry, 0], readings & (1 << s.entries[entry, 1]) - 1
    line = line_at(s.readings, first + lowest_bit(left), block)
    while left & (left - 1):
        left &= left - 1
        line = line | line_at(s.readings, first + lowest_bit(left), block)
    return line


@kernel
def _list_view(
    g: Tables, s: State, net: Weights, view: int, item: int, entry: int, readings: int
) -> None:
    """The atoms of some readings of a class or, without a class, the item's own."""
    for first in range(0, s.atoms.shape[1], LINE):
        line = (
            line_at(s.atoms, item, first)
            if entry == at.NONE
            else _joined(s, entry, readings, first)
        )
        store(s.line, 0, line)
        lanes = nonzero_lanes(line)
        while lanes:
            _show_block(s, net, view, first + lowest_bit(lanes), s.line[lowest_bit(lanes)])
            lanes &= lanes - 1
    link = s.items[item, at.PACKETS]
    while link:
        _show(net, g.sizes[at.FIRST_PACKET_ATOM] + s.links[link, 0], view)
        link = s.links[link, 1]


@inlined
def _item_in_view(s: State, view: int, token: int) -> int:
    """Views 0-3 are the cells; 4-6 their preferred readings; 15-17 words with every reading."""
    if view == 3:
        return s.items[s.places[at.THIRD], at.NEXT]
    if view < 11:
        return s.places[view if view < 3 else view - 4]  # 7-10: current, parent, clause, last
    if view == 11:
        return s.items[s.places[at.PARENT], at.UP]
    if view == 12:
        return s.items[s.places[at.CURRENT], at.HELD_LAST]
    if view == 17:
        return _word(s, s.counters[at.WORD_COUNT] - 1)
    return _word(s, token - (2 if view == 13 else 0 if view == 16 else 1))


@kernel
def list_context(g: Tables, s: State, net: Weights) -> None:
    """Leave in `net.context` the number of inputs that are on, and then each."""
    net.context[0], token = 0, next_token(s)
    for view in range(at.VIEWS):
        item = _item_in_view(s, view, token)
        entry, readings = s.items[item, at.ENTRY], s.items[item, at.ALIVE]
        if at.CELL_VIEWS <= view < 7:
            readings &= -readings
        elif view >= 15 and item != at.NOTHING:
            entry, readings = s.items[item, at.CLASS], at.ALL_READINGS
        _list_view(g, s, net, view, item, entry, readings)
    _list_signals(s, net.context, token)


@inlined
def _list_signals(s: State, context: Array, token: int) -> None:
    for pair in range(_DEPTH):
        left, right = _word(s, token + pair - 3), _word(s, token + pair - 2)
        if left and right and s.items[left, at.CLASS] == s.items[right, at.CLASS]:
            _turn_on(context, _REPEATED + pair)
    _turn_on(context, min(_DEPTH + s.counters[at.DEPTH], _POSITION - 1))
    _turn_on(context, min(_POSITION + token, _REPAIRS - 1))
    _turn_on(context, min(_REPAIRS + s.counters[at.REPAIRS_MADE], _STALLS - 1))
    _turn_on(context, min(_STALLS + s.counters[at.STALLS], _LAST_REPAIR - 1))
    if s.counters[at.REPAIRS_MADE]:
        since = s.counters[at.TAKEN] - s.counters[at.TAKEN_AT_REPAIR]
        _turn_on(context, _LAST_REPAIR + 2 * s.counters[at.LAST_REPAIR] + (since > 1))
        _turn_on(context, min(_SINCE + since, _STAND_IN - 1))
    for place in range(_REGISTERS - _STAND_IN):
        if s.items[s.places[place if place <= at.THIRD else at.LAST], at.KIND] == at.STAND_IN:
            _turn_on(context, _STAND_IN + place)
    for register in range(min(len(s.places) - at.FIRST_REGISTER, _MOST_REGISTERS)):
        if s.places[at.FIRST_REGISTER + register] != at.NOTHING:
            _turn_on(context, _REGISTERS + register)


@kernel
def suspect_token(s: State, suspect: int) -> int:
    """The word that one of the blame outputs stands for."""
    token = 0
    if suspect < at.NEAR_SUSPECTS:
        token = next_token(s) + suspect - at.SUSPECTS_BEHIND
    elif suspect < at.SUSPECTS - 1:
        place = (at.FIRST, at.CURRENT, at.CLAUSE, at.LAST)[suspect - at.NEAR_SUSPECTS]
        token = s.items[s.places[place], at.START]
        token = next_token(s) if token == at.NONE else token
    return min(max(token, 0), s.counters[at.WORD_COUNT] - 1)
