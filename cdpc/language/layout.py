"""Fitting nested groups of tokens, and the comments between them, into lines."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

import attrs

WIDTH = 100
STEP = 2

_FARTHEST_ALIGNMENT = 40
"""Lining up beyond this column would leave too little room."""


@attrs.frozen
class Gap:
    """What must be kept of the source between two tokens."""

    remark: str = ""
    """The comment that ends the earlier token's line."""
    lines: tuple[str, ...] = ()
    """Comments on their own lines, and an empty string for each run of blank lines."""

    @property
    def has_comment(self) -> bool:
        return bool(self.remark) or any(self.lines)


@attrs.frozen
class Token:
    text: str
    gap: Gap
    """The one before the token."""
    spaced: bool

    @property
    def first(self) -> Token:
        return self

    @property
    def width(self) -> float:
        return len(self.text)


@attrs.frozen
class Style:
    breaks: Literal["as needed", "all or none", "all"] = "as needed"
    indent: int | None = None
    """From the start of the group's first line. None lines up under the group's first token."""
    bracketed: bool = False
    """The last chunk is a closing bracket, which is not indented."""
    inline_until: int = 0
    """If set, a chunk may share the last line of a broken one, and up to this column a chunk that
    is too long starts where it is."""


class Group:
    """Chunks, between which a line may break."""

    def __init__(self, chunks: Sequence[Chunk], style: Style) -> None:
        self.chunks, self.style = chunks, style
        self.first: Token = chunks[0][0].first
        self.width: float = _width([part for chunk in chunks for part in chunk])
        """On one line; infinite if it cannot stand on one."""


Part = Token | Group
Chunk = Sequence[Part]


def _width(parts: Chunk) -> float:
    if any(part.first.gap.has_comment for part in parts[1:]):
        return math.inf
    return sum(part.width + part.first.spaced for part in parts) - parts[0].first.spaced


def _unbreakable(parts: Chunk, beyond: float) -> float:
    """The width of the start of `parts` that must share the line of whatever comes before."""
    width = 0.0
    for part in parts:
        if part.first.gap.has_comment:
            return width
        width += part.first.spaced + part.first.width
        if isinstance(part, Group):
            return width
    return width + beyond


@attrs.define
class _Line:
    indent: int = 0
    code: str = ""
    remark: str = ""

    @property
    def end(self) -> int:
        return self.indent + len(self.code)


def lay_out(statements: Sequence[Group], last_gap: Gap) -> str:
    writer = _Writer()
    for statement in statements:
        writer.new_line(statement.first.gap, 0, 0)
        writer.write_group(statement, 0)
    writer.new_line(last_gap, 0, 0)
    paragraphs = groupby(writer.lines, key=lambda line: bool(line.code))
    return "\n".join("".join(_printed(list(lines))) for filled, lines in paragraphs if filled)


class _Writer:
    def __init__(self) -> None:
        self.lines = [_Line()]

    def new_line(self, gap: Gap, indent: int, comment_indent: int) -> None:
        self.lines[-1].remark = gap.remark
        self.lines += [_Line(comment_indent, comment) for comment in gap.lines]
        self.lines.append(_Line(indent))

    def start_of(self, part: Part) -> int:
        """The column at which the part would start on the current line."""
        line = self.lines[-1]
        return line.end + (part.first.spaced and bool(line.code))

    def write_group(self, group: Group, tail: float) -> None:
        """`tail` is the width of what must follow the group on its last line."""
        style, base, start = group.style, self.lines[-1].indent, self.start_of(group)
        if style.indent is not None:
            indent = base + style.indent
        else:
            indent = start if start <= _FARTHEST_ALIGNMENT else base + 2 * STEP
        too_long = start + group.width + tail > WIDTH
        breaks_all = style.breaks == "all" or (style.breaks == "all or none" and too_long)
        must_break = False
        for number, chunk in enumerate(group.chunks):
            is_last = number == len(group.chunks) - 1
            after = tail if is_last else 0
            if number and (must_break or not self._can_follow(chunk, after, style)):
                closes = is_last and style.bracketed
                self.new_line(chunk[0].first.gap, base if closes else indent, indent)
            first_line = len(self.lines)
            self._write_chunk(chunk, after, max(indent, base + STEP))
            must_break = breaks_all or (len(self.lines) > first_line and not style.inline_until)

    def _can_follow(self, chunk: Chunk, tail: float, style: Style) -> bool:
        start = self.start_of(chunk[0])
        has_room = start + _width(chunk) + tail <= WIDTH or start <= style.inline_until
        return has_room and not chunk[0].first.gap.has_comment

    def _write_chunk(self, chunk: Chunk, tail: float, indent: int) -> None:
        for number, part in enumerate(chunk):
            if number and part.first.gap.has_comment:
                self.new_line(part.first.gap, indent, indent)
            if isinstance(part, Group):
                self.write_group(part, _unbreakable(chunk[number + 1 :], tail))
            else:
                line = self.lines[-1]
                line.code += " " * (self.start_of(part) - line.end) + part.text


def _printed(paragraph: list[_Line]) -> Iterator[str]:
    """The comments that end short lines are lined up, as far as they fit."""
    ends = (line.end for line in paragraph if line.remark and line.end <= _FARTHEST_ALIGNMENT)
    shared = max(ends, default=0)
    for line in paragraph:
        text = " " * line.indent + line.code
        if line.remark:
            column = min(max(shared, line.end) + STEP, WIDTH - len(line.remark))
            text = f"{text} ".ljust(column) + line.remark
        yield f"{text}\n"
