"""Choosing the grammar's terminals: common words, and classes for all the others."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Mapping

from cdpc.earley.induced import ANY_WORD, spellings, word_classes

_MOST_WORDS = 7000
_LEAST_COUNT = 2
_LEAST_CLASS = 30
"""Different rare words that an ending or shape needs, to be a class."""
_LEAST_CASED_SHARE = 0.25


def choose_terminals(counts: Mapping[str, int], inner_counts: Mapping[str, int]) -> list[str]:
    """`inner_counts` are of words that follow another, where a capital says something."""
    lowered: Counter[str] = Counter()
    for word, count in inner_counts.items():
        lowered[word.lower()] += count
    merged: Counter[str] = Counter()
    for word, count in counts.items():
        keeps_case = inner_counts.get(word, 0) > _LEAST_CASED_SHARE * lowered[word.lower()]
        merged[word if keeps_case else word.lower()] += count
    common = [word for word, count in merged.most_common(_MOST_WORDS) if count >= _LEAST_COUNT]
    words = dict.fromkeys(filter(can_be_written, common))
    rare = [word for word in counts if word not in words and word.lower() not in words]
    classes = Counter(name for word in rare for name in word_classes(word))
    large = {name for name, size in classes.items() if size >= _LEAST_CLASS}
    usable = {ANY_WORD, *filter(can_be_written, large)}
    used = [next(name for name in word_classes(word) if name in usable) for word in rare]
    return list(dict.fromkeys([*words, *used, ANY_WORD]))


def terminal_of(word: str, numbers: Mapping[str, int]) -> int:
    """The terminal that the parser will match."""
    return next(numbers[text] for text in spellings(word) if text in numbers)


def can_be_written(word: str) -> bool:
    """A grammar file holds no control codes, and no word with both kinds of quote."""
    has_control = any(unicodedata.category(character) in ("Cc", "Cs") for character in word)
    return not has_control and not ("'" in word and '"' in word)
