"""Drawing a tree in a terminal: as a diagram where it fits, else as an outline."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from cdpc.trees.terminal import columns, printable
from cdpc.trees.tree import Tree

MAX_DIAGRAM_DEPTH = 20
_GAP = 2


def draw(tree: Tree, width: int = 80) -> str:
    """The tree as lines of text, whose total size is linear in the tree's."""
    return diagram(tree, width) or outline(tree, width)


def _is_tagged_word(node: Tree | str) -> bool:
    return isinstance(node, Tree) and len(node.children) == 1 and isinstance(node.children[0], str)


@attrs.define
class _Box:
    """A node, and the columns that it and its descendants take."""

    node: Tree | str
    text: str
    depth: int
    children: list[_Box] = attrs.Factory(list)
    width: int = 0
    left: int = 0
    centre: int = 0
    row: int = 0


def diagram(tree: Tree, width: int = 80) -> str | None:
    """The root on top and the words in a row at the bottom; None if that does not fit."""
    boxes = _boxes(tree, width)
    if boxes is None:
        return None
    _place_columns(boxes)
    if boxes[0].width > width:
        return None
    _place_rows(boxes)
    marks = sorted(mark for box in boxes for mark in _marks(box))
    rows = [""] * (marks[-1][0] + 1)
    for row, column, text in marks:
        rows[row] += " " * (column - columns(rows[row])) + text
    return "\n".join(rows)


def _boxes(tree: Tree, width: int) -> list[_Box] | None:
    """Parents before children, or None as soon as the tree is plainly too large."""
    boxes = [_Box(tree, printable(tree.label) or "·", 0)]
    for box in boxes:
        if box.depth > MAX_DIAGRAM_DEPTH or len(boxes) > width * MAX_DIAGRAM_DEPTH:
            return None
        if isinstance(box.node, Tree):
            for child in box.node.children:
                text = child if isinstance(child, str) else child.label
                box.children.append(_Box(child, printable(text) or "·", box.depth + 1))
            boxes += box.children
    return boxes


def _children_width(box: _Box) -> int:
    return sum(child.width + _GAP for child in box.children) - _GAP


def _place_columns(boxes: list[_Box]) -> None:
    for box in reversed(boxes):
        box.width = max(columns(box.text), _children_width(box), 1)
    for box in boxes:
        left = box.left + (box.width - 1) // 2 - (_children_width(box) - 1) // 2
        for child in box.children:
            child.left = left
            left += child.width + _GAP
    for box in reversed(boxes):
        if box.children:
            box.centre = (box.children[0].centre + box.children[-1].centre) // 2
        else:
            box.centre = box.left + (box.width - 1) // 2
        for child in box.children[1:-1]:
            if abs(child.centre - box.centre) <= 2:
                box.centre = child.centre
                break


def _place_rows(boxes: list[_Box]) -> None:
    """Phrases hang by depth, two rows apart; tags and words line up at the bottom."""
    nodes = [box for box in boxes if isinstance(box.node, Tree)]
    bottom = max(2 * (box.depth - _is_tagged_word(box.node)) for box in nodes)
    has_tags = any(_is_tagged_word(box.node) for box in nodes)
    for box in boxes:
        if isinstance(box.node, str):
            box.row = bottom + 2 + has_tags
        elif _is_tagged_word(box.node):
            box.row = bottom + 2
        else:
            box.row = 2 * box.depth


def _marks(box: _Box) -> Iterator[tuple[int, int, str]]:
    """Row, column and text of a node's label and of the lines down to its children."""
    size = columns(box.text)
    start = box.centre - (size - 1) // 2
    yield box.row, max(box.left, min(start, box.left + box.width - size)), box.text
    if box.children and not _is_tagged_word(box.node):
        yield box.row + 1, box.children[0].centre, _fork(box)
        for child in box.children:
            for row in range(box.row + 2, child.row):
                yield row, child.centre, "│"


def _fork(box: _Box) -> str:
    if len(box.children) == 1:
        return "│"
    first = box.children[0].centre
    line = ["─"] * (box.children[-1].centre - first + 1)
    for child in box.children:
        line[child.centre - first] = "┬"
    line[0], line[-1] = "┌", "┐"
    line[box.centre - first] = "┼" if line[box.centre - first] == "┬" else "┴"
    return "".join(line)


def outline(tree: Tree, width: int = 80) -> str:
    """One phrase a line. Past half the width, indentation starts again after the depth."""
    levels = max(4, width // 4)
    lines = []
    pending: list[tuple[Tree | str, int, str, str]] = [(tree, 0, "", "")]
    while pending:
        node, depth, indent, branch = pending.pop()
        whole = _on_one_line(node, width - len(indent) - len(branch))
        if isinstance(node, str) or whole is not None:
            lines.append(f"{indent}{branch}{whole}")
            continue
        lines.append(f"{indent}{branch}{printable(node.label) or '·'}")
        if depth and depth % levels == 0:
            indent = f"[{depth}] "
        elif branch:
            indent += "│ " if branch == "├ " else "  "
        for number, child in enumerate(reversed(node.children)):
            pending.append((child, depth + 1, indent, "├ " if number else "└ "))
    return "\n".join(lines)


def _on_one_line(node: Tree | str, room: int) -> str | None:
    """A word, a tagged word, or a phrase of tagged words that fits the room."""
    if isinstance(node, str):
        return printable(node)
    if _is_tagged_word(node):
        return printable(f"{node.children[0]}/{node.label}")
    if node.children and all(map(_is_tagged_word, node.children)):
        words = " ".join(_on_one_line(child, room) or "" for child in node.children)
        line = f"{printable(node.label)}  {words}"
        if columns(line) <= room:
            return line
    return None
