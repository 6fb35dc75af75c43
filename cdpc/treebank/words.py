"""What the net sees of a word: its form, affixes, shape and classes, in any language."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter

import numpy as np

from cdpc.arrays import Array
from cdpc.text.spelling import plain_spelling

WordClasses = Mapping[str, tuple[str, ...]]
"""What a dictionary knows of each form: `CLASS_COLUMNS` names."""
Spelling = Callable[[str], str]

CLASS_COLUMNS = 5
FORM_COLUMN = 0
COLUMNS = 8 + CLASS_COLUMNS

_UNLISTED = ("",) * CLASS_COLUMNS
_AFFIXES = [
    *(itemgetter(slice(-length, None)) for length in (1, 2, 3, 4)),
    *(itemgetter(slice(length)) for length in (2, 4)),
]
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


def printed_form(word: str) -> str:
    """A bracket, quotation mark or dash as running text has it, and not as treebanks do."""
    return _PENN_SPELLINGS.get(word, word)


def plain_form(word: str) -> str:
    """One spelling for all cases, digits, quotation marks and ways of writing a bracket."""
    return _levelled(printed_form(word))


def _levelled(text: str) -> str:
    return text.lower().translate(_DIGITS_AND_QUOTES)


class _Kinds(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        c = chr(code)
        self[code] = "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c
        return self[code]


_KINDS = _Kinds()


def _shapes(words: list[str]) -> list[str]:
    """`Xxx-00` for `Covid-19`. The middle of a long word is left out."""
    ends = [word if len(word) <= 2 * _ENDS else word[:_ENDS] + word[-_ENDS:] for word in words]
    return list(map(_shortened, "\n".join(ends).translate(_KINDS).split("\n")))


@lru_cache(maxsize=4096)
def _shortened(kinds: str) -> str:
    return _REPEATS.sub(r"\1\1", kinds)


def feature_columns(
    words: Iterable[str], classes: WordClasses, spelling: Spelling = plain_spelling
) -> list[Sequence[str]]:
    """Each of the `COLUMNS`, with a value for each word. There is a word, and no line break."""
    composed = list(map(spelling, words))
    printed = list(map(_PENN_SPELLINGS.get, composed, composed))
    forms = _levelled("\n".join(printed)).split("\n")  # one call is much quicker than many
    affixes = [list(map(affix, forms)) for affix in _AFFIXES]
    listed = zip(*map(classes.get, forms, repeat(_UNLISTED)), strict=True)
    return [forms, *affixes, _shapes(printed), *listed]


class Vocabulary:
    """The row of the embedding table for each value of each column.

    Row c is column c's unknown value. The known values follow, and then the rows for pins.
    """

    def __init__(
        self, values: list[list[str]], classes: WordClasses, spelling: Spelling = plain_spelling
    ) -> None:
        self.values, self.classes, self._spelling = values, classes, spelling
        self._rows: list[dict[str, int]] = []
        self.unpinned = COLUMNS
        """The row for a word with no pin. Tag t's row is 1 + t further on."""
        for column in values:
            self._rows.append({value: row for row, value in enumerate(column, self.unpinned)})
            self.unpinned += len(column)

    def rows(self, words: Collection[str]) -> Array:
        """For each word, its row in each column."""
        found = np.empty((len(words), COLUMNS), np.int64)
        for column, values in enumerate(feature_columns(words, self.classes, self._spelling)):
            rows = map(self._rows[column].get, values, repeat(column))
            found[:, column] = np.fromiter(rows, np.int64, len(words))
        return found
