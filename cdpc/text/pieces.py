"""Cutting input into pieces that other processes can read, each without the rest.

Read in order, the pieces give exactly the sentences, offsets and errors of the whole. Nothing that
has arrived is held back longer than the format's own reader would hold it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from cdpc.streams import line_batches
from cdpc.text.formats import Warn, batches_from_lines, whole_chunks
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import Splitter, certain_ends
from cdpc.trees.layout import TreeSplitter

_MOST_HELD_LINES = 10_000

LineBatches = Iterator[tuple[int, list[str]]]


class Piece(NamedTuple):
    input_format: str
    name: str
    start: int
    """The first line's number or, for running text, the first character's offset."""
    text: str | None
    ready: list[Sentence]
    """Sentences that come before the text, and were read while looking for a place to cut."""

    def batches(
        self, tags: Collection[str] | None, listed: ListedWords, warn: Warn
    ) -> Iterator[list[Sentence]]:
        if self.ready:
            yield self.ready
        if self.text is None:
            return
        if self.input_format == "text":
            splitter = Splitter(listed, position=self.start)
            yield from filter(None, [splitter.feed(self.text) + splitter.finish()])
        else:
            lines = [(self.start, self.text.split("\n"))]
            yield from batches_from_lines(lines, self.input_format, self.name, tags, warn)


def cut(
    blocks: Iterable[str], input_format: str, name: str, listed: ListedWords
) -> Iterator[Piece]:
    """About one piece for each block."""
    if input_format == "text":
        return _cut_running_text(blocks, name, listed)
    lines = line_batches(blocks, name)
    if input_format in ("conllu", "trees"):
        return _cut_records(lines, input_format, name)
    return (Piece(input_format, name, first, "\n".join(batch), []) for first, batch in lines)


def _cut_running_text(blocks: Iterable[str], name: str, listed: ListedWords) -> Iterator[Piece]:
    """The real splitter takes a block's two ends; what lies between certain ends is sent raw."""
    splitter, position = Splitter(listed), 0
    for text in whole_chunks(blocks, name):
        if ends := certain_ends(text, listed):
            first, last = ends
            ready = splitter.feed(text[:first]) + splitter.finish()
            yield Piece("text", name, position + first, text[first:last], ready)
            splitter = Splitter(listed, position=position + last)
        if ready := splitter.feed(text[ends[1] :] if ends else text):
            yield Piece("text", name, 0, None, ready)
        position += len(text)
    if ready := splitter.finish():
        yield Piece("text", name, 0, None, ready)


def _cut_records(batches: LineBatches, input_format: str, name: str) -> Iterator[Piece]:
    is_trees, splitter = input_format == "trees", TreeSplitter(eager=True)
    start, held = 1, list[str]()
    for first, lines in batches:
        if count := _up_to_tree_end(splitter, first, lines) if is_trees else _up_to_blank(lines):
            yield Piece(input_format, name, start, "\n".join(held + lines[:count]), [])
            start, held = first + count, []
        held += lines[count:]
        if len(held) > _MOST_HELD_LINES:
            break  # most likely a fault, which the real reader will name
    rest = chain([(start, held)], batches)
    for ready in batches_from_lines(rest, input_format, name):
        yield Piece(input_format, name, 0, None, ready)


def _up_to_blank(lines: list[str]) -> int:
    return next((n for n in range(len(lines), 0, -1) if not lines[n - 1].strip()), 0)


def _up_to_tree_end(splitter: TreeSplitter, first: int, lines: list[str]) -> int:
    """How many lines there are up to the last that leaves no tree open."""
    trees = splitter.feed(enumerate(lines, first))
    return max((tree[-1][0] + 1 - first for tree in trees if splitter.is_closed), default=0)
