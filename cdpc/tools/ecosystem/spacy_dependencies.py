"""Dependencies, tags and lemmas as spaCy's own attributes, and noun chunks to go with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from cdpc.api.result import Result
from cdpc.tools.ecosystem.spacy_tokens import Tokens, Word
from cdpc.trees.dependencies import ROOT

_UNIVERSAL = "cdpc_dependencies"
"""In `user_data`, if the relations are cdpc's. spaCy's English chunks need other relations."""
_NOMINALS = "NOUN", "PROPN", "PRON"
_IN_CHUNK = "det", "amod", "nummod", "compound", "flat", "goeswith", "nmod:poss", "nmod:desc"

Chunks = Iterator[tuple[int, int, int]]

_COLUMNS = "HEAD", "DEP", "POS", "TAG", "LEMMA"
_Row = tuple[int, str, str, str, str]


def set_attributes(tokens: Tokens, sentences: Iterable[tuple[Result, Span, list[Word]]]) -> None:
    """What an earlier component set is kept."""
    doc, rows = tokens.doc, [row for sentence in sentences for row in _rows(tokens, *sentence)]
    heads, *others = zip(*rows, strict=True)
    columns: dict[Any, Any] = {
        name: np.array(list(map(doc.vocab.strings.add, column)), np.uint64)
        for name, column in zip(_COLUMNS[1:], others, strict=True)
        if not doc.has_annotation(name)
    }
    if "DEP" in columns:
        columns["HEAD"] = (np.array(heads) - np.arange(len(heads))).astype(np.uint64)
        doc.user_data[_UNIVERSAL] = True
    if columns:
        table: Any = np.array(list(columns.values())).T
        doc.from_array(list(columns), table)


def _rows(tokens: Tokens, result: Result, span: Span, words: list[Word]) -> Iterator[_Row]:
    """One for each token of the span. White space hangs from the token before it."""
    rows = _word_rows(tokens, result, words)
    before = words[0][0] if words else span.start
    for token in range(span.start, span.end):
        if token in rows:
            yield rows[token]
            before = token
        else:
            yield before, "ROOT" if token == before else "dep", "SPACE", "_SP", tokens.texts[token]


def _word_rows(tokens: Tokens, result: Result, words: list[Word]) -> dict[int, _Row]:
    found, tags, heads = result.dependencies, result.tags, list(map(tokens.head, words))
    rows: dict[int, _Row] = {}
    if found is None or tags is None:
        return rows
    lemmas = found.lemmas or [""] * len(words)
    columns = zip(words, heads, found.heads, found.relations, found.upos, tags, lemmas, strict=True)
    for word, own, head, relation, upos, tag, lemma in columns:
        pos = upos if upos in IDS else "X"
        if len(word) > 1:
            for token in word:
                dep, part = ("punct", "PUNCT") if tokens.doc[token].is_punct else ("compound", pos)
                rows[token] = own, dep, part, tag, lemma and tokens.texts[token]
            lemma = lemma and _head_lemma(tokens, word, own, lemma)
        target, dep = (own, "ROOT") if head == ROOT else (heads[head], relation)
        rows[own] = target, dep, pos, tag, lemma
    return rows


def _head_lemma(tokens: Tokens, word: Word, head: int, lemma: str) -> str:
    """The head token's part of the word's lemma."""
    before = "".join(tokens.texts[token] for token in word if token < head)
    is_last = head == word[-1] and lemma.lower().startswith(before.lower())
    return (is_last and lemma[len(before) :]) or tokens.texts[head]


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
