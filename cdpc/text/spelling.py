"""One spelling for what a reader sees as the same word.

Each generated parser holds a copy, so this uses no library.
"""

from __future__ import annotations

import re
from unicodedata import normalize

INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]"
    r"(?<![\u0620-\u1cff\u2190-\u2bff\ufe0f\U0001f000-\U0001faff][\u200c\u200d])"
)
"""Soft hyphens, zero-width spaces, direction marks and the BOM; and joiners, except where they
shape an emoji or a script such as Arabic or Devanagari."""

_APOSTROPHE = re.compile(r"[´ʼ′＇`‘](?:(?<![`‘])|(?<=\w.)(?=[^\W\d]))")
_PLAIN_FORMS = str.maketrans(
    {"‐": "-", "‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def plain_marks(text: str) -> str:
    """Without invisible characters, and with `'` for each mark that was typed in its place."""
    if text.isascii() and "`" not in text:
        return text
    return _APOSTROPHE.sub("'", INVISIBLE.sub("", text))


def plain_spelling(word: str) -> str:
    """With plain marks, hyphens and letters, and with each accent joined to its letter."""
    if word[:1] == "`" and word[1:].isalpha():  # a clitic, cut from its word
        word = "'" + word[1:]
    word = plain_marks(word) or word
    return word if word.isascii() else normalize("NFC", word).translate(_PLAIN_FORMS)


def straighten(word: str) -> str:
    """The plain spelling, with straight quotes."""
    if word.isascii() and "`" not in word:
        return word
    return plain_spelling(word).translate(_STRAIGHT_QUOTES)


def fold(word: str) -> str:
    """The form in which patterns name a word."""
    return straighten(word).lower()
