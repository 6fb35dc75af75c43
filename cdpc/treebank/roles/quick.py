"""The ranker's search under numba, straight from the brackets.

It gives the answers of `ranker.best_words`, and mirrors `features.py` name for name.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import by_reference, compiled, entry, inlined, kernel
from cdpc.treebank.roles.features import CHILDREN_SHOWN, LONGEST_SHOWN, MOST_COUNTED
from cdpc.treebank.roles.hashed_text import (
    Text,
    fill_table,
    hashed,
    joined,
    letter,
    number,
    weight_of,
    with_byte,
)
from cdpc.treebank.roles.ranker import (
    MOST_LISTED,
    RUNNER_UP_SHARE,
    SURE_OF_NONE,
    RoleModel,
    Weights,
)
from cdpc.trees.roles import Roles
from cdpc.trees.tree import EMPTY_TAG, Tree

MOST_NODES = 2000
"""Siblings are compared in pairs here, so a huge tree goes to the ranker."""

_EDGE, _TOP = range(2)
_UP, _FIRST, _LEFT, _RIGHT, _POSITION, _END, _FIRST_WORD, _LAST_WORD, _IS_NEW = range(9)
_CATEGORY, _WORD, _EXPANSION, _PASSED, _COLUMNS = range(9, 19, 2)
_OPEN, _CLOSE, _SPACE, _HYPHEN, _EQUALS, _LETTER_A, _LETTER_Z = b"() -=az"


class _Search(NamedTuple):
    nodes: Array
    words: Array
    costs: Array
    queue: Array
    keys: Array
    values: Array


class QuickFinder:
    def __init__(self, model: RoleModel) -> None:
        self._model = model
        self._tables = (*_table(model.verb), *_table(model.subject))
        self._find = compiled(_find_roles)

    def __call__(self, tree: Tree) -> Roles:
        brackets = str(tree)
        size = brackets.count("(")
        if size > MOST_NODES or EMPTY_TAG in brackets or tree.printed_tagged_words() is None:
            return self._model.find(tree)
        text = brackets.lower().replace("’", "'").encode("utf-8", "surrogatepass")
        numbers = np.zeros((size + 2) * (_COLUMNS + 2) + 2 * MOST_LISTED, np.int64)
        nodes = numbers[: (size + 2) * _COLUMNS].reshape(-1, _COLUMNS)
        rest, costs = numbers[nodes.size :], np.zeros(size + 2)
        verbs, subjects = self._find(
            np.frombuffer(text, np.uint8), nodes, rest, costs, *self._tables
        )
        found = rest[-2 * MOST_LISTED :].tolist()
        return Roles(found[MOST_LISTED:][:subjects], found[:verbs])


def _table(weights: Weights) -> tuple[Array, Array]:
    lines = np.frombuffer("".join([f"{name}\n" for name in weights]).lower().encode(), np.uint8)
    keys = np.zeros(2 << len(weights).bit_length(), np.int64)
    values = np.zeros(len(keys))
    compiled(fill_table)(lines, np.array(list(weights.values()), np.float64), keys, values)
    return keys, values


@entry
def _find_roles(
    text: Array1[np.uint8],
    nodes: Array2[np.int64],
    rest: Array1[np.int64],
    costs: Array1[np.float64],
    verb_keys: Array1[np.int64],
    verb_values: Array1[np.float64],
    subject_keys: Array1[np.int64],
    subject_values: Array1[np.float64],
) -> tuple[int, int]:
    """Leave the verbs and then the subjects at the end of `rest`, and say how many of each."""
    words, queue, found = rest[: len(nodes)], rest[len(nodes) :], rest[2 * len(nodes) :]
    for_verb = by_reference(_Search(nodes, words, costs, queue, verb_keys, verb_values))
    for_subject = by_reference(_Search(nodes, words, costs, queue, subject_keys, subject_values))
    _read(for_verb, text)
    verbs = _best_words(for_verb, _EDGE, found)
    verb = words[found[0]] if verbs else _EDGE
    return verbs, _best_words(for_subject, verb, found[MOST_LISTED:])


@inlined
def _text(t: _Search, node: int, column: int) -> Text:
    return t.nodes[node, column], t.nodes[node, column + 1]


@inlined
def _store(t: _Search, node: int, column: int, text: Text) -> None:
    t.nodes[node, column], t.nodes[node, column + 1] = text


@kernel
def _category_end(text: Array, start: int, end: int) -> int:
    position = start + 1
    while position < end and _LETTER_A <= text[position] <= _LETTER_Z:
        position += 1
    if text[start] == _HYPHEN and start + 1 < position < end and text[position] == _HYPHEN:
        return position + 1
    while position < end and text[position] != _HYPHEN and text[position] != _EQUALS:
        position += 1
    return min(position, end)


@kernel
def _read(t: _Search, text: Array) -> None:
    nodes = t.nodes
    nodes[:, _WORD + 1] = nodes[:, _EXPANSION + 1] = nodes[:, _PASSED + 1] = 1
    nodes[:, _CATEGORY + 1] = 1
    _store(t, _EDGE, _CATEGORY, letter("#"))
    _store(t, _EDGE, _WORD, letter("#"))
    node, left, count, words, start = _TOP, _EDGE, _TOP + 1, 0, 0
    while start < len(text):
        end = start + 1
        while end < len(text) and text[end] not in (_OPEN, _CLOSE, _SPACE):
            end += 1
        if text[start] == _OPEN:
            nodes[count, _UP], nodes[count, _LEFT], nodes[count, _POSITION] = node, left, words
            nodes[left if left else node, _RIGHT if left else _FIRST] = count
            _store(
                t, count, _CATEGORY, hashed(text, start + 1, _category_end(text, start + 1, end))
            )
            node, left, count = count, _EDGE, count + 1
        elif text[start] == _CLOSE:
            _close(t, node, words)
            node, left = nodes[node, _UP], node
        elif end > start + 1:
            _store(t, node, _WORD, hashed(text, start + 1, end))
            t.words[words], words = node, words + 1
        start = end
    _close(t, node, words)


@kernel
def _close(t: _Search, node: int, words: int) -> None:
    nodes = t.nodes
    nodes[node, _END], nodes[node, _LAST_WORD] = words, t.words[words - 1]
    nodes[node, _FIRST_WORD] = t.words[nodes[node, _POSITION]]
    child, shown = nodes[node, _FIRST], 0
    while child:
        category = _text(t, child, _CATEGORY)
        if shown < CHILDREN_SHOWN:
            so_far = _text(t, node, _EXPANSION)
            _store(t, node, _EXPANSION, joined(so_far, category) if shown else category)
        nodes[child, _IS_NEW] = _alike(t, child, _LEFT) == 0
        child, shown = nodes[child, _RIGHT], shown + 1


@kernel
def _alike(t: _Search, node: int, side: int) -> int:
    count, other = 0, t.nodes[node, side]
    while other and count < MOST_COUNTED:
        count += t.nodes[other, _CATEGORY] == t.nodes[node, _CATEGORY]
        other = t.nodes[other, side]
    return count


@inlined
def _first_word(t: _Search, node: int) -> Text:
    return _text(t, t.nodes[node, _FIRST_WORD], _WORD)


@inlined
def _weight(t: _Search, name: Text, first: Text, second: Text) -> float:
    return weight_of(t.keys, t.values, joined(joined(name, first), second))


@kernel
def _side(t: _Search, child: int, verb: int) -> Text:
    nodes, position = t.nodes, t.nodes[verb, _POSITION]
    parent = nodes[child, _UP]
    if verb == _EDGE or not nodes[parent, _POSITION] <= position < nodes[parent, _END]:
        return with_byte(with_byte(letter("o"), ord("f")), ord("f"))
    distance = 0
    while abs(distance) < 3 and not nodes[child, _POSITION] <= position < nodes[child, _END]:
        is_after = nodes[child, _POSITION] > position
        child, distance = nodes[child, _LEFT if is_after else _RIGHT], distance + 2 * is_after - 1
    return number(distance)


@kernel
def _score(t: _Search, child: int, verb: int) -> float:
    nodes, side = t.nodes, _side(t, child, verb)
    phrase, left, right = nodes[child, _UP], nodes[child, _LEFT], nodes[child, _RIGHT]
    first, last = nodes[child, _FIRST_WORD], nodes[child, _LAST_WORD]
    category, right_category = _text(t, child, _CATEGORY), _text(t, right, _CATEGORY)
    left_category, first_word = _text(t, left, _CATEGORY), _text(t, first, _WORD)
    own = joined(joined(side, _text(t, phrase, _CATEGORY)), category)
    before, after = _alike(t, child, _LEFT), _alike(t, child, _RIGHT)
    length = math.frexp(nodes[child, _END] - nodes[child, _POSITION])[1]
    details = (
        (ord("c"), (0, 1) if phrase == _TOP else _text(t, nodes[phrase, _UP], _CATEGORY)),
        (ord("d"), left_category),
        (ord("e"), right_category),
        (ord("f"), joined(left_category, right_category)),
        (ord("g"), _text(t, child, _EXPANSION)),
        (ord("h"), joined(number(before), number(after))),
        (ord("i"), number(length)),
        (ord("j"), first_word),
        (ord("k"), joined(_text(t, first, _CATEGORY), _text(t, last, _CATEGORY))),
        (ord("l"), _first_word(t, left)),
        (ord("m"), _first_word(t, right)),
        (ord("n"), joined(first_word, right_category)),
        (ord("o"), _text(t, phrase, _PASSED)),
        (ord("p"), _text(t, verb, _WORD)),
        (ord("q"), _text(t, verb, _CATEGORY)),
        (ord("r"), _text(t, last, _WORD)),
        (ord("t"), _text(t, right, _EXPANSION)),
        (ord("u"), joined(_text(t, verb, _WORD), _first_word(t, left))),
        (ord("v"), _text(t, left, _EXPANSION)),
    )
    total = weight_of(t.keys, t.values, joined(letter("a"), own))
    for name, detail in details:
        total += _weight(t, with_byte((0, 1), name), own, detail)
    total += _weight(t, letter("b"), side, category)
    total += _weight(t, letter("s"), joined(side, category), first_word)
    total += _weight(t, letter("w"), _text(t, child, _WORD), right_category)
    total += _weight(t, letter("x"), side, _text(t, first, _CATEGORY))
    total += _categories_score(t, joined(letter("<"), own), nodes[phrase, _FIRST], child)
    total += _categories_score(t, joined(letter(">"), own), right, _EDGE)
    return total + _categories_score(t, joined(letter("="), own), nodes[child, _FIRST], _EDGE)


@kernel
def _categories_score(t: _Search, prefix: Text, start: int, end: int) -> float:
    """For each distinct category in a run of siblings."""
    total, node = 0.0, start
    while node != end:
        other = node if t.nodes[node, _IS_NEW] else start
        while t.nodes[other, _CATEGORY] != t.nodes[node, _CATEGORY]:
            other = t.nodes[other, _RIGHT]
        if other == node:
            total += weight_of(t.keys, t.values, joined(prefix, _text(t, node, _CATEGORY)))
        node = t.nodes[node, _RIGHT]
    return total


@kernel
def _absence_score(t: _Search, verb: int) -> float:
    none = with_byte(with_byte(with_byte(letter("n"), ord("o")), ord("n")), ord("e"))
    root, first, count = t.nodes[_TOP, _FIRST], t.words[0], t.nodes[_TOP, _END]
    before = t.words[t.nodes[verb, _POSITION] - 1] if t.nodes[verb, _POSITION] > 0 else _EDGE
    tag, label = _text(t, verb, _CATEGORY), _text(t, root, _CATEGORY)
    total = _weight(t, none, tag, _text(t, before, _CATEGORY))
    total += _weight(t, none, letter("a"), joined(tag, _text(t, verb, _WORD)))
    total += _weight(t, none, letter("b"), joined(label, tag))
    total += _weight(t, none, letter("c"), joined(label, _text(t, root, _EXPANSION)))
    total += _weight(t, none, letter("d"), _text(t, first, _WORD))
    length = number(min(count, LONGEST_SHOWN))
    total += _weight(t, none, letter("e"), joined(_text(t, first, _CATEGORY), length))
    for position in range(count):
        earlier = 0
        while t.nodes[t.words[earlier], _CATEGORY] != t.nodes[t.words[position], _CATEGORY]:
            earlier += 1
        if earlier == position:
            total += _weight(t, none, letter("f"), _text(t, t.words[position], _CATEGORY))
    children = t.nodes[root, _FIRST]
    return total + _categories_score(t, joined(none, letter("g")), children, _EDGE)


@kernel
def _best_words(t: _Search, verb: int, found: Array) -> int:
    count, waiting, limit = 0, 1, math.inf
    t.queue[0], t.costs[_TOP] = _TOP, 0.0
    while waiting and count < MOST_LISTED:
        node = _pop_cheapest(t, waiting)
        waiting -= 1
        if t.costs[node] > limit:
            break
        if t.nodes[node, _FIRST] == _EDGE:
            found[count], count = t.nodes[node, _POSITION], count + 1
            limit = min(limit, t.costs[node] - math.log(RUNNER_UP_SHARE))
            continue
        start, child = waiting, t.nodes[node, _FIRST]
        while child:
            left = t.nodes[child, _LEFT]
            _store(t, child, _PASSED, _first_word(t, left) if left else _text(t, node, _PASSED))
            t.queue[waiting], waiting, child = child, waiting + 1, t.nodes[child, _RIGHT]
        if not _price(t, node, t.queue[start:waiting], verb):
            return 0
    return count


@kernel
def _pop_cheapest(t: _Search, waiting: int) -> int:
    """Of equals, the one that has waited longest."""
    best = 0
    for position in range(1, waiting):
        if t.costs[t.queue[position]] < t.costs[t.queue[best]]:
            best = position
    node = t.queue[best]
    for position in range(best, waiting - 1):
        t.queue[position] = t.queue[position + 1]
    return node


@kernel
def _price(t: _Search, node: int, children: Array, verb: int) -> bool:
    """Give each child its cost. False if the sentence surely lacks the role."""
    absence = highest = _absence_score(t, verb) if node == _TOP else -math.inf
    for child in children:
        t.costs[child] = _score(t, child, verb) if len(children) > 1 or node == _TOP else 0.0
        highest = max(highest, t.costs[child])
    odds = 0.0
    for child in children:
        odds += math.exp(t.costs[child] - highest)
    total = highest + math.log(odds + math.exp(absence - highest))
    for child in children:
        t.costs[child] = t.costs[node] + (total - t.costs[child])
    return total - absence >= -math.log(SURE_OF_NONE)
