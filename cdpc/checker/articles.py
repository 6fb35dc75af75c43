"""Choosing "a" or "an" by the sound that a word starts with."""

from __future__ import annotations

import re

_VOWEL = re.compile(r"hour|honest|hono[u]?r|heir|[aeiou]")
_CONSONANT = re.compile(
    r"e[uw]|once|one(?![ir])|oui|u[bcfklrstv][aeiou]|ukr|ugan|unan(?=im)|unary"
    r"|uni(?:[cfloqstvx]|direc|dimen|gram|par|pol|$)"
)
_EITHER = re.compile(
    r"h(?:erb|istor|otel|abit|omage|ero|yp|ier|orr|yst|umb|ors|allu|ered)|[uy]..?$"
)
_PLAIN_WORD = re.compile(r"(?=.?.?.?[aeiouy])(?![fhlmnrsx][^aeiouy]{2})[A-Za-z][a-z]+(?:[-'’].*)?")
_CLUSTERS = re.compile(r"s(?:tr|pr|pl|cr|ch|hr|ph)")
_LETTER_NAMES = re.compile(r"[fhlmnrx][^aeiouylr]|[hlmnrx][lr]|s[^aeiouycfhklmnpqtvw]")


def article_for(word: str) -> str | None:
    """None where the spelling does not tell: digits, initials, and "a(n) historic"."""
    small = word.lower()
    is_plain = _PLAIN_WORD.fullmatch(word[0].lower() + word[1:]) or _CLUSTERS.match(word)
    if not is_plain or _EITHER.match(small) or _LETTER_NAMES.match(small):
        return None
    return "an" if _VOWEL.match(small) and not _CONSONANT.match(small) else "a"
