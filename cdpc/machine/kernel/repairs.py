"""The steps that are open where no rule matches, and taking any step."""

from __future__ import annotations

from cdpc.machine.kernel import moves
from cdpc.machine.kernel.matching import is_legal, item_at
from cdpc.machine.kernel.nearest import count_misses, nearest_alternative
from cdpc.machine.kernel.packets import list_members
from cdpc.native.jit import inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights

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
    used = max(s.counters[at.ITEM_COUNT], s.counters[at.LINK_COUNT] + 1)
    return used + g.sizes[at.MOST_NEW_ITEMS] <= len(s.items)


@inlined
def passing_step(g: Tables, s: State) -> int:
    """Skip a cell or, with none left, close a node. Enough of these end any parse."""
    return len(g.templates) + (at.SKIP if s.counters[at.HEAD] != at.NOTHING else at.CLOSE)


@inlined
def is_stalled(s: State) -> bool:
    return (
        s.counters[at.STALLS] >= MOST_STALLS and s.counters[at.DEPTH] >= s.counters[at.LOWEST_DEPTH]
    )


@inlined
def _open(net: Weights, repair: int) -> None:
    net.open[0] += 1
    net.open[net.open[0]], net.repairs[repair] = repair, 1


@inlined
def can_skip(s: State, cell: int) -> bool:
    """Past the first cell, a word can be skipped only behind something that prints."""
    return s.items[s.places[cell], at.KIND] == at.WORD and (
        s.items[s.places[cell - 1], at.END] != at.NONE
    )


@inlined
def _is_plain_word(s: State, item: int) -> bool:
    is_open = s.items[item, at.ENTRY] != at.NONE and s.items[item, at.PARTNER] == at.NOTHING
    return is_open and s.items[item, at.KIND] == at.WORD


@kernel
def list_legal_repairs(g: Tables, s: State, net: Weights) -> None:
    """Fill `net.open`, and leave 1 in `net.repairs` for each repair in it."""
    for listed in range(1, net.open[0] + 1):
        net.repairs[net.open[listed]] = 0
    net.open[0] = 0
    _open(net, passing_step(g, s) - len(g.templates))
    if is_stalled(s):
        return
    if s.counters[at.TOP] != at.BOTTOM:
        _open(net, at.DROP_OPEN)
        if s.counters[at.HEAD] != at.NOTHING:
            _open(net, at.CLOSE)
        if s.items[s.counters[at.HEAD], at.KIND] == at.WORD:
            _open(net, at.ATTACH_ANYWAY)
    for cell in range(at.SECOND, at.THIRD + 1):
        if can_skip(s, cell):
            _open(net, at.SKIP + cell)
        if _is_plain_word(s, s.places[cell - 1]) and _is_plain_word(s, s.places[cell]):
            _open(net, at.SWAP + cell - 1)
    _list_forced(g, s, net)
    _list_edits(s, net)


@inlined
def _list_forced(g: Tables, s: State, net: Weights) -> None:
    """Many rules have the same preconditions, which are tested only for the first of them."""
    for number in range(len(net.legality)):
        net.legality[number] = at.NONE
    for listed in range(list_members(g, s, net.forcible)):
        repair = s.in_play[listed]
        shared = net.preconditions[repair]
        if net.legality[shared] == at.NONE:
            net.legality[shared] = is_legal(g, s, net.menu[repair, at.REPAIR_OPERAND])
        if net.legality[shared]:
            _open(net, repair)


@inlined
def _list_edits(s: State, net: Weights) -> None:
    repair = len(net.menu) - 1
    while net.menu[repair, at.REPAIR_KIND] >= at.SUPPLIES:
        cell = net.menu[repair, at.REPAIR_CELL]
        if net.menu[repair, at.REPAIR_KIND] == at.SUPPLIES:
            if cell == at.FIRST or s.places[cell - 1] != at.NOTHING:
                _open(net, repair)
        elif s.items[s.places[cell], at.KIND] == at.WORD:
            _open(net, repair)
        repair -= 1


@kernel
def _cover(s: State, word: int) -> int:
    cover = moves.new_bare_item(s, at.NODE, at.SKIPPED_NAME)
    moves.append_child(s, cover, word)
    return cover


@inlined
def _skip_first(g: Tables, s: State) -> None:
    """A finished phrase is too much to lose, so it is attached as it is."""
    if s.items[s.counters[at.HEAD], at.KIND] == at.NODE:
        moves.attach_first(g, s)
    else:
        word = moves.take_first(s)
        moves.append_child(s, s.counters[at.TOP], _cover(s, word))
        moves.append_skipped_after(s, word)


@inlined
def _skip_later(s: State, cell: int) -> None:
    word = s.places[cell]
    s.items[s.places[cell - 1], at.NEXT] = s.items[word, at.NEXT]
    moves.settle(s, word)
    moves.count_word(s)
    s.items[word, at.COVER] = _cover(s, word)


@inlined
def _close(g: Tables, s: State) -> None:
    if s.items[s.counters[at.TOP], at.HELD_FIRST] != at.NOTHING:
        moves.drop(s)  # the cells it left behind must be attached first
        return
    node = moves.pop(s)
    if s.atoms[node, 0] & at.FILLED_BIT:
        moves.adopt(g, s, node)
    else:
        moves.append_child(s, s.counters[at.TOP], node)
    if s.counters[at.TOP] == at.BOTTOM:
        moves.restart_packets(g, s)


@inlined
def _supply(s: State, cell: int, entry: int) -> None:
    """Put a stand-in in a cell: a word that rules consume but that never prints."""
    word = moves.new_word(s, at.STAND_IN, entry)
    s.items[word, at.NEXT] = item_at(s, cell)
    if cell == at.FIRST:
        s.counters[at.HEAD] = word
    else:
        s.items[s.places[cell - 1], at.NEXT] = word


@inlined
def _swap(s: State, left: int, right: int) -> None:
    """Let the rules read two words in the other order. Each still prints in its own place."""
    left_class, right_class = s.items[left, at.CLASS], s.items[right, at.CLASS]
    for word, entry, partner in ((left, right_class, right), (right, left_class, left)):
        s.items[word, at.ENTRY] = s.items[word, at.CLASS] = entry
        s.items[word, at.ALIVE], s.items[word, at.PARTNER] = (1 << s.entries[entry, 1]) - 1, partner


@kernel
def _shared_atoms(s: State, net: Weights, prototype: int, row: int) -> int:
    """How well a reading suits a prototype; having its tag counts for most."""
    count = 100 * (s.reading_tags[row] == s.reading_tags[s.entries[net.prototypes[prototype], 0]])
    for block in range(s.atoms.shape[1]):
        shared = s.readings[row, block] & net.kept[prototype, block]
        while shared:
            count, shared = count + 1, shared & (shared - 1)
    return count


@inlined
def _recast(s: State, net: Weights, word: int, prototype: int) -> None:
    """Give a word a prototype's tag and inflection. It prints with the nearest tag of its own."""
    first, count = s.entries[s.items[word, at.CLASS], 0], s.entries[s.items[word, at.CLASS], 1]
    own, most = first, -1
    for row in range(first, first + count):
        shared = _shared_atoms(s, net, prototype, row)
        if shared > most:
            own, most = row, shared
    for block in range(s.atoms.shape[1]):
        kept = s.readings[own, block] & net.kept[prototype, block]
        s.atoms[word, block] = kept | s.readings[s.entries[net.prototypes[prototype], 0], block]
    s.items[word, at.NAME] = s.reading_tags[own]
    s.items[word, at.ENTRY], s.items[word, at.ALIVE] = at.NONE, 1


@inlined
def _count_repair(s: State, kind: int) -> None:
    if s.counters[at.DEPTH] < s.counters[at.LOWEST_DEPTH]:
        s.counters[at.STALLS], s.counters[at.LOWEST_DEPTH] = 0, s.counters[at.DEPTH]
    s.counters[at.STALLS] += 1
    s.counters[at.REPAIRS_MADE] += 1
    s.counters[at.LAST_REPAIR], s.counters[at.TAKEN_AT_REPAIR] = kind, s.counters[at.TAKEN]


@kernel
def _repair(g: Tables, s: State, net: Weights, repair: int) -> int:
    """Carry out a repair, or return the template that it forces."""
    kind, cell = net.menu[repair, at.REPAIR_KIND], net.menu[repair, at.REPAIR_CELL]
    operand = net.menu[repair, at.REPAIR_OPERAND]
    _count_repair(s, kind)
    if kind == at.FORCES:
        return nearest_alternative(g, s, operand)
    if kind == at.SUPPLIES:
        _supply(s, cell, net.prototypes[operand])
    elif kind == at.RECASTS:
        _recast(s, net, s.places[cell], operand)
    elif kind == at.SWAPS:
        _swap(s, s.places[cell], s.places[cell + 1])
    elif kind == at.CLOSES:
        _close(g, s)
    elif kind == at.DROPS:
        moves.drop(s)
    elif kind == at.ATTACHES:
        moves.attach_first(g, s)
    elif cell == at.FIRST:
        _skip_first(g, s)
    else:
        _skip_later(s, cell)
    return at.NONE


@inlined
def _has_a_choice(g: Tables, s: State, template: int) -> bool:
    """Whether a cell that the template may narrow still has several readings."""
    spare, is_joint = 0, g.templates[template, at.NARROW_JOINT] != at.NONE
    for cell in range(3):
        alive = s.items[s.places[cell], at.ALIVE]
        is_tested = is_joint | (g.templates[template, at.NARROW_CELLS + cell] != at.NONE)
        spare |= (alive & (alive - 1)) * is_tested
    return spare != 0


@kernel
def fire(g: Tables, s: State, template: int) -> None:
    """Carry out a legal template, whether it matches or not."""
    if _has_a_choice(g, s, template) and not moves.narrow(g, s, template):
        count_misses(g, s, template)  # leaves the readings that fail fewest tests
        moves.keep_fits(s)
    moves.act(g, s, template)


@inlined
def take_step(g: Tables, s: State, net: Weights, step: int) -> None:
    """Take a legal step. The state must have been looked at, and have room."""
    s.counters[at.STEPS] += 1
    template = step
    if step >= len(g.templates):
        template = _repair(g, s, net, step - len(g.templates))
    if template != at.NONE:
        fire(g, s, template)
