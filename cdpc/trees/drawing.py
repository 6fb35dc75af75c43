"""Drawing a tree in a terminal: as a diagram where it fits, else as an outline."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count, repeat

from cdpc.trees.boxes import extents
from cdpc.trees.nodes import PHRASE, TRACE, WORD
from cdpc.trees.terminal import columns, printable
from cdpc.trees.tree import EMPTY_TAG, Tree

MAX_DIAGRAM_DEPTH = 20
_GAP = 2
_BLANK = "·"


def draw(tree: Tree, width: int = 80) -> str:
    """The tree as lines of text, whose total size is linear in the tree's."""
    drawing = _Drawing(tree)
    return drawing.diagram(width) or drawing.outline(width)


def diagram(tree: Tree, width: int = 80) -> str | None:
    """The root on top and the words in a row at the bottom; None if that does not fit."""
    return _Drawing(tree).diagram(width)


def outline(tree: Tree, width: int = 80) -> str:
    """One phrase a line. Past half the width, indentation starts again after the depth."""
    return _Drawing(tree).outline(width)


class _Drawing:
    """A tree's nodes in the order of its brackets, which is left to right in each line."""

    def __init__(self, tree: Tree) -> None:
        kinds, self.parents, starts, _, labels, words = tree.nodes()
        self.words = [
            None if kind == PHRASE else words[start] if kind == WORD else label
            for kind, start, label in zip(kinds, starts, labels, strict=True)
        ]
        """None for a phrase. A word with no tag has an empty label."""
        self.labels = [
            EMPTY_TAG if kind == TRACE else label for kind, label in zip(kinds, labels, strict=True)
        ]
        text = "".join(labels + words)
        self.columns: Callable[[str], int] = len if text.isascii() else columns
        if not text.isprintable():
            self.labels = list(map(printable, self.labels))
            self.words = [word and printable(word) for word in self.words]

    def diagram(self, width: int) -> str | None:
        words = (" " * _GAP).join(filter(None, self.words))
        if len(words.encode("ascii", "ignore")) > width:  # spares measuring most trees
            return None
        below = [word or "" for word in self.words]
        sizes = list(map(max, map(self.columns, self.labels), map(self.columns, below), repeat(1)))
        lefts, widths = extents(self.parents, sizes, _GAP)
        if widths[0] > width:
            return None
        depths = [0]
        for parent in self.parents[1:]:
            depths.append(depths[parent] + 1)
        nodes = zip(self.labels, self.words, depths, strict=True)
        lowest = (depth + bool(word and label) for label, word, depth in nodes)
        if max(depths) >= MAX_DIAGRAM_DEPTH and max(lowest) > MAX_DIAGRAM_DEPTH:
            return None
        return "\n".join(self._rows(depths, lefts, widths))

    def _rows(self, depths: list[int], lefts: list[int], widths: list[int]) -> list[str]:
        """Phrases hang by depth, two rows apart; tags and words line up at the bottom."""
        middles, forks = self._middles(lefts, widths)
        phrases = [depth for depth, word in zip(depths, self.words, strict=True) if word is None]
        tags = 2 * max(phrases, default=-1) + 2
        bottom = tags + any(map(all, zip(self.labels, self.words, strict=True)))
        rows, surplus = [""] * (bottom + 1), [0] * (bottom + 1)

        def put(row: int, text: str, node: int) -> None:
            size = self.columns(text)
            left, start = lefts[node], middles[node] - (size - 1) // 2
            if not left <= start <= left + widths[node] - size:
                start = max(left, min(start, left + widths[node] - size))
            rows[row] = rows[row].ljust(start + surplus[row]) + text
            surplus[row] += len(text) - size

        for node, label, word, depth in zip(count(), self.labels, self.words, depths):
            if word is None:
                put(2 * depth, label or _BLANK, node)
                if node in forks:
                    start, fork = forks[node]
                    rows[2 * depth + 1] = rows[2 * depth + 1].ljust(start) + fork
                continue
            for row in range(2 * depth, tags if label else bottom):
                rows[row] = rows[row].ljust(middles[node] + surplus[row]) + "│"
            if label:
                put(tags, label, node)
            put(bottom, word or _BLANK, node)
        while not rows[-1]:
            rows.pop()
        return rows

    def _middles(
        self, lefts: list[int], widths: list[int]
    ) -> tuple[list[int], dict[int, tuple[int, str]]]:
        """Each node's column, and each parent's line to its children, after its first column."""
        middles = [left + (width - 1) // 2 for left, width in zip(lefts, widths, strict=True)]
        children: dict[int, list[int]] = {}
        forks = {}
        for node in reversed(range(len(middles))):
            if below := children.get(node):
                below.reverse()
                middles[node], fork = _fork(below)
                forks[node] = below[0], fork
            children.setdefault(self.parents[node], []).append(middles[node])
        return middles, forks

    def outline(self, width: int) -> str:
        texts = [
            label if word is None else f"{word}/{label}" if label else word
            for label, word in zip(self.labels, self.words, strict=True)
        ]
        last_child = dict(zip(self.parents, count()))
        nested = {
            parent
            for parent, label, word in zip(self.parents, self.labels, self.words, strict=True)
            if word is None or not label
        }
        levels, lines, node = max(4, width // 4), [], 0
        # For each phrase: its children's depth, and what leads a child's line and the lines below
        # that, and then the same two for the last child.
        inside = {-1: (0, "", "", "", "")}
        while node < len(texts):
            parent, text = self.parents[node], texts[node]
            depth, lead, indent, last_lead, last_indent = inside[parent]
            if last_child[parent] == node:
                lead, indent = last_lead, last_indent
            if last := last_child.get(node):
                if node not in nested:
                    line = f"{text}  {' '.join(texts[node + 1 : last + 1])}"
                    if len(lead) + self.columns(line) <= width:
                        lines.append(lead + line)
                        node = last + 1
                        continue
                at = f"[{depth}] " if depth and depth % levels == 0 else indent
                inside[node] = depth + 1, f"{at}├ ", f"{at}│ ", f"{at}└ ", f"{at}  "
            lines.append(lead + (text or _BLANK))
            node += 1
        return "\n".join(lines)


def _fork(children: list[int]) -> tuple[int, str]:
    """A parent's column and its line to children in these columns. It snaps to one that is near."""
    first, *inner = children
    if not inner:
        return first, "│"
    last = inner.pop()
    middle = (first + last) // 2
    line = ["┌", *"─" * (last - first - 1), "┐"]
    for child in inner:
        line[child - first] = "┬"
    near = [child for child in inner if abs(child - middle) <= 2]
    middle = near[0] if near else middle
    line[middle - first] = "┼" if near else "┴"
    return middle, "".join(line)
