"""The room that each node of a tree takes across a picture, in a terminal or in SVG."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from cdpc.trees.tree import EMPTY_TAG, Tree


@attrs.define
class Box:
    """A node or word. `left` and `width` cover its descendants; `x` and `y` place its text."""

    node: Tree | str
    text: str
    depth: int
    is_trace: bool
    children: list[Box] = attrs.Factory(list)
    width: int = 0
    left: int = 0
    x: int = 0
    y: int = 0

    @property
    def is_leaf(self) -> bool:
        return isinstance(self.node, str)

    @property
    def is_tag(self) -> bool:
        return len(self.children) == 1 and self.children[0].is_leaf


def boxes_of(tree: Tree, measure: Callable[[str], int], gap: int) -> list[Box]:
    """Parents before children, each centred over them. `measure` gives a text's width."""
    boxes, parents = [Box(tree, tree.label, 0, tree.label == EMPTY_TAG)], [-1]
    for number, box in enumerate(boxes):
        for child in box.node.children if isinstance(box.node, Tree) else ():
            text = child if isinstance(child, str) else child.label
            is_trace = box.is_trace or (isinstance(child, Tree) and text == EMPTY_TAG)
            box.children.append(Box(child, text, box.depth + 1, is_trace))
            parents.append(number)
        boxes += box.children
    lefts, widths = extents(parents, [measure(box.text) for box in boxes], gap)
    for box, left, width in zip(boxes, lefts, widths, strict=True):
        box.left, box.width = left, width
    return boxes


def extents(parents: list[int], sizes: list[int], gap: int) -> tuple[list[int], list[int]]:
    """Each node's left edge and width, from its own text's size. Parents come before children."""
    widths, below = sizes.copy(), [-gap] * (len(sizes) + 1)  # the last is above the root
    for node in reversed(range(len(sizes))):
        if below[node] > widths[node]:
            widths[node] = below[node]
        below[parents[node]] += widths[node] + gap
    lefts, free = [], [0] * len(below)
    for node, parent in enumerate(parents):
        lefts.append(left := free[parent])
        free[parent] += widths[node] + gap
        free[node] = left + (widths[node] - 1) // 2 - (below[node] - 1) // 2
    return lefts, widths
