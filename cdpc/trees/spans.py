"""Where tokens and constituents stand in the text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from cdpc.trees.nodes import PHRASE
from cdpc.trees.tree import Tree


class Constituent(NamedTuple):
    """A node above the tags, and the characters that it covers."""

    label: str
    start: int
    end: int


def joined_offsets(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Where each token starts and ends in `" ".join(tokens)`."""
    afters = accumulate([len(token) + 1 for token in tokens])
    return [(after - len(t) - 1, after - 1) for t, after in zip(tokens, afters, strict=True)]


def token_spans(tree: Tree) -> list[tuple[str, int, int]]:
    """Label, first word and the word after the last, of each node above the tags, parents first."""
    nodes = tree.nodes()
    spans = zip(nodes.labels, nodes.starts, nodes.ends, strict=True)
    return [span for kind, span in zip(nodes.kinds, spans, strict=True) if kind == PHRASE]


def constituents(tree: Tree, offsets: Sequence[tuple[int, int]]) -> list[Constituent]:
    """Given each word's offsets. A node with no words has no width, and lies inside its parent."""
    found = []
    latest_first = -1
    for label, first, after in token_spans(tree):
        if first < after:
            latest_first = first
            start, end = offsets[first][0], offsets[after - 1][1]
        elif first == latest_first:
            start = end = offsets[first][0]
        else:
            start = end = offsets[first - 1][1] if first else 0
        found.append(tuple.__new__(Constituent, (label, start, end)))  # spares a Python call
    return found
