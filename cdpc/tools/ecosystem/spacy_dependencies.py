"""Dependencies, tags and lemmas as spaCy's own attributes, and noun chunks to go with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from cdpc.api.result import Result
from cdpc.trees.dependencies import ROOT

_UNIVERSAL = "cdpc_dependencies"
"""In `user_data`, if the relations are cdpc's. spaCy's English chunks need other relations."""
_NOMINALS = "NOUN", "PROPN", "PRON"
_IN_CHUNK = "det", "amod", "nummod", "compound", "flat", "goeswith", "nmod:poss", "nmod:desc"

Chunks = Iterator[tuple[int, int, int]]


class _Row(NamedTuple):
    head: Token
    dep: str
    pos: str
    tag: str
    lemma: str


def head_token(word: list[Token]) -> Token:
    """Of the spaCy tokens that are one word to cdpc."""
    return next((token for token in reversed(word) if token.is_alpha), word[0])


def set_attributes(doc: Doc, sentences: Iterable[tuple[Result, Span, list[list[Token]]]]) -> None:
    """What an earlier component set is kept."""
    rows = [row for sentence in sentences for row in _rows(*sentence)]
    for name in ("POS", "TAG", "LEMMA"):
        if not doc.has_annotation(name):
            _set(doc, [name], [[doc.vocab.strings.add(getattr(r, name.lower()))] for r in rows])
    if not doc.has_annotation("DEP"):
        arcs = [[row.head.i - i, doc.vocab.strings.add(row.dep)] for i, row in enumerate(rows)]
        _set(doc, ["HEAD", "DEP"], arcs)
        doc.user_data[_UNIVERSAL] = True


def _set(doc: Doc, names: list[Any], values: list[list[int]]) -> None:
    doc.from_array(names, (np.array(values, object) % 2**64).astype(np.uint64))


def _rows(result: Result, span: Span, words: list[list[Token]]) -> Iterator[_Row]:
    """One for each token of the span. White space hangs from the token before it."""
    rows = dict(_word_rows(result, words))
    before = words[0][0] if words else span[0]
    for token in span:
        dep = "ROOT" if token.i == before.i else "dep"
        yield rows.get(token.i) or _Row(before, dep, "SPACE", "_SP", token.text)
        before = token if token.i in rows else before


def _word_rows(result: Result, words: list[list[Token]]) -> Iterator[tuple[int, _Row]]:
    found, tags, heads = result.dependencies, result.tags, list(map(head_token, words))
    if found is None or tags is None:
        return
    for n, (word, own) in enumerate(zip(words, heads, strict=True)):
        pos, lemma = (
            found.upos[n] if found.upos[n] in IDS else "X",
            found.lemmas[n] if found.lemmas else "",
        )
        if len(word) > 1 and lemma:
            before = "".join(token.text for token in word if token.i < own.i)
            is_last = own.i == word[-1].i and lemma.lower().startswith(before.lower())
            lemma = (is_last and lemma[len(before) :]) or own.text
        for token in word:
            dep, part = ("punct", "PUNCT") if token.is_punct else ("compound", pos)
            yield token.i, _Row(own, dep, part, tags[n], lemma and token.text)
        is_root = found.heads[n] == ROOT
        head, dep = (own, "ROOT") if is_root else (heads[found.heads[n]], found.relations[n])
        yield own.i, _Row(head, dep, pos, tags[n], lemma)


def add_noun_chunks(vocab: Vocab) -> None:
    """On the vocabulary, so that a Doc that was saved or sent to another process has them too."""
    holder: Any = vocab
    holder.get_noun_chunks = partial(_noun_chunks, holder.get_noun_chunks)


def _noun_chunks(usual: Callable[[Doc | Span], Chunks] | None, text: Doc | Span) -> Chunks:
    """Each nominal with its determiners, modifiers on the left, and the rest of its name."""
    if usual and _UNIVERSAL not in text.doc.user_data:
        yield from usual(text)
        return
    label, end = text.doc.vocab.strings.add("NP"), 0
    for token in text:
        if token.pos_ in _NOMINALS and not token.dep_.startswith(_IN_CHUNK):
            left = [part.left_edge.i for part in token.lefts if part.dep_.startswith(_IN_CHUNK)]
            right = [part.i for part in token.rights if part.dep_.startswith(("flat", "goeswith"))]
            if (start := min([token.i, *left])) >= end:
                end = max([token.i, *right]) + 1
                yield start, end, label
