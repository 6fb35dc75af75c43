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
    """Text in a known format, read only as it is asked for."""

    blocks: Iterable[str]
    input_format: str
    name: str

    def batches(
        self, tags: Collection[str] | None, listed: ListedWords, warn: Warn
    ) -> Iterator[list[Sentence]]:
        return batches_from(*self, tags=tags, listed=listed, warn=warn)


def streams_of(source: Source, input_format: str | None) -> Iterator[Stream]:
    for file in input_files(source, input_format):
        yield Stream(read_blocks(file), format_of(source, input_format), source_name(file))


def input_files(source: Source, input_format: str | None) -> list[Source]:
    """A file by itself, or a treebank folder's files."""
    return treebank_files(source) if format_of(source, input_format) == "trees" else [source]


def read_batches(
    source: Source,
    input_format: str | None = None,
    *,
    tags: Collection[str] | None = None,
    listed: ListedWords = NO_WORDS,
    warn: Warn = warnings.warn,
) -> Iterator[list[Sentence]]:
    """The sentences of a file, a `.gz` file or `-`, standard input; for `trees`, a folder too.

    Without a format, the file's ending chooses it. `tags` says what is a pin in `tagged`; the
    default is the Penn Treebank's tags. `listed` is as for `split_sentences`.
    """
    for stream in streams_of(source, input_format):
        yield from stream.batches(tags, listed, warn)


def read_sentences(
    source: Source,
    input_format: str | None = None,
    *,
    tags: Collection[str] | None = None,
    listed: ListedWords = NO_WORDS,
    warn: Warn = warnings.warn,
) -> Iterator[Sentence]:
    """As `read_batches`, one sentence at a time."""
    for batch in read_batches(source, input_format, tags=tags, listed=listed, warn=warn):
        yield from batch


def batches_from(
    blocks: Iterable[str],
    input_format: str = "text",
    name: str = "<text>",
    *,
    tags: Collection[str] | None = None,
    listed: ListedWords = NO_WORDS,
    warn: Warn = warnings.warn,
) -> Iterator[list[Sentence]]:
    """As `read_batches`, from pieces of text that may be cut anywhere. No batch is empty."""
    if input_format == "text":
        return filter(None, _running_text(blocks, name, Splitter(listed)))
    return batches_from_lines(line_batches(blocks, name), input_format, name, tags, warn)


def batches_from_lines(
    lines: Iterable[tuple[int, list[str]]],
    input_format: str,
    name: str,
    tags: Collection[str] | None = None,
    warn: Warn = warnings.warn,
) -> Iterator[list[Sentence]]:
    """As `batches_from`, from batches of numbered lines, in any format but `text`."""
    match input_format:
        case "lines":
            return ([tokenize(line) for line in batch] for _, batch in lines)
        case "tokens":
            return ([Sentence(line.split()) for line in batch] for _, batch in lines)
        case "tagged":
            return _tagged(lines, name, PENN_TAGS if tags is None else tags, warn)
        case "conllu":
            return (
                [Sentence([word.form for word in words]) for words in batch]
                for batch in conllu_batches(lines, name)
            )
        case "trees":
            return ([Sentence(t.words()) for t in batch] for batch in tree_batches(lines, name))
    raise CdpcError(f"unknown input format {input_format!r}; choose from {', '.join(FORMATS)}")


def _running_text(blocks: Iterable[str], name: str, splitter: Splitter) -> Iterator[list[Sentence]]:
    yield from map(splitter.feed, whole_chunks(blocks, name))
    yield splitter.finish()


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


def _tagged(
    batches: Iterable[tuple[int, list[str]]], name: str, tags: Collection[str], warn: Warn
) -> Iterator[list[Sentence]]:
    def warn_at(number: int, cause: str) -> None:
        warn(f"{name}:{number}: {cause}")

    for first, lines in batches:
        yield [
            read_pinned(line, tags, partial(warn_at, number))
            for number, line in enumerate(lines, first)
        ]
