"""The input formats, as readers that give a batch of whatever has arrived.

A file comes in large batches and a live pipe line by line, and neither is held in memory.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from cdpc.errors import CdpcError, InputError
from cdpc.streams import MAX_LINE_LENGTH, Source, line_batches, read_blocks, source_name
from cdpc.text.conllu import conllu_batches
from cdpc.text.pins import PENN_TAGS, read_pinned
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import Splitter, tokenize
from cdpc.trees.penn import tree_batches, treebank_files

FORMATS = ("text", "lines", "tokens", "tagged", "conllu", "trees")

Warn = Callable[[str], None]


def read_batches(
    source: Source,
    input_format: str = "text",
    *,
    tags: Collection[str] | None = None,
    warn: Warn = warnings.warn,
) -> Iterator[list[Sentence]]:
    """The sentences of a file, a `.gz` file or `-`, standard input; for `trees`, a folder too.

    `tags` says what is a pin in `tagged`; the default is the Penn Treebank's tags.
    """
    for file in treebank_files(source) if input_format == "trees" else [source]:
        yield from batches_from(
            read_blocks(file), input_format, source_name(file), tags=tags, warn=warn
        )


def read_sentences(
    source: Source,
    input_format: str = "text",
    *,
    tags: Collection[str] | None = None,
    warn: Warn = warnings.warn,
) -> Iterator[Sentence]:
    """As `read_batches`, one sentence at a time."""
    for batch in read_batches(source, input_format, tags=tags, warn=warn):
        yield from batch


def batches_from(
    blocks: Iterable[str],
    input_format: str = "text",
    name: str = "<text>",
    *,
    tags: Collection[str] | None = None,
    warn: Warn = warnings.warn,
) -> Iterator[list[Sentence]]:
    """As `read_batches`, from pieces of text that may be cut anywhere. No batch is empty."""
    if input_format == "text":
        return filter(None, _running_text(blocks, name))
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


def _running_text(blocks: Iterable[str], name: str) -> Iterator[list[Sentence]]:
    splitter = Splitter()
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
