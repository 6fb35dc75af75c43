"""Where tokens and constituents stand in the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from cdpc.trees.tree import EMPTY_TAG, Tree

# A tag with its word, an opening bracket, a closing bracket, or a word with no tag of its own.
_PART = re.compile(r"\(([^ ()]*)( [^ ()]+\))?|(\))|([^ ()]+)")


class Constituent(NamedTuple):
    """A node above the tags, and the characters that it covers."""

    label: str
    start: int
    end: int


def joined_offsets(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Where each token starts and ends in `" ".join(tokens)`."""
    afters = accumulate([len(token) + 1 for token in tokens])
    return [(after - len(t) - 1, after - 1) for t, after in zip(tokens, afters, strict=True)]


def token_spans(tree: Tree) -> list[list[Any]]:
    """Label, first word and the word after the last, for each node above the tags, parents first.

    It reads the brackets, so that no node has to be built.
    """
    spans: list[list[Any]] = []
    unclosed: list[list[Any]] = []
    words = 0
    for label, word, closing, bare_word in _PART.findall(str(tree)):
        if closing:
            unclosed.pop()[2] = words
        elif word or bare_word:
            words += label != EMPTY_TAG
        else:
            unclosed.append(span := [label, words, words])
            spans.append(span)
    return spans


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
