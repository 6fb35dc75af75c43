"""The form in which sentences, names and the words of patterns are compared."""

from __future__ import annotations

import re
import unicodedata

MARKS = ".,;:!?…—–―¡¿。，；：！？؟"
"""Punctuation that says nothing of a command. Signs such as % and ° are not among it."""

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
"""Kana, Chinese characters and Hangul, as the inside of a regular expression's set."""

_MARKS = re.compile(f"[{MARKS}]+")
_WITHIN_WORD = re.compile(rf"(?<=\w)[{MARKS}]+\w")
_END_OF_INITIALS = re.compile(r"(?<=\b[^\W\d]\.[^\W\d])\.")
_HYPHEN = re.compile(rf"-(?!\d)|(?<=[^\W{UNSPACED}])-")


def normalise(text: str) -> str:
    """The text with single spaces and one apostrophe, and no punctuation around its words."""
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return " ".join(_MARKS.sub(_kept_mark, text).split())


def _kept_mark(marks: re.Match[str]) -> str:
    """The stops of "20.5" and "A.C." belong to the word."""
    text, start = marks.string, marks.start()
    is_kept = _WITHIN_WORD.match(text, start) or _END_OF_INITIALS.match(text, start)
    return text[start] if is_kept else ""


def fold(text: str) -> str:
    """The text in lower case, with spaces for hyphens and underscores. The length is kept.

    A minus sign stays. The dotted and dotless i are one letter, since only Turkish pairs I with ı.
    """
    text = text.replace("İ", "i").lower().replace("ı", "i").replace("ς", "σ").replace("_", " ")
    return _HYPHEN.sub(" ", text) if "-" in text else text
