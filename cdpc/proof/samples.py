"""A parsed sentence in flat form, for cutting up and for scoring."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from cdpc.trees.spans import token_spans
from cdpc.trees.tree import Tree

_INDEX = re.compile(r"(?<=.)-\d+$")


class Phrase(NamedTuple):
    label: str
    """With its functions, and without its index."""
    start: int
    end: int


class Sample(NamedTuple):
    tokens: Sequence[str]
    tags: list[str]
    phrases: list[Phrase]
    """Those that hold a word, children before parents."""


def sample_of(tokens: Sequence[str], tree: Tree) -> Sample:
    phrases = [
        Phrase(_INDEX.sub("", label) if label[-1:].isdigit() else label, start, end)
        for label, start, end in reversed(token_spans(tree))
        if start < end
    ]
    phrases.sort(key=attrgetter("end"))
    return Sample(tokens, tree.tags(), phrases)
