"""Penn brackets over several lines, and the differences between two trees."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher

from cdpc.trees.tree import Tree

DEEPEST_INDENT = 40
_CONTEXT = 2


def _is_flat(tree: Tree) -> bool:
    """A tagged word, or a phrase of them."""
    below = (child.children for child in tree.children if isinstance(child, Tree))
    return not any(isinstance(node, Tree) for children in below for node in children)


def _rows(tree: Tree) -> Iterator[tuple[int, str, int]]:
    """Each line's depth, its text, and how many phrases close after it."""
    pending: list[tuple[Tree | str, int, int]] = [(tree, 0, 0)]
    while pending:
        node, depth, closing = pending.pop()
        if isinstance(node, str) or _is_flat(node):
            yield depth, str(node), closing
        else:
            yield depth, f"({node.label}", 0
            *others, last = node.children
            pending.append((last, depth + 1, closing + 1))
            pending += ((child, depth + 1, 0) for child in reversed(others))


def indented(tree: Tree) -> list[str]:
    """One phrase a line."""
    rows = _rows(tree)
    return ["  " * min(depth, DEEPEST_INDENT) + text + ")" * ends for depth, text, ends in rows]


def difference(expected: Tree, found: Tree) -> Iterator[str]:
    """The lines that differ, `-` expected and `+` found, among those around them."""
    old, new = indented(expected), indented(found)
    # Depth already tells the structure; closing brackets would mark unchanged phrases.
    old_keys, new_keys = ([row[:2] for row in _rows(tree)] for tree in (expected, found))
    position = 0
    for group in SequenceMatcher(None, old_keys, new_keys).get_grouped_opcodes(_CONTEXT):
        if group[0][1] > position:
            yield "  ..."
        for change, old_start, position, new_start, new_end in group:
            if change != "equal":
                yield from (f"- {line}" for line in old[old_start:position])
            mark = " " if change == "equal" else "+"
            yield from (f"{mark} {line}" for line in new[new_start:new_end])
    if position < len(old):
        yield "  ..."
