"""Reading CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cdpc.errors import InputError
from cdpc.streams import Source, line_batches, read_blocks, source_name

_COLUMNS = 10
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_NUMBER = re.compile(r"[0-9]{1,9}")


class Word(NamedTuple):
    """A syntactic word. `head` counts from 0; it is -1 for the root and None where not given."""

    form: str
    upos: str
    xpos: str
    head: int | None
    relation: str


def read_conllu(source: Source) -> Iterator[list[Word]]:
    """The words of each sentence, without multiword ranges and empty nodes."""
    name = source_name(source)
    for batch in conllu_batches(line_batches(read_blocks(source), name), name):
        yield from batch


def conllu_batches(
    batches: Iterable[tuple[int, list[str]]], name: str
) -> Iterator[list[list[Word]]]:
    """The sentences that each batch of numbered lines completes."""
    words: list[Word] = []
    for first, lines in batches:
        sentences = []
        for number, line in enumerate(lines, first):
            if not line or line.isspace():
                if words:
                    sentences.append(words)
                    words = []
            elif line[0] != "#":
                try:
                    words += _read_row(line, len(words) + 1)
                except ValueError as error:
                    if sentences:
                        yield sentences
                    raise InputError(name, number, str(error)) from None
        if sentences:
            yield sentences
    if words:
        yield [words]


def _read_row(line: str, expected: int) -> list[Word]:
    fields = line.rstrip().split("\t")
    if len(fields) != _COLUMNS:
        raise ValueError(f"CoNLL-U has {_COLUMNS} tab-separated columns; found {len(fields)}")
    index, form, _, upos, xpos, _, head, relation, _, _ = fields
    if index != str(expected):
        if _RANGE_OR_EMPTY_NODE.fullmatch(index):
            return []
        advice = "; a blank line must end each sentence" if index == "1" else ""
        raise ValueError(f"expected word {expected}, found {index[:20]!r}{advice}")
    if head != "_" and not _NUMBER.fullmatch(head):
        raise ValueError(f"the head {head[:20]!r} is not a word number")
    token = "_".join(form.split())  # CoNLL-U allows "10 000"; a token holds no space
    if not token:
        raise ValueError("the word is empty")
    return [Word(token, upos, xpos, None if head == "_" else int(head) - 1, relation)]
