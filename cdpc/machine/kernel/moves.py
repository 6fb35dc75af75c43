"""Changing the state: the actions of rules."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.matching import atoms_block, fitting, item_at, solve_joint
from cdpc.machine.kernel.packets import set_active
from cdpc.machine.kernel.rows import clear_row, copy_row, line_at, put_line
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.native.vectors import LINE
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@inlined
def new_item(s: State, kind: int, name: int) -> int:
    """Its atoms are not yet set."""
    item = s.counters[at.ITEM_COUNT]
    s.counters[at.ITEM_COUNT] += 1
    for column in range(s.items.shape[1]):
        s.items[item, column] = 0
    s.items[item, at.KIND], s.items[item, at.NAME], s.items[item, at.ALIVE] = kind, name, 1
    s.items[item, at.ENTRY] = s.items[item, at.START] = s.items[item, at.END] = at.NONE
    s.items[item, at.PLACED_AT] = s.counters[at.STEPS]
    return item


@inlined
def new_bare_item(s: State, kind: int, name: int) -> int:
    """One with no atoms."""
    item = new_item(s, kind, name)
    clear_row(s.atoms, item)
    return item


@inlined
def new_word(s: State, kind: int, entry: int) -> int:
    item = new_item(s, kind, 0)
    s.items[item, at.ENTRY] = s.items[item, at.CLASS] = entry
    s.items[item, at.ALIVE] = (1 << s.entries[entry, 1]) - 1
    return item


@inlined
def restart_packets(g: Tables, s: State) -> None:
    """With no node open, `current` is empty and holds the start packets."""
    clear_row(s.atoms, at.BOTTOM)
    s.atoms[at.BOTTOM, 0], s.items[at.BOTTOM, at.PACKETS] = at.EMPTY_BIT, 0
    for packet in range(len(g.start)):
        set_active(s, g.start[packet], True)


@kernel
def reset(g: Tables, s: State, classes: Array) -> None:
    """Start on a sentence, given the class of each word."""
    for counter in range(at.COUNTERS):
        s.counters[counter] = 0
    s.atoms[new_bare_item(s, at.ABSENT, 0), 0] = at.EMPTY_BIT
    s.counters[at.TOP] = new_item(s, at.ABSENT, g.sizes[at.FRAGMENT_NAME])
    clear_row(s.registers, at.BOTTOM)
    restart_packets(g, s)
    s.counters[at.WORD_COUNT] = len(classes)
    s.counters[at.HEAD] = at.FIRST_WORD if len(classes) else at.NOTHING
    for token in range(len(classes)):
        word = new_word(s, at.WORD, classes[token])
        s.items[word, at.START] = s.items[word, at.END] = token
        s.items[word, at.NEXT] = word + 1 if token + 1 < len(classes) else at.NOTHING


@inlined
def settle(s: State, item: int) -> None:
    """Give a word the first of its remaining readings for good."""
    entry = s.items[item, at.ENTRY]
    if entry != at.NONE:
        reading = s.entries[entry, 0] + lowest_bit(s.items[item, at.ALIVE])
        copy_row(s.atoms, item, s.readings, reading)
        s.items[item, at.NAME] = s.reading_tags[reading]
        s.items[item, at.ENTRY], s.items[item, at.ALIVE] = at.NONE, 1


@kernel
def append_child(s: State, parent: int, child: int) -> None:
    """Put a child in the printed tree, unless it has nothing to print."""
    kind = s.items[child, at.KIND]
    if kind == at.STAND_IN or (kind == at.NODE and s.items[child, at.FIRST_CHILD] == at.NOTHING):
        return
    s.items[child, at.UP], s.items[child, at.NEXT] = parent, at.NOTHING
    if s.items[parent, at.FIRST_CHILD] == at.NOTHING:
        s.items[parent, at.FIRST_CHILD] = child
    else:
        s.items[s.items[parent, at.LAST_CHILD], at.NEXT] = child
    s.items[parent, at.LAST_CHILD] = child
    if s.items[child, at.START] != at.NONE:
        s.items[parent, at.END] = s.items[child, at.END]
        if s.items[parent, at.START] == at.NONE:
            s.items[parent, at.START] = s.items[child, at.START]


@inlined
def adopt(g: Tables, s: State, child: int) -> None:
    """Make an item the newest child of the current node, for rules to see."""
    top, blocks = s.counters[at.TOP], g.sizes[at.CATEGORY_BLOCKS]
    for block in range(blocks):
        s.atoms[top, blocks + block] |= s.atoms[child, block]
    s.atoms[top, 0] |= at.FILLED_BIT
    s.items[child, at.PREVIOUS], s.items[child, at.ATTACHED_TO] = s.items[top, at.NEWEST], top
    s.items[top, at.NEWEST], s.items[child, at.PLACED_AT] = child, s.counters[at.STEPS]
    append_child(s, top, child)


@inlined
def append_skipped_after(s: State, cell: int) -> None:
    """Words that were skipped behind a cell go into the tree when it does."""
    token = s.items[cell, at.END] + 1
    while 0 < token < s.counters[at.WORD_COUNT] and s.items[at.FIRST_WORD + token, at.COVER]:
        append_child(s, s.counters[at.TOP], s.items[at.FIRST_WORD + token, at.COVER])
        s.items[at.FIRST_WORD + token, at.COVER] = at.NOTHING
        token += 1


@inlined
def count_word(s: State) -> None:
    s.counters[at.TAKEN] += 1
    s.counters[at.STALLS], s.counters[at.LOWEST_DEPTH] = 0, s.counters[at.DEPTH]


@kernel
def attach_first(g: Tables, s: State) -> None:
    cell = take_first(s)
    adopt(g, s, cell)
    append_skipped_after(s, cell)


@inlined
def take_first(s: State) -> int:
    item = s.counters[at.HEAD]
    s.counters[at.HEAD] = s.items[item, at.NEXT]
    settle(s, item)
    if s.items[item, at.KIND] == at.WORD:
        count_word(s)
    return item


@kernel
def _push(g: Tables, s: State, label: int, is_clause: int) -> int:
    parent, node = s.counters[at.TOP], new_item(s, at.NODE, label)
    for block in range(0, s.atoms.shape[1], LINE):
        inherited = line_at(s.atoms, parent, block) & line_at(g.masks, at.INHERITED_MASK, block)
        put_line(s.atoms, node, block, inherited)
    s.atoms[node, 0] |= at.PHRASE_BIT
    s.atoms[node, label // at.ATOMS_PER_BLOCK] |= 1 << label % at.ATOMS_PER_BLOCK
    clear_row(s.registers, node)
    registers = g.masks[at.INHERITED_REGISTERS, 0]
    while registers:
        s.registers[node, lowest_bit(registers)] = s.registers[parent, lowest_bit(registers)]
        registers &= registers - 1
    s.items[node, at.UP] = parent
    s.items[node, at.OWN_CLAUSE] = node if is_clause else s.items[parent, at.OWN_CLAUSE]
    s.counters[at.TOP] = node
    s.counters[at.DEPTH] += 1
    return node


@inlined
def pop(s: State) -> int:
    node = s.counters[at.TOP]
    s.counters[at.TOP] = s.items[node, at.UP]
    s.counters[at.DEPTH] -= 1
    s.atoms[node, 0] &= ~at.SHIFTED_BIT
    return node


@inlined
def _hold(s: State, node: int, first: int, last: int) -> None:
    if first != at.NOTHING:
        s.items[node, at.HELD_FIRST], s.items[node, at.HELD_LAST] = first, last
        s.atoms[node, 0] |= at.SHIFTED_BIT


@inlined
def _create(g: Tables, s: State, label: int, is_clause: int, shift: int) -> None:
    node = _push(g, s, label, is_clause)
    if shift:
        last = item_at(s, shift - 1)
        _hold(s, node, s.counters[at.HEAD], last)
        s.counters[at.HEAD] = s.items[last, at.NEXT]


@inlined
def _wrap(g: Tables, s: State, label: int, is_clause: int) -> None:
    child = pop(s)
    node = _push(g, s, label, is_clause)
    _hold(s, node, s.items[child, at.HELD_FIRST], s.items[child, at.HELD_LAST])
    adopt(g, s, child)


@inlined
def _relabel(s: State, label: int, is_clause: int) -> None:
    node = s.counters[at.TOP]
    old, parent = s.items[node, at.NAME], s.items[node, at.UP]
    s.atoms[node, old // at.ATOMS_PER_BLOCK] &= ~(1 << int(old) % at.ATOMS_PER_BLOCK)
    s.atoms[node, label // at.ATOMS_PER_BLOCK] |= 1 << label % at.ATOMS_PER_BLOCK
    s.items[node, at.NAME] = label
    s.items[node, at.OWN_CLAUSE] = node if is_clause else s.items[parent, at.OWN_CLAUSE]


@inlined
def drop(s: State) -> None:
    node = pop(s)
    s.items[node, at.NEXT] = s.counters[at.HEAD]
    s.counters[at.HEAD] = node
    if s.items[node, at.HELD_FIRST] != at.NOTHING:
        s.items[s.items[node, at.HELD_LAST], at.NEXT] = node
        s.counters[at.HEAD] = s.items[node, at.HELD_FIRST]


@inlined
def _insert(g: Tables, s: State, text: int, source: int) -> None:
    antecedent = at.NOTHING if source == at.NONE else item_at(s, source)
    trace = new_bare_item(s, at.TRACE, text)
    if s.items[antecedent, at.KIND] == at.NODE:
        s.items[trace, at.ANTECEDENT] = antecedent
        s.items[antecedent, at.INDEX] = at.NONE
    adopt(g, s, trace)


@kernel
def _update_has(g: Tables, s: State, child: int, block: int, before: int) -> None:
    """An attached child's functions have changed. Its node keeps those that a sibling has."""
    node, has = s.items[child, at.ATTACHED_TO], g.sizes[at.CATEGORY_BLOCKS] + block
    lost, sibling = before & ~s.atoms[child, block], s.items[node, at.NEWEST]
    while lost and sibling != at.NOTHING:
        lost &= ~s.atoms[sibling, block]
        sibling = s.items[sibling, at.PREVIOUS]
    s.atoms[node, has] = s.atoms[node, has] & ~lost | s.atoms[child, block]


@inlined
def _change(g: Tables, s: State, item: int, removed: int, added: int, line: int) -> None:
    if item != at.NOTHING:
        settle(s, item)
        for block in range(g.code[line, 4], g.code[line, 5]):
            before = s.atoms[item, block]
            s.atoms[item, block] = before & ~g.masks[removed, block] | g.masks[added, block]
            if block < g.sizes[at.CATEGORY_BLOCKS] and s.items[item, at.ATTACHED_TO] != at.NOTHING:
                _update_has(g, s, item, block, before)


@inlined
def _copy(g: Tables, s: State, item: int, source: int, values: int, line: int) -> None:
    if item != at.NOTHING:
        settle(s, item)
        reading = lowest_bit(s.items[source, at.ALIVE])
        for block in range(g.code[line, 4], g.code[line, 5]):
            copied = atoms_block(s, source, reading, block) & g.masks[values, block]
            s.atoms[item, block] = s.atoms[item, block] & ~g.masks[values, block] | copied


@inlined
def _set(s: State, owner: int, register: int, source: int) -> None:
    if owner != at.NOTHING:
        value = at.NOTHING if source == at.NONE else item_at(s, source)
        settle(s, value)
        s.registers[owner, register] = value


@kernel
def act(g: Tables, s: State, template: int) -> None:
    for line in range(g.templates[template, at.CODE_START], g.templates[template, at.CODE_END]):
        op, a, b, c = g.code[line, 0], g.code[line, 1], g.code[line, 2], g.code[line, 3]
        if op == at.CHANGE:
            _change(g, s, item_at(s, a), b, c, line)
        elif op == at.ATTACH:
            attach_first(g, s)
        elif op >= at.ACTIVATE:
            s.items[s.counters[at.TOP], at.PACKETS] *= 1 - b
            set_active(s, a, op == at.ACTIVATE)
        elif op == at.CREATE:
            _create(g, s, a, b, c)
        elif op == at.DROP:
            drop(s)
        elif op == at.COPY:
            _copy(g, s, item_at(s, a), item_at(s, b), c, line)
        elif op == at.SET:
            _set(s, item_at(s, a), b, c)
        elif op == at.WRAP:
            _wrap(g, s, a, b)
        elif op == at.RELABEL:
            _relabel(s, a, b)
        elif op == at.INSERT:
            _insert(g, s, a, b)
        else:
            append_child(s, at.BOTTOM, pop(s))
            s.counters[at.FINISHED] = 1


@kernel
def narrow(g: Tables, s: State, template: int) -> bool:
    """Keep the readings that satisfy the template. False, with no change, if a cell has none."""
    joint = g.templates[template, at.NARROW_JOINT]
    if joint != at.NONE and not solve_joint(g, s, joint):
        return False
    for cell in range(3):
        if joint == at.NONE or g.joints[joint, cell] == at.NONE:
            description = g.templates[template, at.NARROW_CELLS + cell]
            s.fits[cell] = s.items[s.places[cell], at.ALIVE]
            if description != at.NONE:
                s.fits[cell] = fitting(g, s, s.places[cell], description)
                if s.fits[cell] == 0:
                    return False
    keep_fits(s)
    return True


@inlined
def keep_fits(s: State) -> None:
    for cell in range(3):
        s.items[s.places[cell], at.ALIVE] = s.fits[cell]
