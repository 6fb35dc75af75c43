"""The input formats, as readers that give a batch of whatever has arrived.

A file comes in large batches and a live pipe line by line, and neither is held in memory.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from cdpc.errors import CdpcError, InputError
from cdpc.streams import MAX_LINE_LENGTH, STDIN, Source, line_batches, read_blocks, source_name
from cdpc.text.conllu import conllu_batches
from cdpc.text.listed import NO_WORDS, ListedWords
from cdpc.text.pins import read_pinned
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import Splitter, tokenize
from cdpc.trees.penn import TREEBANK_SUFFIXES, tree_batches, treebank_files
from cdpc.trees.tree import PENN_TAGS

FORMATS = ("text", "lines", "tokens", "tagged", "conllu", "trees")
_CONLLU_SUFFIXES = (".conllu", ".conll", ".conllx")

Warn = Callable[[str], None]


def format_of(source: Source, given: str | None = None, otherwise: str = "text") -> str:
    """The format that was given, or else the one that the file's ending stands for."""
    if given is not None:
        return given
    name = os.fspath(source).lower().removesuffix(".gz")
    if name.endswith(TREEBANK_SUFFIXES) or (name != STDIN and os.path.isdir(source)):
        return "trees"
    return "conllu" if name.endswith(_CONLLU_SUFFIXES) else otherwise


class Stream(NamedTuple):
    """Text in a known format, in blocks that may be cut anywhere, read only as it is asked for."""

    blocks: Iterable[str]
    input_format: str = "text"
    name: str = "<text>"
    start: int = 0
    """How many lines of the source come before the blocks or, for running text, characters."""

    def lines(self) -> Iterator[tuple[int, list[str]]]:
        return line_batches(self.blocks, self.name, self.start + 1)

    def batches(
        self,
        tags: Collection[str] | None = None,
        listed: ListedWords = NO_WORDS,
        warn: Warn = warnings.warn,
    ) -> Iterator[list[Sentence]]:
        """No batch is empty. The arguments are those of `read_sentences`."""
        lines, name = self.lines(), self.name
        match self.input_format:
            case "text":
                return filter(None, self._running_text(Splitter(listed, position=self.start)))
            case "lines":
                return ([tokenize(line) for line in batch] for _, batch in lines)
            case "tokens":
                return ([Sentence(line.split()) for line in batch] for _, batch in lines)
            case "tagged":
                return self._tagged(PENN_TAGS if tags is None else tags, warn)
            case "conllu":
                return (
                    [
                        Sentence([w.form for w in words], written=[w.written for w in words])
                        for words in batch
                    ]
                    for batch in conllu_batches(lines, name)
                )
            case "trees":
                return ([Sentence(t.words()) for t in batch] for batch in tree_batches(lines, name))
        remedy = f"choose from {', '.join(FORMATS)}"
        raise CdpcError(f"unknown input format {self.input_format!r}; {remedy}")

    def _running_text(self, splitter: Splitter) -> Iterator[list[Sentence]]:
        yield from map(splitter.feed, whole_chunks(self.blocks, self.name))
        yield splitter.finish()

    def _tagged(self, tags: Collection[str], warn: Warn) -> Iterator[list[Sentence]]:
        def warn_at(number: int, cause: str) -> None:
            warn(f"{self.name}:{number}: {cause}")

        for first, lines in self.lines():
            yield [
                read_pinned(line, tags, partial(warn_at, number))
                for number, line in enumerate(lines, first)
            ]


def streams_of(source: Source, input_format: str | None) -> Iterator[Stream]:
    for file in input_files(source, input_format):
        yield Stream(read_blocks(file), format_of(source, input_format), source_name(file))


def input_files(source: Source, input_format: str | None) -> list[Source]:
    """A file by itself, or a treebank folder's files."""
    return treebank_files(source) if format_of(source, input_format) == "trees" else [source]


def read_sentences(
    source: Source,
    input_format: str | None = None,
    *,
    tags: Collection[str] | None = None,
    listed: ListedWords = NO_WORDS,
    warn: Warn = warnings.warn,
) -> Iterator[Sentence]:
    """The sentences of a file, a `.gz` file or `-`, standard input; for `trees`, a folder too.

    Without a format, the file's ending chooses it. `tags` says what is a pin in `tagged`; the
    default is the Penn Treebank's tags. `listed` is as for `split_sentences`.
    """
    for stream in streams_of(source, input_format):
        for batch in stream.batches(tags, listed, warn):
            yield from batch


def whole_chunks(blocks: Iterable[str], name: str) -> Iterator[str]:
    """The same text, cut only after white space."""
    line = 1
    unfinished = ""
    for block in filter(None, blocks):
        tail = "" if block[-1].isspace() else block.rsplit(None, 1)[-1]
        if len(tail) < len(block):
            yield unfinished + block[: len(block) - len(tail)]
            unfinished = ""
        unfinished += tail
        line += block.count("\n")
        if len(unfinished) > MAX_LINE_LENGTH:
            raise InputError(name, line, f"no white space in {MAX_LINE_LENGTH:,} characters")
    yield unfinished
