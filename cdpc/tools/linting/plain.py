"""The prose of a plain text file."""

from __future__ import annotations

import re

from cdpc.tools.linting.passages import Document, Passage, Piece, Prose
from cdpc.tools.linting.switches import COMMENT

_BULLET = r"[ \t]*(?:[-*+•‣◦]|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]"
_PARAGRAPH = re.compile(rf"(?:^{_BULLET})?([^\n]+(?:\n(?![^\S\n]*$|{_BULLET})[^\n]+)*)", re.M)
_LINE = re.compile(r"([^\n]+)")
_LONE_RETURN = re.compile(r"\r(?!\n)")


def read_plain(document: Document, by_line: bool = False) -> Prose:
    """A blank line or a bullet starts a passage. `by_line`, every line does."""
    start = document.body_start
    body = _LONE_RETURN.sub("\n", document.text[start:])
    prose = Prose([], [])
    for paragraph in (_LINE if by_line else _PARAGRAPH).finditer(body):
        pieces, done = [], paragraph.start(1)
        for comment in COMMENT.finditer(body, *paragraph.span(1)):
            pieces.append(
                Piece(body[done : comment.start()], start + done, start + comment.start())
            )
            prose.comments.append(Piece(comment[0], start + comment.start(), start + comment.end()))
            done = comment.end()
        pieces.append(Piece(body[done : paragraph.end()], start + done, start + paragraph.end()))
        prose.passages.append(Passage(pieces))
    return prose
