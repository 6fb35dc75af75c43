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
    boxes = [Box(tree, tree.label, 0, tree.label == EMPTY_TAG)]
    for box in boxes:
        for child in box.node.children if isinstance(box.node, Tree) else ():
            text = child if isinstance(child, str) else child.label
            is_trace = box.is_trace or (isinstance(child, Tree) and text == EMPTY_TAG)
            box.children.append(Box(child, text, box.depth + 1, is_trace))
        boxes += box.children
    for box in reversed(boxes):
        box.width = max(measure(box.text), _children_width(box, gap))
    for box in boxes:
        left = box.left + (box.width - 1) // 2 - (_children_width(box, gap) - 1) // 2
        for inner in box.children:
            inner.left = left
            left += inner.width + gap
    return boxes


def _children_width(box: Box, gap: int) -> int:
    return sum([child.width + gap for child in box.children]) - gap
