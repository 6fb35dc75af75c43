"""Prose as a reader sees it, with the place in the file of each of its characters."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from cdpc.files import BOM

CODE = "X\ufffc"
"""Stands for code or an image. The capital lets it start a sentence."""

_LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"---[ \t]*[\r\n].*?(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?![^\r\n])"
    r"|\+\+\+[ \t]*[\r\n].*?(?<=[\r\n])\+\+\+[ \t]*(?![^\r\n])",
    re.DOTALL,
)


class Document:
    """A file's text, with its BOM and its own line ends."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    @cached_property
    def body_start(self) -> int:
        """After the BOM and any front matter."""
        start = int(self.text.startswith(BOM))
        return matter.end() if (matter := _FRONT_MATTER.match(self.text, start)) else start

    def line_of(self, offset: int) -> int:
        """From 0."""
        return bisect_right(self.line_starts, offset) - 1

    def line_span(self, line: int) -> tuple[int, int]:
        """Without the BOM, and with the line end."""
        starts = self.line_starts
        end = starts[line + 1] if line + 1 < len(starts) else len(self.text)
        return starts[line] or int(self.text.startswith(BOM)), end


class Piece(NamedTuple):
    """Text, and the characters of the file that it stands for: its own, or an entity's."""

    text: str
    start: int
    end: int


class Passage:
    """A paragraph, heading or table cell. No sentence runs from one into the next."""

    def __init__(self, pieces: Iterable[Piece], tag: str = "p") -> None:
        """`tag` is that of its element in HTML."""
        self.pieces = [piece for piece in pieces if piece.text]
        self.is_heading, self.is_cell = tag[0] == "h" or tag == "th", tag in ("td", "th")
        self.text = "".join([piece.text for piece in self.pieces])

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(piece.text) for piece in self.pieces)]

    def _number(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _place(self, position: int) -> tuple[int, int]:
        number = self._number(position)
        text, start, end = self.pieces[number]
        offset = start + position - self._starts[number]
        return (offset, offset + 1) if len(text) == end - start else (start, end)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where some of the text is in the file. An empty span follows the character before it."""
        if start < end:
            return self._place(start)[0], self._place(end - 1)[1]
        offset = self._place(start - 1)[1] if start else self.pieces[0].start
        return offset, offset

    def placed(self, text: str, start: int, end: int) -> Iterator[Piece]:
        """Text that stands for a part of this one, or is that part, as pieces of the file."""
        if text != self.text[start:end]:
            yield Piece(text, *self.span(start, end))
        elif text:
            inner = self._starts[self._number(start) + 1 : self._number(end - 1) + 1]
            for span in pairwise([start, *inner, end]):
                yield Piece(self.text[slice(*span)], *self.span(*span))

    def is_unbroken(self, start: int, end: int) -> bool:
        """Whether no markup stands inside this part of the text."""
        pieces = self.pieces[self._number(start) : self._number(end - 1) + 1]
        return all(left.end == right.start for left, right in pairwise(pieces))


class Prose(NamedTuple):
    """What a reader of one format finds in a file."""

    passages: list[Passage]
    comments: list[Piece]
