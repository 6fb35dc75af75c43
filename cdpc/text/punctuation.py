"""Telling punctuation from words, in any script."""

from __future__ import annotations

import re
import unicodedata

_PENN_BRACKET = re.compile(r"-[LR][RSC]B-")


def is_punctuation(token: str) -> bool:
    """Whether Unicode calls every character punctuation. The Penn spellings count too."""
    marks = _PENN_BRACKET.sub("(", token).replace("`", "'")
    return all(unicodedata.category(character)[0] == "P" for character in marks)
