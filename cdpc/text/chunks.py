"""A chunk's tokens, and whether a sentence may end with it. A chunk holds no white space."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from cdpc.text.abbreviations import LEADING, NUMBERING, TITLES, TRAILING
from cdpc.text.listed import ListedWords
from cdpc.text.spelling import INVISIBLE, plain_marks
from cdpc.text.tokens import EMOTICON, STOPS, spans_of, split_chunk

MAX_CACHED_LENGTH = 40

_CLOSERS = frozenset({*"\"'”’»)]}*_", "''", "’’", "-RRB-"})
_ANY_STOP = re.compile(f"[{STOPS}…]")
_DOTTED = re.compile(r"(?:[A-Za-z]\.){2,}")
_LIST_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{2,4}")
_NOTE = r"(?:\[[^\[\]]{1,30}(?:\](?::\d{1,4})?|$)|[({]\d{1,3}[)}]|[⁰¹²³⁴-⁹†‡])"
_FOOTNOTE_MARKS = re.compile(rf"[{STOPS}…\"'”’»)]({_NOTE}(?:[,–-]?{_NOTE}){{0,20}}[\"'”’»)]*)$")


class Ending(Enum):
    """How a chunk ends, and so what must come next for the sentence to end with it."""

    STOP = auto()  # anything
    OPEN = auto()  # a capital: after an ellipsis, or "Why?" in quotes
    ABBREVIATION = auto()  # a word that opens sentences
    INITIAL = auto()  # the same; if it does not come, the stop belongs to the letter
    NUMBERING = auto()  # anything but a number, before which the stop belongs to the word
    NOTE = auto()  # the rest of a footnote mark such as "[citation needed]", then a capital


Analysis = tuple[Sequence[str], Sequence[tuple[int, int]], Ending | None]
"""A chunk's tokens, where each lies in it, and its ending."""


def analyse(chunk: str) -> Analysis:
    """The cuts are those of the chunk's plain form. Invisible characters stay only in mid-token."""
    plain = plain_marks(chunk)
    pieces, ending = _split(plain)
    spans = spans_of(pieces)
    if plain == chunk:
        return tuple(pieces), tuple(spans), ending  # which the garbage collector can pass over
    hidden = {match.start() for match in INVISIBLE.finditer(chunk)}
    places = [place for place in range(len(chunk)) if place not in hidden]
    spans = [(places[start], places[end - 1] + 1) for start, end in spans]
    return [chunk[start:end] for start, end in spans], spans, ending


analyse_cached = lru_cache(maxsize=1 << 14)(analyse)


def is_list_number(pieces: Sequence[str]) -> bool:
    return len(pieces) == 2 and pieces[1] == "." and bool(_LIST_NUMBER.fullmatch(pieces[0]))


def listed_ending(pieces: Sequence[str], ending: Ending, listed: ListedWords) -> Ending:
    """The ending, given that the stop may be part of a word that a grammar lists."""
    last = _last_inside(pieces)
    if (word := listed.word_ending(pieces[: last + 1])) is None:
        return ending
    is_open = word in listed.ambiguous or last < len(pieces) - 1
    return Ending.OPEN if is_open else Ending.ABBREVIATION


def _split(chunk: str) -> tuple[list[str], Ending | None]:
    if not _ANY_STOP.search(chunk):
        return split_chunk(chunk), None
    if marks := _FOOTNOTE_MARKS.search(chunk):
        pieces = split_chunk(chunk[: marks.start(1)])
        if ending := _ending(pieces):
            # Round brackets are a less sure sign, as in "Fax.(03) 9221".
            ending = ending if ending is Ending.STOP and marks[1][0] != "(" else Ending.OPEN
            is_unclosed = chunk.rfind("[") > chunk.rfind("]")
            return pieces + split_chunk(marks[1]), Ending.NOTE if is_unclosed else ending
    pieces = split_chunk(chunk)
    return pieces, _ending(pieces)


def _last_inside(pieces: Sequence[str]) -> int:
    """The position of the last piece before any closing marks."""
    last = len(pieces) - 1
    while last and (pieces[last] in _CLOSERS or EMOTICON.fullmatch(pieces[last])):
        last -= 1
    return last


def _ending(pieces: Sequence[str]) -> Ending | None:
    last = _last_inside(pieces)
    token, before = pieces[last], pieces[last - 1] if last else ""
    is_enclosed = last < len(pieces) - 1
    if token == ".":
        if is_enclosed:
            return Ending.STOP
        if len(before) == 1 and before.isupper() and before != "I":
            return Ending.INITIAL
        return Ending.NUMBERING if before.lower() in NUMBERING else Ending.STOP
    if not token.strip(".…"):
        return Ending.OPEN
    if not token.strip(STOPS):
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
