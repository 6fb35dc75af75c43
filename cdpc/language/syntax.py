"""The syntax tree of a `.cdpg` file. Its kinds of node are the rules of `cdpg.lark`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

import attrs

from cdpc.language.diagnostics import Span


class Source:
    """A file's name and text."""

    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def span(self, start: int, end: int) -> Span:
        """The characters between two offsets, as far as they lie on the first one's line."""
        number = bisect_right(self.line_starts, start)
        line, column = self.lines[number - 1], start - self.line_starts[number - 1]
        return Span(self.file, number, column + 1, min(end - start, len(line) - column), line)


@attrs.define
class _Located:
    """Not frozen, since frozen objects take twice as long to make and a file may have millions."""

    source: Source
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)


@attrs.define
class Leaf(_Located):
    """A name, or a string without its quotes."""

    text: str
    quoted: bool = False


@attrs.define
class Node(_Located):
    kind: str
    parts: tuple[Any, ...]
    """Nodes and leaves, with None for an optional part that was left out."""

    @property
    def text(self) -> str:
        """The source text, from the first token to the last."""
        return self.source.text[self.start : self.end]


def leaves(node: Node | None) -> tuple[Leaf, ...]:
    """The members of an optional list of names."""
    return () if node is None else node.parts


def listed_forms(declaration: Node) -> list[tuple[Leaf, Leaf | None]]:
    """The words of a `word` declaration, each with its lemma if it names one."""
    parts = declaration.parts[0].parts
    return [(p, None) if isinstance(p, Leaf) else (p.parts[0], p.parts[1]) for p in parts]


def walk(node: Node) -> Iterator[Node | Leaf]:
    """A node and everything under it, parents first."""
    yield node
    for part in filter(None, node.parts):
        yield from walk(part) if isinstance(part, Node) else [part]
