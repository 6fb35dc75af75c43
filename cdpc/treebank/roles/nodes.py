"""A tree as a table of nodes, read from its brackets. Traces and empty nodes are left out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import kernel, scalar_entry
from cdpc.treebank.roles.hashing import hashed
from cdpc.trees.tree import EMPTY_TAG, Tree

EDGE, TOP = range(2)
"""The row that stands for no node, and the row above the root."""
(
    PARENT,
    FIRST_CHILD,
    LAST_CHILD,
    LEFT,
    RIGHT,
    START,  # the position of its first word, and the one after its last
    END,
    CATEGORY,  # this and the next three are hashes
    WORD,
    FIRST_WORD,
    WORD_BEFORE,  # the first word of the nearest phrase to its left, at any level
    FIRST_ALIKE,  # the first sibling of its category, which alone has the next two
    LAST_ALIKE,
    NEXT_UNLIKE,  # the first sibling of the next distinct category
    ALIKE_BEFORE,  # a count
    _COLUMNS,
) = range(16)

_OPEN, _CLOSE, _SPACE, _HYPHEN, _EQUALS, _LETTER_A, _LETTER_Z, _EDGE_MARK = b"() -=az#"
_EMPTY_TAG = hashed(EMPTY_TAG.lower().encode())
_FIXED_FEATURES = 32


class Table(NamedTuple):
    text: Array1[np.uint8]
    nodes: Array2[np.int64]
    words: Array1[np.int64]
    """The node at each position."""
    features: Array1[np.int64]
    """Room for the keys of one node's features."""


def blank_table(tree: Tree) -> Table:
    """For `read_nodes` to fill."""
    text = str(tree).lower().replace("’", "'").encode("utf-8", "surrogatepass")
    size = text.count(b" ") + text.count(b"(") + TOP + 1
    nodes, words = np.zeros((size, _COLUMNS), np.int64), np.zeros(size, np.int64)
    features = np.empty(2 * size + _FIXED_FEATURES, np.int64)
    return Table(np.frombuffer(text, np.uint8), nodes, words, features)


@scalar_entry
def read_nodes(table: Table) -> int:
    """Returns the number of words."""
    nodes, text = table.nodes, table.text
    nodes[EDGE, CATEGORY] = nodes[EDGE, WORD] = nodes[EDGE, FIRST_WORD] = _EDGE_MARK
    nodes[TOP, PARENT] = node = newest = TOP
    words = start = 0
    while start < len(text):
        end = start + 1
        while end < len(text) and text[end] not in (_OPEN, _CLOSE, _SPACE):
            end += 1
        if text[start] == _OPEN:
            newest += 1
            node = _open(nodes, newest, node, words, _category(text[start + 1 : end]))
        elif text[start] == _CLOSE:
            node = _close(table, node, words)
        elif end > start + 1 and nodes[node, CATEGORY] != _EMPTY_TAG:
            has_tag = node == newest and text[end] == _CLOSE
            newest += not has_tag
            leaf = node if has_tag else _open(nodes, newest, node, words, 0)
            nodes[leaf, WORD] = hashed(text[start + 1 : end])
            table.words[words], words = leaf, words + 1
            if not has_tag:
                _close(table, leaf, words)
        start = end
    nodes[TOP, END] = words
    return words


@kernel
def _category(label: Array) -> int:
    """The hash of what `cdpc.trees.normalise.category` gives."""
    end = 1
    while end < len(label) and _LETTER_A <= label[end] <= _LETTER_Z:
        end += 1
    if 1 < end < len(label) and label[0] == label[end] == _HYPHEN:
        return hashed(label[: end + 1])
    while end < len(label) and label[end] not in (_HYPHEN, _EQUALS):
        end += 1
    return hashed(label[:end])


@kernel
def _open(nodes: Array, node: int, parent: int, words: int, category: int) -> int:
    left = nodes[node, LEFT] = nodes[parent, LAST_CHILD]
    nodes[node, PARENT], nodes[node, START], nodes[node, CATEGORY] = parent, words, category
    nodes[node, WORD_BEFORE] = nodes[left, FIRST_WORD] if left else nodes[parent, WORD_BEFORE]
    return node


@kernel
def _close(table: Table, node: int, words: int) -> int:
    """Link a node that has words to its parent and siblings. Returns the parent."""
    nodes = table.nodes
    parent, left = nodes[node, PARENT], nodes[node, LEFT]
    if words == nodes[node, START] or node == TOP:
        return parent
    nodes[node, END], nodes[node, FIRST_WORD] = words, nodes[table.words[nodes[node, START]], WORD]
    nodes[left if left else parent, RIGHT if left else FIRST_CHILD] = node
    nodes[parent, LAST_CHILD] = node
    first = nodes[parent, FIRST_CHILD]
    while nodes[first, CATEGORY] != nodes[node, CATEGORY]:
        nodes[first, NEXT_UNLIKE] = nodes[first, NEXT_UNLIKE] or node
        first = nodes[first, NEXT_UNLIKE]
    if first != node:
        nodes[node, ALIKE_BEFORE] = nodes[nodes[first, LAST_ALIKE], ALIKE_BEFORE] + 1
    nodes[node, FIRST_ALIKE], nodes[first, LAST_ALIKE] = first, node
    return parent
