"""Cutting and marking a sentence's tokens, so that the machine follows a match of the patterns.

Each generated parser with patterns holds a copy, so this uses no library.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cdpc.meaning.normalising import fold, kept_offsets, normalise
from cdpc.program.lexicon import MATCHED, PASSED
from cdpc.program.phrases import CONTINUES, EMBEDDED, inner_mark, opening_mark
from cdpc.text.spelling import INVISIBLE, plain_marks

LONGEST_BUILT = 20
"""The most tokens of a phrase that written rules build for a pattern."""

_CLITIC = re.compile(r"(?i)n['’]t|['’](s|m|d|re|ve|ll)")
_LEAF = re.compile(r" \((?!-NONE- )([^ ()]+) ([^ ()]+)\)")
_EMPTY_PHRASE = re.compile(r" \([^ ()]+\)")


def spaces_between(tokens: Sequence[str]) -> list[bool]:
    """Whether a space comes before each token. A clitic is joined to its word again."""
    return [number > 0 and not _CLITIC.fullmatch(token) for number, token in enumerate(tokens)]


def rejoined(brackets: str, tokens: Sequence[str]) -> str:
    """The tree with each token that was cut whole again, in the place of its first piece."""
    remaining, uncovered = iter(tokens), 0

    def leaf(piece: re.Match[str]) -> str:
        nonlocal uncovered
        whole = "" if uncovered > 0 else next(remaining).replace("(", "-LRB-").replace(")", "-RRB-")
        uncovered += len(INVISIBLE.sub("", whole)) - len(INVISIBLE.sub("", piece[2]))
        return whole and f" ({piece[1]} {whole})"

    brackets, changes = _LEAF.subn(leaf, brackets)
    while changes:
        brackets, changes = _EMPTY_PHRASE.subn("", brackets)
    return brackets


def pins_of_phrase(name: str, pins: Sequence[str | None] | None, start: int, end: int) -> list[str]:
    """For these tokens to be parsed alone as a phrase that written rules build."""
    tags = pins[start:end] if pins else [None] * (end - start)
    marks = [opening_mark(name), *[inner_mark(name)] * (end - start - 1)]
    return [f"{tag or ''} {mark}" for tag, mark in zip(tags, marks, strict=True)]


class Stretch(NamedTuple):
    """A word, a skip or a phrase of a match, between two positions in the normalised text."""

    kind: str
    symbol: str
    start: int
    end: int


class Piece(NamedTuple):
    """A token, or a part of one."""

    text: str
    token: int
    offset: int
    """Within the token."""
    start: int | None
    """In the normalised text, unless it is only punctuation."""
    pin: str | None = None


class Line:
    """Tokens as one text, in the form that patterns match."""

    def __init__(
        self,
        tokens: Sequence[str],
        spaced: Sequence[bool],
        unspaced: bool,
        left_out: Container[int] = (),
    ) -> None:
        """`spaced` says whether a space comes before each token."""
        self.tokens, self._unspaced = tokens, unspaced
        self._visible = [token if token.isascii() else INVISIBLE.sub("", token) for token in tokens]
        self._starts, pieces, length = list[int](), [], 0
        for number, (token, has_space) in enumerate(zip(self._visible, spaced, strict=True)):
            pieces.append(" " * has_space + (" " * len(token) if number in left_out else token))
            self._starts.append(length + has_space)
            length += len(pieces[-1])
        self._written = plain_marks("".join(pieces))
        self.text = normalise(self._written, unspaced)

    @cached_property
    def _letters(self) -> tuple[list[int], list[int]]:
        """The position of each character that is no space, in `text` and as written."""
        offsets = kept_offsets(self._written, self._unspaced)
        positions = [n for n, character in enumerate(fold(self.text)) if character != " "]
        return positions, [offsets[position] for position in positions]

    def _stretch_of(self, start: int, end: int) -> tuple[int, int] | None:
        """Where in `text` these written characters are, unless all were dropped."""
        positions, offsets = self._letters
        first, last = bisect_left(offsets, start), bisect_left(offsets, end)
        return (positions[first], positions[last - 1] + 1) if first < last else None

    @cached_property
    def token_stretches(self) -> list[tuple[int, int] | None]:
        pairs = zip(self._starts, self._visible, strict=True)
        return [self._stretch_of(start, start + len(token)) for start, token in pairs]

    def _cut(self, match: Sequence[Stretch]) -> Iterator[tuple[str, int, int, int | None]]:
        """The fields of each piece, but for its pin."""
        positions, offsets = self._letters
        bounds = {bound for part in match for bound in part[2:]}
        letters = (bisect_left(positions, bound) for bound in bounds)
        cuts = sorted({offsets[letter] for letter in letters if letter < len(offsets)})
        for number, (start, visible) in enumerate(zip(self._starts, self._visible, strict=True)):
            first, end = bisect_left(offsets, start), start + len(visible)
            if first == len(offsets) or offsets[first] >= end:
                yield self.tokens[number], number, 0, None
            elif inner := cuts[bisect_right(cuts, offsets[first]) : bisect_left(cuts, end)]:
                for left, right in pairwise([start, *inner, end]):
                    text = visible[left - start : right - start]
                    yield text, number, left - start, positions[bisect_left(offsets, left)]
            else:
                yield self.tokens[number], number, 0, positions[first]

    def marked(
        self, match: Sequence[Stretch], pins: Sequence[str | None] | None, is_whole: bool
    ) -> list[Piece]:
        """Parts come before their phrase. Unless `is_whole`, the match is of embedded phrases."""
        pieces = list(self._cut(match))
        starts = [start for _, _, _, start in pieces]
        lettered = [number for number, start in enumerate(starts) if start is not None]
        positions = [start for start in starts if start is not None]
        marks = _Marks([pins[token] if pins else None for _, token, _, _ in pieces])
        for kind, symbol, start, end in match:
            if own := lettered[bisect_left(positions, start) : bisect_left(positions, end)]:
                marks.add(kind, symbol, own)
        marks.finish(is_whole)
        return [Piece(*piece, marks.pin(number)) for number, piece in enumerate(pieces)]


class _Marks:
    def __init__(self, pins: list[str | None]) -> None:
        self._pins = pins
        self._tags: list[str | None] = [None] * len(pins)
        self._marks: list[list[str]] = [[] for _ in pins]
        self._outermost: list[tuple[str, int, int]] = []
        self._end = 0
        """The piece after the last that was not skipped."""

    def add(self, kind: str, symbol: str, pieces: list[int]) -> None:
        """`pieces` are those of the stretch that are not only punctuation."""
        first, tags = pieces[0], self._tags
        if kind == "skip":
            for piece in pieces:
                tags[piece] = PASSED
            return
        if kind == "built":
            for piece in range(first, pieces[-1] + 1):
                tags[piece] = self._pins[piece] or ""
        for piece in pieces:
            if tags[piece] is None:
                tags[piece] = MATCHED
            if piece >= self._end and tags[piece] != PASSED:
                self._end = piece + 1
        if kind == "word":
            for piece in pieces:
                self._marks[piece].append(symbol if piece == first else CONTINUES)
        elif first < self._end:
            while self._outermost and self._outermost[-1][1] >= first:
                self._mark(*self._outermost.pop())
            self._outermost.append((symbol, first, self._end))

    def _mark(self, phrase: str, first: int, end: int) -> None:
        self._marks[first].append(opening_mark(phrase))
        inner = inner_mark(phrase)
        for marks in self._marks[first + 1 : end]:
            marks.append(inner)

    def finish(self, is_whole: bool) -> None:
        """A whole sentence's phrase takes in what was skipped around it."""
        for phrase, first, end in self._outermost:
            self._mark(phrase, *((0, len(self._tags)) if is_whole else (first, end)))
            if not is_whole:
                self._marks[first].append(EMBEDDED)

    def pin(self, piece: int) -> str | None:
        tag, marks = self._tags[piece], self._marks[piece]
        if not marks:
            return self._pins[piece]
        return " ".join([PASSED, CONTINUES, *marks] if tag in (None, PASSED) else [tag, *marks])
