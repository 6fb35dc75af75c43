"""A tree as a table of nodes, for the role features. Traces and empty nodes are left out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import kernel, scalar_entry
from cdpc.treebank.roles.hashing import hashed
from cdpc.trees.nodes import WORD as WORD_KIND
from cdpc.trees.normalise import category
from cdpc.trees.tree import Tree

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

_SPACE, _EDGE_MARK = b" #"
_FIXED_FEATURES = 32


class Table(NamedTuple):
    text: Array1[np.uint8]
    """Each node's category and then each word, with a space after each."""
    shape: Array2[np.int64]
    """A row of the nodes' kinds, and one of their parents."""
    nodes: Array2[np.int64]
    words: Array1[np.int64]
    """The node at each position."""
    features: Array1[np.int64]
    """Room for the keys of one node's features."""


def blank_table(tree: Tree) -> Table:
    """For `read_nodes` to fill."""
    kinds, parents, _, _, labels, leaves = tree.nodes()
    text = " ".join([*map(category, labels), *leaves, ""]).lower().replace("’", "'")
    size, shape = len(kinds) + TOP + 1, np.array([kinds, parents], np.int64)
    nodes, words = np.zeros((size, _COLUMNS), np.int64), np.zeros(size, np.int64)
    features = np.empty(2 * size + _FIXED_FEATURES, np.int64)
    return Table(
        np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8),
        shape,
        nodes,
        words,
        features,
    )


@scalar_entry
def read_nodes(table: Table) -> int:
    """Returns the number of words."""
    nodes, count = table.nodes, table.shape.shape[1]
    nodes[EDGE, CATEGORY] = nodes[EDGE, WORD] = nodes[EDGE, FIRST_WORD] = _EDGE_MARK
    nodes[TOP, PARENT] = node = TOP
    words = start = 0
    for number in range(count):
        nodes[TOP + 1 + number, CATEGORY], start = _next_hash(table.text, start)
    for number in range(count + 1):
        parent = TOP + 1 + table.shape[1, number] if number < count else TOP
        while node != parent:
            node = _close(table, node, words)
        if number < count:
            node = _open(nodes, TOP + 1 + number, parent, words)
            if table.shape[0, number] == WORD_KIND:
                nodes[node, WORD], start = _next_hash(table.text, start)
                table.words[words], words = node, words + 1
    nodes[TOP, END] = words
    return words


@kernel
def _next_hash(text: Array, start: int) -> tuple[int, int]:
    """The hash of the text up to a space, and the position after that."""
    end = start
    while end < len(text) and text[end] != _SPACE:
        end += 1
    return hashed(text[start:end]), end + 1


@kernel
def _open(nodes: Array, node: int, parent: int, words: int) -> int:
    left = nodes[node, LEFT] = nodes[parent, LAST_CHILD]
    nodes[node, PARENT], nodes[node, START] = parent, words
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
