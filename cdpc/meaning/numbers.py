"""Ranges of numbers, which a sentence may give in digits or in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from attrs import frozen

from cdpc.errors import CdpcError

if TYPE_CHECKING:
    from cdpc.meaning.number_words import NumberWords

Number = int | float

NumberSpan = tuple[int, int, int, Number, bool]
"""A start, an end, a range's index, the multiplied value, and whether it is in words."""

# The fraction is only looked at: in "7.30" the 30 may be a number of its own.
_DIGITS = re.compile(r"[−-]?(\d+)(?=([.,]\d+)?)")
_DIGIT = re.compile(r"\d")
_MOST_DIGITS = 30

MOST_LISTED = 1200
"""Of a range's numbers, where they are listed: in completions and in generated parsers."""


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
        if not self.start <= number <= self.stop or (number // 1 - self.start) % self.step:
            return False
        return isinstance(number, int) or round(number * self.parts) / self.parts == number

    def first_numbers(self) -> list[Number]:
        """At most MOST_LISTED, whole ones first."""
        wholes = range(self.start, int(self.stop) + 1, self.step)[:MOST_LISTED]
        parts = (round(n + part / self.parts, 1) for n in wholes for part in range(1, self.parts))
        return [number for number in [*wholes, *parts][:MOST_LISTED] if number in self]

    def spell(self, number: Number) -> str:
        """One way to write a number of the range."""
        spellings = () if self.digits else number_words(self.language).spellings(number)
        return spellings[0] if spellings else str(number)


@cache
def listed_words(numbers: NumberRange) -> list[str]:
    """The spellings of a range's first numbers."""
    values = numbers.first_numbers() if numbers.words else ()
    return [text for value in values for text in number_words(numbers.language).spellings(value)]


class NumberFinder:
    """Finds the numbers of several ranges in one pass."""

    def __init__(self, ranges: Sequence[NumberRange]) -> None:
        numbered = list(enumerate(ranges))
        self._in_digits = [pair for pair in numbered if pair[1].digits]
        self._in_words: dict[str, list[tuple[int, NumberRange]]] = {}
        self._readings = lru_cache(maxsize=1024)(self._find_readings)
        for index, numbers in numbered:
            if numbers.words:
                self._in_words.setdefault(numbers.language, []).append((index, numbers))

    def spans(self, key: str, anywhere: bool = False) -> list[NumberSpan]:
        """Those of a folded sentence, by start. Words start a word, unless `anywhere`."""
        found = list(self._digit_spans(key)) if _DIGIT.search(key) else []
        for language, ranges in self._in_words.items():
            for start, end, number in number_words(language).spans(key, anywhere):
                found += [
                    (start, end, index, number * numbers.multiplier, True)
                    for index, numbers in ranges
                    if number in numbers
                ]
        return sorted(found)

    def _digit_spans(self, key: str) -> Iterator[NumberSpan]:
        for match in _DIGITS.finditer(key):
            if max(len(match[1]), len(match[2] or "")) > _MOST_DIGITS:
                continue
            start = match.start()
            for length, index, value in self._readings(match[0], match[2] or ""):
                yield start, start + length, index, value, False

    def _find_readings(self, whole: str, fraction: str) -> list[tuple[int, int, Number]]:
        """The length, range and value of each way to read some digits."""
        texts = ((i, r, whole if r.parts == 1 else whole + fraction) for i, r in self._in_digits)
        return [
            (len(text), index, _value(text) * numbers.multiplier)
            for index, numbers, text in texts
            if _value(text) in numbers
        ]


def _value(digits: str) -> Number:
    digits = digits.replace("−", "-").replace(",", ".")
    whole, _, fraction = digits.partition(".")
    return float(digits) if fraction.strip("0") else int(whole)


@cache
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
