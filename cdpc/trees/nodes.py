"""A tree's nodes in the order of its brackets: the array that a kernel writes, and as lists."""

from __future__ import annotations

from typing import NamedTuple

(
    KIND,
    PARENT,  # a row of the same tree, or -1
    START,  # the first token, and the one after the last
    END,
    STEP,  # which of the sentence's steps attached the node, or else made it; or -1
    NAME,  # a phrase's category, a word's tag or a trace's text
    INDEX,  # shared by a trace and its antecedent, or 0
    FUNCTIONS,  # this column and the rest hold a bit for each function tag
) = range(8)
PHRASE, WORD, TRACE = range(3)
FUNCTIONS_PER_COLUMN = 31


class Nodes(NamedTuple):
    """A word and its tag are one node. A word with no tag of its own has an empty label."""

    kinds: list[int]
    parents: list[int]
    starts: list[int]
    ends: list[int]
    labels: list[str]
    """A trace's is its text."""
    words: list[str]
    """By position, not by node."""
