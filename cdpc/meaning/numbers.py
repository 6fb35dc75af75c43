"""Ranges of numbers, which a sentence may give in digits or in words."""

from __future__ import annotations

import math
import re
from functools import cache
from typing import TYPE_CHECKING

from attrs import frozen

from cdpc.errors import CdpcError

if TYPE_CHECKING:
    from cdpc.meaning.number_words import NumberWords

Number = int | float

# No number starts after a digit or a sign: the 5 of "25" or "-5" is not five.
_WHOLE = r"(?<![\d−-])[−-]?\d{1,30}(?!\d)"
_INTEGER = re.compile(_WHOLE)
_DECIMAL = re.compile(rf"{_WHOLE}(?:[.,]\d+)?")


@frozen
class NumberRange:
    """The whole numbers from `start` by `step`, each with its fractions, as far as `stop`."""

    start: int
    stop: Number
    step: int = 1
    parts: int = 1
    """How many parts a unit has: 2 for halves and 10 for tenths."""
    multiplier: Number = 1
    digits: bool = True
    words: bool = True
    language: str = "en"

    def __contains__(self, number: Number) -> bool:
        whole = math.floor(number)
        is_on_step = self.start <= number <= self.stop and (whole - self.start) % self.step == 0
        return is_on_step and round(number * self.parts) / self.parts == float(number)

    def at(self, key: str, start: int) -> list[tuple[int, Number]]:
        """The end and multiplied value of each number at `start` of a folded sentence."""
        if match := (_INTEGER if self.parts == 1 else _DECIMAL).match(key, start):
            found = [(match.end(), _value(match[0]))] if self.digits else []
        else:
            found = number_words(self.language).at(key, start) if self.words else []
        return [(end, number * self.multiplier) for end, number in found if number in self]

    def spell(self, number: Number) -> str:
        """One way to write a number of the range."""
        spellings = () if self.digits else number_words(self.language).spellings(number)
        return spellings[0] if spellings else str(number)


def _value(digits: str) -> Number:
    digits = digits.replace("−", "-").replace(",", ".")
    whole, _, fraction = digits.partition(".")
    return float(digits) if fraction.strip("0") else int(whole)


def spelling_language(language: str) -> str | None:
    """unicode-rbnf's name for a language tag such as de-CH, if it has the language."""
    from unicode_rbnf import RbnfEngine

    names = {name.lower(): name for name in RbnfEngine.get_supported_languages()}
    names |= dict.fromkeys(("zh_hk", "zh_mo", "zh_tw"), "zh_Hant") | {"nb": "no"}
    tag = language.lower().replace("-", "_")
    return names.get(tag) or names.get(tag.partition("_")[0])


@cache
def number_words(language: str) -> NumberWords:
    """Loaded when a sentence first needs it."""
    from cdpc.meaning.number_words import NumberWords

    if (name := spelling_language(language)) is None:
        raise CdpcError(f"the number words of the language {language!r} are not known")
    return NumberWords(name)
