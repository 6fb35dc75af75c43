"""How an induced grammar finds a token among its terminals, in any language.

Labels are spelled as in `cdpc.earley.learned`. A class of words may name any ending, so the file
itself says which endings matter.
"""

from __future__ import annotations

import unicodedata

from cdpc.earley.learned import shape
from cdpc.text.punctuation import is_punctuation
from cdpc.trees.tree import escape

HEADER = "# cdpc learned grammar, format 2"
"""The comment line that turns these conventions on."""

ANY_WORD = "<unknown word>"
ANY_PAUSE = "<unknown punctuation>"

_LONGEST_ENDING = 3
_SPOKEN_OR_JOINING = frozenset("-‐‑/%‰&#@§")


def is_pause(token: str) -> bool:
    """Whether a token is punctuation that separates words, as a lone hyphen or `%` does not."""
    return token not in _SPOKEN_OR_JOINING and is_punctuation(token)


def plain_spelling(token: str) -> str:
    return unicodedata.normalize("NFC", escape(token))


def spellings(token: str) -> list[str]:
    """The terminals that a token may match, best first."""
    word = plain_spelling(token)
    return [word, ANY_PAUSE] if is_pause(word) else [word, word.lower(), *word_classes(word)]


def word_classes(word: str) -> list[str]:
    """The classes that a word belongs to, narrowest first. The last holds every word."""
    kind, lower = shape(word), word.lower()
    longest = min(_LONGEST_ENDING, len(lower) - 1) if kind in ("lower", "capital") else 0
    endings = [f"<unknown {kind} -{lower[-length:]}>" for length in range(longest, 0, -1)]
    return [*endings, f"<unknown {kind}>", ANY_WORD]
