"""The room that each node of a tree takes across a picture, in a terminal or in SVG."""

from __future__ import annotations

from collections.abc import Sequence


def extents(parents: Sequence[int], sizes: list[int], gap: int) -> tuple[list[int], list[int]]:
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
