"""A Doc's tokens as cdpc's sentences and words."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from cdpc.text.listed import ListedWords
from cdpc.text.spelling import INVISIBLE, plain_marks
from cdpc.text.splitter import split_sentences, tokenize

Word = list[int]
"""The spaCy tokens that are one token to cdpc, as `re`, `-` and `elected` are."""


class Tokens:
    """They are read all at once, since spaCy makes a new object each time that one is asked for."""

    def __init__(self, doc: Doc) -> None:
        orths, self.starts, spaces = doc.to_array(["ORTH", "IDX", "SPACY"]).T.tolist()
        self.doc = doc
        self.texts: list[Any] = list(map(doc.vocab.strings.__getitem__, orths))
        pairs = zip(self.texts, spaces, strict=True)
        self.text = "".join([text + " " * space for text, space in pairs])

    def sentences(self, listed: ListedWords) -> Iterable[Span]:
        """An earlier component's boundaries are kept. Without any, cdpc's splitter sets them."""
        doc = self.doc
        if len(doc) and not doc.has_annotation("SENT_START"):
            sentences = split_sentences(self.text, listed)[1:]
            starts = {offsets[0][0] for sentence in sentences if (offsets := sentence.offsets)}
            flags = [1 if self._visible_start(n) in starts else -1 for n in range(1, len(doc))]
            column: Any = np.array([1, *flags]).astype(np.uint64)
            doc.from_array(["SENT_START"], column)
        return doc.sents if len(doc) else ()

    def _visible_start(self, token: int) -> int:
        start = 0
        while INVISIBLE.match(self.texts[token], start):
            start += 1
        return self.starts[token] + start

    def words(self, span: Span, listed: ListedWords) -> list[Word]:
        """Tokens that cannot be seen are in none."""
        first = span.start_char
        offsets = listed.join(tokenize(self.text[first : span.end_char])).offsets or ()
        starts = [first + start for start, _ in offsets]
        ends = [first, *(first + end for _, end in offsets)]
        words: list[Word] = []
        for token in range(span.start, span.end):
            if (start := self.starts[token]) < ends[bisect_left(starts, start)]:
                words[-1].append(token)
            elif plain_marks(self.texts[token]).strip():
                words.append([token])
        return words

    def spelled(self, word: Word) -> str:
        """A token of cdpc's holds no white space."""
        if len(word) == 1:
            return "_".join(self.texts[word[0]].split())
        return "".join([self.spelled([token]) for token in word])

    def head(self, word: Word) -> int:
        if len(word) == 1:
            return word[0]
        return next((token for token in reversed(word) if self.doc[token].is_alpha), word[0])
