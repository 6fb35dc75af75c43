"""Cutting input into pieces that other processes can read, each without the rest.

Read in order, the pieces give exactly the sentences, offsets and errors of the whole. Nothing that
has arrived is held back longer than the format's own reader would hold it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from cdpc.text.formats import Stream, Warn, whole_chunks
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import Splitter, certain_ends
from cdpc.trees.layout import TreeSplitter

_MOST_HELD_LINES = 10_000


class Piece(NamedTuple):
    ready: list[Sentence]
    """Sentences that come before the text, and were read while looking for a place to cut."""
    unread: Stream = Stream(())

    def batches(
        self, tags: Collection[str] | None, listed: ListedWords, warn: Warn
    ) -> Iterator[list[Sentence]]:
        if self.ready:
            yield self.ready
        yield from self.unread.batches(tags, listed, warn)


def cut(stream: Stream, listed: ListedWords) -> Iterator[Piece]:
    """About one piece for each block."""
    if stream.input_format == "text":
        return _cut_running_text(stream, listed)
    if stream.input_format in ("conllu", "trees"):
        return _cut_records(stream)
    return (Piece([], _part(stream, first, lines)) for first, lines in stream.lines())


def _cut_running_text(stream: Stream, listed: ListedWords) -> Iterator[Piece]:
    """The real splitter takes a block's two ends; what lies between certain ends is sent raw."""
    splitter, position = Splitter(listed), 0
    for text in whole_chunks(stream.blocks, stream.name):
        if ends := certain_ends(text, listed):
            first, last = ends
            ready = splitter.feed(text[:first]) + splitter.finish()
            yield Piece(ready, stream._replace(blocks=[text[first:last]], start=position + first))
            splitter = Splitter(listed, position=position + last)
        if ready := splitter.feed(text[ends[1] :] if ends else text):
            yield Piece(ready)
        position += len(text)
    if ready := splitter.finish():
        yield Piece(ready)


def _cut_records(stream: Stream) -> Iterator[Piece]:
    is_trees, splitter = stream.input_format == "trees", TreeSplitter(eager=True)
    batches, start, held = stream.lines(), 1, list[str]()
    for first, lines in batches:
        if count := _up_to_tree_end(splitter, first, lines) if is_trees else _up_to_blank(lines):
            yield Piece([], _part(stream, start, held + lines[:count]))
            start, held = first + count, []
        held += lines[count:]
        if len(held) > _MOST_HELD_LINES:
            break  # most likely a fault, which the real reader will name
    rest = map(_block, chain([held], (lines for _, lines in batches)))
    yield from map(Piece, stream._replace(blocks=rest, start=start - 1).batches())


def _part(stream: Stream, first: int, lines: list[str]) -> Stream:
    return stream._replace(blocks=[_block(lines)], start=first - 1)


def _block(lines: list[str]) -> str:
    return "\n".join([*lines, ""])


def _up_to_blank(lines: list[str]) -> int:
    return next((n for n in range(len(lines), 0, -1) if not lines[n - 1].strip()), 0)


def _up_to_tree_end(splitter: TreeSplitter, first: int, lines: list[str]) -> int:
    """How many lines there are up to the last that leaves no tree open."""
    trees = splitter.feed(enumerate(lines, first))
    return max((tree[-1][0] + 1 - first for tree in trees if splitter.is_closed), default=0)
