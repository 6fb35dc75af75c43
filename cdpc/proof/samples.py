"""A parsed sentence in flat form, for cutting up and for scoring."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from cdpc.trees.tree import EMPTY_TAG

_PIECE = re.compile(r"\(([^ ()]*) ([^ ()]+)\)|\(([^ ()]*)|\)")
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


def read_sample(tokens: Sequence[str], brackets: str) -> Sample:
    """`brackets` is a tree over the tokens, as `str` prints it."""
    tags: list[str] = []
    phrases: list[Phrase] = []
    opened: list[tuple[str, int]] = []
    for tag, word, label in _PIECE.findall(brackets):
        if word:
            if tag != EMPTY_TAG:
                tags.append(tag)
        elif label:
            opened.append((_INDEX.sub("", label) if label[-1].isdigit() else label, len(tags)))
        elif opened:
            label, start = opened.pop()
            if start < len(tags):
                phrases.append(Phrase(label, start, len(tags)))
    return Sample(tokens, tags, phrases)
