"""Reading CoNLL-U, the format of Universal Dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cdpc.errors import InputError
from cdpc.streams import Source, line_batches, read_blocks, source_name
from cdpc.text.sentence import Written

_COLUMNS = 10
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
NO_SPACE = "SpaceAfter=No"
_NUMBER = re.compile(r"[0-9]{1,9}")


class Word(NamedTuple):
    """A syntactic word. `head` counts from 0; it is -1 for the root and None where not given."""

    form: str
    upos: str
    xpos: str
    head: int | None
    relation: str
    lemma: str = "_"
    written: Written | None = None
    """The token that starts here, unless it is just this word with a space after it."""


def read_conllu(source: Source) -> Iterator[list[Word]]:
    """The words of each sentence, without empty nodes."""
    name = source_name(source)
    for batch in conllu_batches(line_batches(read_blocks(source), name), name):
        yield from batch


def conllu_batches(
    batches: Iterable[tuple[int, list[str]]], name: str
) -> Iterator[list[list[Word]]]:
    """The sentences that each batch of numbered lines completes."""
    words: list[Word] = []
    multiword = None
    for first, lines in batches:
        sentences = []
        for number, line in enumerate(lines, first):
            if not line or line.isspace():
                if words:
                    sentences.append(words)
                    words, multiword = [], None
            elif line[0] != "#":
                try:
                    multiword = _read_row(line, words, multiword)
                except ValueError as error:
                    if sentences:
                        yield sentences
                    raise InputError(name, number, str(error)) from None
        if sentences:
            yield sentences
    if words:
        yield [words]


def _read_row(line: str, words: list[Word], multiword: Written | None) -> Written | None:
    """Add the row's word. Takes and returns a multiword token that waits for its first word."""
    fields = line.rstrip().split("\t")
    if len(fields) != _COLUMNS:
        raise ValueError(f"CoNLL-U has {_COLUMNS} tab-separated columns; found {len(fields)}")
    index, form, lemma, upos, xpos, _, head, relation, _, misc = fields
    if index != str(expected := len(words) + 1):
        if not _RANGE_OR_EMPTY_NODE.fullmatch(index):
            advice = "; a blank line must end each sentence" if index == "1" else ""
            raise ValueError(f"expected word {expected}, found {index[:20]!r}{advice}")
        first, _, last = index.partition("-")
        if first == str(expected) and int(last) > expected:
            return Written(form, int(last) - len(words), NO_SPACE not in misc)
        return multiword
    if head != "_" and not _NUMBER.fullmatch(head):
        raise ValueError(f"the head {head[:20]!r} is not a word number")
    token = "_".join(form.split())  # CoNLL-U allows "10 000"; a token holds no space
    if not token:
        raise ValueError("the word is empty")
    written = multiword
    if not written and (token != form or NO_SPACE in misc):
        written = Written(" ".join(form.split()), 1, NO_SPACE not in misc)
    position = None if head == "_" else int(head) - 1
    words.append(Word(token, upos, xpos, position, relation, lemma, written))
    return None
