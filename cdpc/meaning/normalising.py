"""The form in which sentences, names and the words of patterns are compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

MARKS = ".,;:!?…—–―¡¿。，；：！？؟"
"""Punctuation that says nothing of a command. Signs such as % and ° are not among it."""

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
"""Kana, Chinese characters and Hangul, as the inside of a regular expression's set."""

_SPACE = re.compile(r"\s")
_MARKS = re.compile(f"[{MARKS}]+")
_WORD_CHARACTER = re.compile(rf"[^{MARKS}\s_-]")
_WITHIN_WORD = re.compile(rf"(?<=\w)[{MARKS}]+\w")
_END_OF_INITIALS = re.compile(r"(?<=\b[^\W\d]\.[^\W\d])\.")
_INNER_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_HYPHEN = re.compile(rf"-(?!\d)|(?<=[^\W{UNSPACED}])-")


def normalise(text: str, unspaced: bool = False) -> str:
    """The text with single spaces and one apostrophe, and no punctuation around its words.

    `unspaced` also removes the spaces within Chinese, Japanese and Korean.
    """
    text = " ".join(_MARKS.sub(_kept_mark, _composed(text)).split())
    return without_inner_spaces(text) if unspaced else text


def without_inner_spaces(text: str) -> str:
    return _INNER_SPACE.sub("", text)


def has_word(text: str) -> bool:
    """Whether it holds more than punctuation, hyphens and spaces."""
    return _WORD_CHARACTER.search(text) is not None


def kept_offsets(text: str, unspaced: bool = False) -> list[int]:
    """For each character of the normalised text, its offset in `text`."""
    kept = normalise(text, unspaced)
    if text.isascii() and text.startswith(kept):
        return list(range(len(kept)))
    composed, origins = _composed(text), list(range(len(text)))
    if not unicodedata.is_normalized("NFC", text):
        origins = [start for start, cluster in _clusters(text) for _ in _composed(cluster)]
    # Normalising the composed text only deletes, so each character is the next of its kind.
    source, position = _SPACE.sub(" ", composed), -1
    return [origins[position := source.index(character, position + 1)] for character in kept]


def _composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("’", "'")


def _clusters(text: str) -> Iterator[tuple[int, str]]:
    """The shortest pieces that can be composed apart, with their offsets."""
    start = 0
    for end, following in enumerate(text[1:], 1):
        if unicodedata.combining(unicodedata.normalize("NFD", following)[0]):
            continue
        cluster = text[start:end]
        if _composed(cluster + following) == _composed(cluster) + _composed(following):
            yield start, cluster
            start = end
    yield start, text[start:]


def _kept_mark(marks: re.Match[str]) -> str:
    """The stops of "20.5" and "A.C." belong to the word."""
    text, start = marks.string, marks.start()
    is_kept = _WITHIN_WORD.match(text, start) or _END_OF_INITIALS.match(text, start)
    return text[start] if is_kept else ""


def fold(text: str) -> str:
    """The text in lower case, with spaces for hyphens and underscores. The length is kept.

    A minus sign stays. The dotted and dotless i are one letter, since only Turkish pairs I with ı.
    """
    if not text.isascii():
        text = text.replace("İ", "i").lower().replace("ı", "i").replace("ς", "σ")
    text = text.lower().replace("_", " ")
    return _HYPHEN.sub(" ", text) if "-" in text else text
