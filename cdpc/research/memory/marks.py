"""A tree as a string of marks, and a well-formed tree from any such string.

The marks are `(LABEL` to open a phrase, `)CATEGORY` to close one, `=TAG` for the next word,
`*TEXT` for a trace, and `$` for the end.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

from cdpc.trees.normalise import category
from cdpc.trees.tree import EMPTY_TAG, escape

OPEN, CLOSE, WORD, TRACE, END = "()=*$"

_PIECE = re.compile(r"\(([^ ()]*) ([^ ()]+)\)|\(([^ ()]*)|\)")
_INDEXED = re.compile(r"(.+?)(-\d+)?")


def marks_of(brackets: str) -> list[str]:
    marks, opened = [], []
    for tag, leaf, label in _PIECE.findall(brackets):
        if leaf:
            marks.append(TRACE + leaf if tag == EMPTY_TAG else WORD + tag)
        elif label:
            marks.append(OPEN + label)
            opened.append(label)
        else:
            marks.append(CLOSE + category(opened.pop()))
    return [*marks, END]


def traits_of(mark: str) -> tuple[str, ...]:
    """The mark itself, its sort with its category, its function tags, and its index."""
    sort, name = mark[0], mark[1:]
    if sort not in (OPEN, TRACE) or not (match := _INDEXED.fullmatch(name)):
        return mark, mark, sort, sort
    bare = category(match[1]) if sort == OPEN else match[1]
    return mark, sort + bare, sort + match[1].removeprefix(bare), sort + (match[2] or "")


def assemble(marks: Sequence[str], tokens: Sequence[str], fragment: str) -> tuple[str, bool]:
    """Brackets, and whether the marks needed balancing. There is one word mark for each token.

    A close with nothing to close and a phrase with nothing in it are left out, phrases left open
    are closed, and several pieces go under `fragment`.
    """
    words, pieces, opened, is_mended = map(escape, tokens), list[str](), list[int](), False
    for mark in marks:
        sort, name = mark[0], mark[1:]
        if sort == CLOSE:
            is_mended |= not _close(pieces, opened)
        elif sort == OPEN:
            opened.append(len(pieces))
            pieces.append(f" ({name}")
        elif sort != END:
            pieces.append(f" ({name} {next(words)})" if sort == WORD else f" ({EMPTY_TAG} {name})")
    is_mended |= bool(opened)
    while opened:
        _close(pieces, opened)
    text = "".join(pieces)
    if _is_one_phrase(pieces):
        return text[1:], is_mended
    return f"({fragment}{text})", True


def _close(pieces: list[str], opened: list[int]) -> bool:
    """Close the innermost phrase, and say whether there was one with something in it."""
    if not opened:
        return False
    if opened.pop() == len(pieces) - 1:
        pieces.pop()
        return False
    pieces.append(")")
    return True


def _is_one_phrase(pieces: Sequence[str]) -> bool:
    depths = accumulate(piece.count("(") - piece.count(")") for piece in pieces[:-1])
    return len(pieces) > 1 and all(depths)
