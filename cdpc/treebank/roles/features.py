"""The features of each choice on the way down a tree to a role. No label or word is named here."""

from __future__ import annotations

import math

from cdpc.arrays import Array
from cdpc.native.jit import inlined, kernel, scalar_entry
from cdpc.treebank.roles import nodes as at
from cdpc.treebank.roles.hashing import hashed, hashed_number, joined
from cdpc.treebank.roles.nodes import CATEGORY, EDGE, END, FIRST_WORD, START, TOP, WORD, Table

_CHILDREN_SHOWN, _MOST_COUNTED, _FURTHEST, _LONGEST = 4, 2, 3, 12
_OFF, _NONE = hashed(b"off"), hashed(b"none")


@scalar_entry
def list_features(table: Table, choice: int, verb: int) -> int:
    """Fill `table.features`, and return how many there are.

    `choice` is a child of some phrase, or `TOP` for the choice that no word has the role. `verb`
    is the main verb's node when the subject is sought, and otherwise `EDGE`.
    """
    return _of_absence(table, verb) if choice == TOP else _of_child(table, choice, verb)


@kernel
def _of_child(table: Table, child: int, verb: int) -> int:
    nodes, side = table.nodes, _side(table.nodes, child, verb)
    phrase, left, right = nodes[child, at.PARENT], nodes[child, at.LEFT], nodes[child, at.RIGHT]
    first, last = table.words[nodes[child, START]], table.words[nodes[child, END] - 1]
    before = nodes[child, at.ALIKE_BEFORE]
    after = nodes[nodes[nodes[child, at.FIRST_ALIKE], at.LAST_ALIKE], at.ALIKE_BEFORE] - before
    length = int(math.log2(nodes[child, END] - nodes[child, START])) + 1
    bare = joined(side, nodes[child, CATEGORY])
    own = joined(joined(side, nodes[phrase, CATEGORY]), nodes[child, CATEGORY])
    features = (
        (ord("a"), own),
        (ord("b"), bare),
        (ord("c"), joined(own, nodes[nodes[phrase, at.PARENT], CATEGORY])),
        (ord("d"), joined(own, nodes[left, CATEGORY])),
        (ord("e"), joined(own, nodes[right, CATEGORY])),
        (ord("f"), joined(joined(own, nodes[left, CATEGORY]), nodes[right, CATEGORY])),
        (ord("g"), _with_children(own, nodes, child)),
        (ord("h"), joined(joined(own, _few(before)), _few(after))),
        (ord("i"), joined(own, hashed_number(length))),
        (ord("j"), joined(own, nodes[first, WORD])),
        (ord("k"), joined(joined(own, nodes[first, CATEGORY]), nodes[last, CATEGORY])),
        (ord("l"), joined(own, nodes[left, FIRST_WORD])),
        (ord("m"), joined(own, nodes[right, FIRST_WORD])),
        (ord("n"), joined(joined(own, nodes[first, WORD]), nodes[right, CATEGORY])),
        (ord("o"), joined(own, nodes[phrase, at.WORD_BEFORE])),
        (ord("p"), joined(own, nodes[verb, WORD])),
        (ord("q"), joined(own, nodes[verb, CATEGORY])),
        (ord("r"), joined(own, nodes[last, WORD])),
        (ord("s"), joined(bare, nodes[first, WORD])),
        (ord("t"), _with_children(own, nodes, right)),
        (ord("u"), joined(joined(own, nodes[verb, WORD]), nodes[left, FIRST_WORD])),
        (ord("v"), _with_children(own, nodes, left)),
        (ord("w"), joined(nodes[child, WORD], nodes[right, CATEGORY])),
        (ord("x"), joined(side, nodes[first, CATEGORY])),
    )
    count = 0
    for name, values in features:
        count = _add(table, count, name, values)
    sibling = nodes[phrase, at.FIRST_CHILD]
    while sibling:
        if sibling < child:
            count = _add(table, count, ord("<"), joined(own, nodes[sibling, CATEGORY]))
        if nodes[sibling, at.LAST_ALIKE] > child:
            count = _add(table, count, ord(">"), joined(own, nodes[sibling, CATEGORY]))
        sibling = nodes[sibling, at.NEXT_UNLIKE]
    return _add_child_categories(table, count, ord("="), own, child)


@kernel
def _of_absence(table: Table, verb: int) -> int:
    nodes, words = table.nodes, table.words[: table.nodes[TOP, END]]
    root, tag = nodes[TOP, at.FIRST_CHILD], nodes[verb, CATEGORY]
    before = words[nodes[verb, START] - 1] if nodes[verb, START] else EDGE
    length = hashed_number(min(len(words), _LONGEST))
    count = 0
    for word in words:
        key = joined(joined(ord("f"), nodes[word, CATEGORY]), _NONE)
        if key not in table.features[:count]:
            table.features[count], count = key, count + 1
    for values in (
        joined(tag, nodes[before, CATEGORY]),
        joined(joined(ord("a"), tag), nodes[verb, WORD]),
        joined(joined(ord("b"), nodes[root, CATEGORY]), tag),
        _with_children(joined(ord("c"), nodes[root, CATEGORY]), nodes, root),
        joined(ord("d"), nodes[words[0], WORD]),
        joined(joined(ord("e"), nodes[words[0], CATEGORY]), length),
    ):
        count = _add(table, count, _NONE, values)
    return _add_child_categories(table, count, _NONE, ord("g"), root)


@inlined
def _add(table: Table, count: int, name: int, values: int) -> int:
    table.features[count] = joined(values, name)
    return count + 1


@inlined
def _add_child_categories(table: Table, count: int, name: int, values: int, node: int) -> int:
    child = table.nodes[node, at.FIRST_CHILD]
    while child:
        count = _add(table, count, name, joined(values, table.nodes[child, CATEGORY]))
        child = table.nodes[child, at.NEXT_UNLIKE]
    return count


@inlined
def _few(count: int) -> int:
    return hashed_number(min(count, _MOST_COUNTED))


@kernel
def _with_children(values: int, nodes: Array, node: int) -> int:
    """With the categories of a node's first few children, or one empty value."""
    child, shown = nodes[node, at.FIRST_CHILD], 0
    while child and shown < _CHILDREN_SHOWN:
        values = joined(values, nodes[child, CATEGORY])
        child, shown = nodes[child, at.RIGHT], shown + 1
    return values if shown else joined(values, 0)


@kernel
def _side(nodes: Array, child: int, verb: int) -> int:
    """How far a child is from the sibling that holds the verb, if one does."""
    position, parent, distance = nodes[verb, START], nodes[child, at.PARENT], 0
    if verb == EDGE or not nodes[parent, START] <= position < nodes[parent, END]:
        return _OFF
    while abs(distance) < _FURTHEST and not nodes[child, START] <= position < nodes[child, END]:
        is_after = nodes[child, START] > position
        child = nodes[child, at.LEFT if is_after else at.RIGHT]
        distance += 1 if is_after else -1
    return hashed_number(distance)
