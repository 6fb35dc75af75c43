"""Running text into sentences of tokens, with offsets. Only white space is left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from cdpc.text.abbreviations import LEADING, NUMBERING, OPENERS, TITLES, TRAILING
from cdpc.text.sentence import Sentence
from cdpc.text.tokens import EMOTICON, FUSED_WORDS, OTHER_STOPS, split_chunk

MAX_SENTENCE_TOKENS = 100_000
"""Running text that has gone this far without ending a sentence is cut."""

_CHUNK = re.compile(r"\S+|\n")
_CLOSERS = frozenset({*"\"'”’»)]}*_", "''", "’’", "-RRB-"})
_OPENING_MARKS = "\"'“‘«([{`*_"
_DETACHED_CLOSER = re.compile(r"(?:[”’»)\]}.?!]|''|-RRB-)+")
_DOTTED = re.compile(r"(?:[A-Za-z]\.){2,}")
_LIST_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{2,4}")
_LIKELY_END = re.compile(r"(?<=\s)\S{0,40}[.?!][\"”')]?(?=[^\S\n]{0,9}\n|\s{1,9}[A-Za-z])")
_END_SEARCH_LENGTH = 500
_MAX_CACHED_LENGTH = 40


class Ending(Enum):
    """How a chunk ends, and so what must come next for the sentence to end with it."""

    STOP = auto()  # anything
    OPEN = auto()  # a capital: after an ellipsis, or "Why?" in quotes
    ABBREVIATION = auto()  # a word that opens sentences
    INITIAL = auto()  # the same; if it does not come, the stop belongs to the letter
    NUMBERING = auto()  # anything but a number, before which the stop belongs to the word


def tokenize(text: str) -> Sentence:
    """The tokens of one sentence."""
    splitter = Splitter(single=True)
    splitter.feed(text)
    return (splitter.finish() or [Sentence([], None, [])])[0]


def split_sentences(text: str) -> list[Sentence]:
    """The sentences of running text, with offsets into it."""
    splitter = Splitter()
    return splitter.feed(text) + splitter.finish()


def certain_ends(text: str) -> tuple[int, int] | None:
    """An early and a late place where a sentence ends, whatever came before this text."""
    if (first := next(_certain_ends(text, 0), None)) is None:
        return None
    reach = _END_SEARCH_LENGTH
    while not (ends := list(_certain_ends(text, max(0, len(text) - reach)))):
        reach *= 4
    return first, ends[-1]


def _certain_ends(text: str, start: int) -> Iterator[int]:
    for match in _LIKELY_END.finditer(text, start):
        pieces, ending = _analyse_cached(match[0])
        if ending is Ending.STOP and not (len(pieces) == 2 and _is_list_number(pieces)):
            yield match.end()


class Splitter:
    """Takes text in pieces that end at white space, and gives each sentence once it is certain.

    The sentences do not depend on where the pieces were cut.
    """

    def __init__(self, *, single: bool = False, position: int = 0) -> None:
        self._single = single
        self._tokens: list[str] = []
        self._offsets: list[tuple[int, int]] = []
        self._done: list[Sentence] = []
        self._ending: Ending | None = None
        self._position = position
        self._line_is_blank = True
        self._quotes = 0
        self._quotes_counted_to = 0

    def feed(self, text: str) -> list[Sentence]:
        """The sentences that this piece completes."""
        base, tokens, offsets = self._position, self._tokens, self._offsets
        self._position += len(text)
        for match in _CHUNK.finditer(text, not base and text.startswith("\ufeff")):
            chunk = match[0]
            if chunk == "\n":
                self._end_line()
                continue
            if self._ending or len(tokens) >= MAX_SENTENCE_TOKENS:
                self._meet(chunk)
            self._line_is_blank = False
            start = base + match.start()
            if chunk.isalpha() and chunk.lower() not in FUSED_WORDS:
                tokens.append(chunk)
                offsets.append((start, start + len(chunk)))
            else:
                self._add(chunk, start)
        done, self._done = self._done, []
        return done

    def finish(self) -> list[Sentence]:
        """The last sentence, if one is still open."""
        self._take_sentence()
        done, self._done = self._done, []
        return done

    def _add(self, chunk: str, start: int) -> None:
        pieces, ending = (_analyse_cached if len(chunk) <= _MAX_CACHED_LENGTH else _analyse)(chunk)
        if ending and not self._tokens and len(pieces) == 2 and _is_list_number(pieces):
            ending = None
        self._ending = ending or self._ending
        for piece in pieces:
            self._tokens.append(piece)
            self._offsets.append((start, start := start + len(piece)))

    def _end_line(self) -> None:
        if self._line_is_blank or self._ending in (Ending.STOP, Ending.NUMBERING):
            self._end_sentence()
        self._line_is_blank = True

    def _meet(self, chunk: str) -> None:
        """Decide whether the sentence ends before this chunk."""
        ending = self._ending
        if len(self._tokens) >= MAX_SENTENCE_TOKENS and not self._single:
            self._end_sentence()
        elif ending is None or (ending in (Ending.STOP, Ending.OPEN) and self._trails(chunk)):
            return
        elif _starts_sentence(chunk, ending):
            self._end_sentence()
        else:
            self._ending = None
            if ending in (Ending.INITIAL, Ending.NUMBERING):
                self._join_stop()

    def _trails(self, chunk: str) -> bool:
        """Whether a chunk after a stop still belongs to that sentence."""
        if chunk == '"':
            self._quotes += self._tokens[self._quotes_counted_to :].count('"')
            self._quotes_counted_to = len(self._tokens)
            return self._quotes % 2 == 1
        return bool(_DETACHED_CLOSER.fullmatch(chunk) or EMOTICON.fullmatch(chunk))

    def _join_stop(self) -> None:
        self._tokens[-2:] = [self._tokens[-2] + "."]
        self._offsets[-2:] = [(self._offsets[-2][0], self._offsets[-1][1])]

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


def _is_list_number(pieces: tuple[str, ...]) -> bool:
    return pieces[1] == "." and bool(_LIST_NUMBER.fullmatch(pieces[0]))


def _starts_sentence(chunk: str, ending: Ending) -> bool:
    if ending is Ending.STOP:
        return chunk[0] not in ",;"
    if ending is Ending.NUMBERING:
        return not chunk[0].isdigit()
    word = chunk.lstrip(_OPENING_MARKS)
    if not word[:1].isupper():
        return False
    return ending is Ending.OPEN or word.lower().rstrip(",").replace("’", "'") in OPENERS


def _analyse(chunk: str) -> tuple[tuple[str, ...], Ending | None]:
    pieces = tuple(split_chunk(chunk))
    last = len(pieces) - 1
    while last and (pieces[last] in _CLOSERS or EMOTICON.fullmatch(pieces[last])):
        last -= 1
    return pieces, _ending(pieces[last], pieces[last - 1] if last else "", last < len(pieces) - 1)


_analyse_cached = lru_cache(maxsize=1 << 14)(_analyse)


def _ending(token: str, before: str, is_enclosed: bool) -> Ending | None:
    if token == ".":
        if is_enclosed:
            return Ending.STOP
        if len(before) == 1 and before.isupper() and before != "I":
            return Ending.INITIAL
        return Ending.NUMBERING if before.lower() in NUMBERING else Ending.STOP
    if not token.strip(".…"):
        return Ending.OPEN
    if not token.strip(".?!" + OTHER_STOPS):
        return Ending.OPEN if is_enclosed else Ending.STOP
    if token[-1] == "." and _can_end_sentence(token):
        return Ending.OPEN if is_enclosed else Ending.ABBREVIATION
    return None


def _can_end_sentence(abbreviation: str) -> bool:
    word = abbreviation[:-1].lower()
    if word in LEADING:
        return False
    if word in TITLES:
        return not abbreviation.istitle()
    return word in TRAILING or bool(_DOTTED.fullmatch(abbreviation))
