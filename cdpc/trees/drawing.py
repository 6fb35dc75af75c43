"""Drawing a tree in a terminal: as a diagram where it fits, else as an outline."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.trees.boxes import Box, boxes_of
from cdpc.trees.terminal import columns, printable
from cdpc.trees.tree import Tree

MAX_DIAGRAM_DEPTH = 20
_GAP = 2


def draw(tree: Tree, width: int = 80) -> str:
    """The tree as lines of text, whose total size is linear in the tree's."""
    return diagram(tree, width) or outline(tree, width)


def _is_tagged_word(node: Tree | str) -> bool:
    return isinstance(node, Tree) and len(node.children) == 1 and isinstance(node.children[0], str)


def diagram(tree: Tree, width: int = 80) -> str | None:
    """The root on top and the words in a row at the bottom; None if that does not fit."""
    boxes = boxes_of(tree, lambda text: columns(_shown(text)) or 1, _GAP)
    if boxes[0].width > width or boxes[-1].depth > MAX_DIAGRAM_DEPTH:
        return None
    _place_columns(boxes)
    _place_rows(boxes)
    marks = sorted(mark for box in boxes for mark in _marks(box))
    rows = [""] * (marks[-1][0] + 1)
    for row, column, text in marks:
        rows[row] += " " * (column - columns(rows[row])) + text
    return "\n".join(rows)


def _shown(text: str) -> str:
    return printable(text) or "·"


def _place_columns(boxes: list[Box]) -> None:
    for box in reversed(boxes):
        if box.children:
            box.x = (box.children[0].x + box.children[-1].x) // 2
        else:
            box.x = box.left + (box.width - 1) // 2
        for child in box.children[1:-1]:
            if abs(child.x - box.x) <= 2:
                box.x = child.x
                break


def _place_rows(boxes: list[Box]) -> None:
    """Phrases hang by depth, two rows apart; tags and words line up at the bottom."""
    bottom = max(2 * (box.depth - box.is_tag) for box in boxes if not box.is_leaf)
    words = bottom + 2 + any(box.is_tag for box in boxes)
    for box in boxes:
        box.y = words if box.is_leaf else bottom + 2 if box.is_tag else 2 * box.depth


def _marks(box: Box) -> Iterator[tuple[int, int, str]]:
    """Row, column and text of a node's label and of the lines down to its children."""
    size = columns(text := _shown(box.text))
    start = box.x - (size - 1) // 2
    yield box.y, max(box.left, min(start, box.left + box.width - size)), text
    if box.children and not box.is_tag:
        yield box.y + 1, box.children[0].x, _fork(box)
        for child in box.children:
            for row in range(box.y + 2, child.y):
                yield row, child.x, "│"


def _fork(box: Box) -> str:
    if len(box.children) == 1:
        return "│"
    first = box.children[0].x
    line = ["─"] * (box.children[-1].x - first + 1)
    for child in box.children:
        line[child.x - first] = "┬"
    line[0], line[-1] = "┌", "┐"
    line[box.x - first] = "┼" if line[box.x - first] == "┬" else "┴"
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
        lines.append(f"{indent}{branch}{_shown(node.label)}")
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
