"""What the net sees of a word: its form, affixes, shape and classes, in any language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

WordClasses = Mapping[str, tuple[str, ...]]
"""What a dictionary knows of each form: `CLASS_COLUMNS` names."""

CLASS_COLUMNS = 5
FORM_COLUMN = 0
COLUMNS = 8 + CLASS_COLUMNS

_UNLISTED = ("",) * CLASS_COLUMNS
_DIGITS_AND_QUOTES = str.maketrans("123456789’‘“”„«»—–", '000000000\'\'"""""--')
_PENN_SPELLINGS = {
    **dict(zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)),
    "``": "“",
    "''": "”",
    "`": "‘",
    "--": "—",
    "…": "...",
}
_REPEATS = re.compile(r"(.)\1\1+")
_ENDS = 12


def plain_form(word: str) -> str:
    """One spelling for all cases, digits, quotation marks and ways of writing a bracket."""
    return _PENN_SPELLINGS.get(word, word).lower().translate(_DIGITS_AND_QUOTES)


class _Kinds(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        c = chr(code)
        self[code] = "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c
        return self[code]


_KINDS = _Kinds()


def shape(word: str) -> str:
    """`Xxx-00` for `Covid-19`. The middle of a long word is left out."""
    word = _PENN_SPELLINGS.get(word, word)
    ends = word if len(word) <= 2 * _ENDS else word[:_ENDS] + word[-_ENDS:]
    return _shortened(ends.translate(_KINDS))


@lru_cache(maxsize=4096)
def _shortened(kinds: str) -> str:
    return _REPEATS.sub(r"\1\1", kinds)


def word_features(word: str, classes: WordClasses) -> tuple[str, ...]:
    """One value for each of the `COLUMNS`."""
    form = plain_form(word)
    affixes = form[-1:], form[-2:], form[-3:], form[-4:], form[:2], form[:4]
    return form, *affixes, shape(word), *classes.get(form, _UNLISTED)


class Vocabulary:
    """The row of the embedding table for each value of each column.

    Row c is column c's unknown value. The known values follow, and then the rows for pins.
    """

    def __init__(self, values: list[list[str]], classes: WordClasses) -> None:
        self.values, self.classes = values, classes
        self._rows: list[dict[str, int]] = []
        self.unpinned = COLUMNS
        """The row for a word with no pin. Tag t's row is 1 + t further on."""
        for column in values:
            self._rows.append({value: row for row, value in enumerate(column, self.unpinned)})
            self.unpinned += len(column)

    def rows(self, word: str) -> list[int]:
        word = normalize("NFC", word)
        return list(map(dict.get, self._rows, word_features(word, self.classes), range(COLUMNS)))
