"""Running text into sentences of tokens, with offsets. Only what is unseen is left out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cdpc.text.abbreviations import OPENERS
from cdpc.text.chunks import (
    MAX_CACHED_LENGTH,
    Ending,
    analyse,
    analyse_cached,
    is_list_number,
    listed_ending,
)
from cdpc.text.listed import NO_WORDS, ListedWords
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import plain_marks
from cdpc.text.tokens import EMOTICON, FUSED_WORDS

MAX_SENTENCE_TOKENS = 100_000
"""Running text that has gone this far without ending a sentence is cut."""

_OPENING_MARKS = "\"'“‘«([{`*_"
_DETACHED_CLOSER = re.compile(r"(?:[”’»)\]}.?!]|''|-RRB-)+")
_LIKELY_END = re.compile(r"(?<=\s)\S{0,40}[.?!][\"”')]?(?=[^\S\n]{0,9}\n|\s{1,9}[A-Za-z])")
_END_SEARCH_LENGTH = 500


def tokenize(text: str) -> Sentence:
    """The tokens of one sentence."""
    splitter = Splitter(single=True)
    splitter.feed(text)
    return (splitter.finish() or [Sentence([], None, [])])[0]


def split_sentences(text: str, listed: ListedWords | None = None) -> list[Sentence]:
    """The sentences of running text, with offsets into it.

    `listed` is a parser's `listed_words`, whose stops then count as those of abbreviations.
    """
    splitter = Splitter(listed or NO_WORDS)
    return splitter.feed(text) + splitter.finish()


def certain_ends(text: str, listed: ListedWords) -> tuple[int, int] | None:
    """An early and a late place where a sentence ends, whatever came before this text."""
    if (first := next(_certain_ends(text, 0, listed), None)) is None:
        return None
    reach = _END_SEARCH_LENGTH
    while not (ends := list(_certain_ends(text, max(0, len(text) - reach), listed))):
        reach *= 4
    return first, ends[-1]


def _certain_ends(text: str, start: int, listed: ListedWords) -> Iterator[int]:
    for match in _LIKELY_END.finditer(text, start):
        pieces, _, ending = analyse_cached(match[0])
        is_stop = ending is Ending.STOP and listed_ending(pieces, ending, listed) is ending
        if is_stop and not is_list_number(pieces):
            yield match.end()


class Splitter:
    """Takes text in pieces that end at white space, and gives each sentence once it is certain.

    The sentences do not depend on where the pieces were cut.
    """

    def __init__(
        self, listed: ListedWords = NO_WORDS, *, single: bool = False, position: int = 0
    ) -> None:
        self._listed = listed
        self._single = single
        self._tokens: list[str] = []
        self._offsets: list[tuple[int, int]] = []
        self._done: list[Sentence] = []
        self._ending: Ending | None = None
        self._stopped_chunk = "", 0
        self._position = position
        self._line_is_blank = True
        self._quotes = 0
        self._quotes_counted_to = 0

    def feed(self, text: str) -> list[Sentence]:
        """The sentences that this piece completes."""
        *lines, rest = text.split("\n")
        for line in lines:
            self._read(line)
            self._position += 1
            self._end_line()
        self._read(rest)
        done, self._done = self._done, []
        return done

    def finish(self) -> list[Sentence]:
        """The last sentence, if one is still open."""
        self._take_sentence()
        done, self._done = self._done, []
        return done

    def _read(self, line: str) -> None:
        """Text with no line break."""
        base, tokens, offsets, end = self._position, self._tokens, self._offsets, 0
        self._position += len(line)
        for chunk in line.split():
            if self._ending or len(tokens) >= MAX_SENTENCE_TOKENS:
                self._meet(plain_marks(chunk))
            start = line.index(chunk[0], end)
            end = start + len(chunk)
            # Unicode counts one of the apostrophes as a letter.
            if chunk.isalpha() and chunk.lower() not in FUSED_WORDS and "ʼ" not in chunk:
                self._line_is_blank = False
                tokens.append(chunk)
                offsets.append((base + start, base + end))
            else:
                self._add(chunk, base + start)

    def _add(self, chunk: str, start: int) -> None:
        is_short = len(chunk) <= MAX_CACHED_LENGTH
        pieces, spans, ending = analyse_cached(chunk) if is_short else analyse(chunk)
        if not pieces:
            return
        if ending and (self._tokens or not is_list_number(pieces)):
            self._ending = listed_ending(pieces, ending, self._listed) if self._listed else ending
            self._stopped_chunk = chunk, start
        elif self._ending and self._ending is Ending.NOTE and chunk.rfind("]") > chunk.rfind("["):
            self._ending = Ending.OPEN
        self._line_is_blank = False
        self._tokens += pieces
        for begin, end in spans:
            self._offsets.append((start + begin, start + end))

    def _end_line(self) -> None:
        if self._line_is_blank or self._ending in (Ending.STOP, Ending.NUMBERING):
            self._end_sentence()
        self._line_is_blank = True

    def _meet(self, chunk: str) -> None:
        """Decide whether the sentence ends before this chunk."""
        ending = self._ending
        if len(self._tokens) >= MAX_SENTENCE_TOKENS and not self._single:
            self._end_sentence()
        elif ending is None or self._trails(chunk):
            return
        elif _starts_sentence(chunk, ending):
            self._end_sentence()
        else:
            self._ending = None
            if ending in (Ending.INITIAL, Ending.NUMBERING):
                self._join_stop()

    def _trails(self, chunk: str) -> bool:
        """Whether a chunk after a stop still belongs to that sentence."""
        if not chunk or self._ending is Ending.NOTE:
            return True
        if self._ending not in (Ending.STOP, Ending.OPEN):
            return False
        if chunk == '"':
            self._quotes += self._tokens[self._quotes_counted_to :].count('"')
            self._quotes_counted_to = len(self._tokens)
            return self._quotes % 2 == 1
        return bool(_DETACHED_CLOSER.fullmatch(chunk) or EMOTICON.fullmatch(chunk))

    def _join_stop(self) -> None:
        (start, _), (_, end) = self._offsets[-2:]
        chunk, base = self._stopped_chunk
        self._tokens[-2:], self._offsets[-2:] = [chunk[start - base : end - base]], [(start, end)]

    def _end_sentence(self) -> None:
        self._ending = None
        if not self._single:
            self._take_sentence()

    def _take_sentence(self) -> None:
        if self._tokens:
            self._done.append(Sentence(self._tokens[:], None, self._offsets[:]))
        self._tokens.clear()
        self._offsets.clear()
        self._quotes = self._quotes_counted_to = 0


def _starts_sentence(chunk: str, ending: Ending) -> bool:
    if ending is Ending.STOP:
        return chunk[0] not in ",;"
    if ending is Ending.NUMBERING:
        return not chunk[0].isdigit()
    word = chunk.lstrip(_OPENING_MARKS)
    if not word[:1].isupper():
        return False
    return ending is Ending.OPEN or word.lower().rstrip(",").replace("’", "'") in OPENERS
