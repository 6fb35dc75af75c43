"""Misspellings: strings that are no word, and that a usual slip makes out of a common one.

A word that is merely unknown is left alone, since names and terms of art have no end.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cached_property, lru_cache
from string import ascii_lowercase

_SHORTEST, _LONGEST, _LEAST_FOR_TWO_SLIPS = 4, 24, 7
_LEAST_FOR_RARE, _RARE_RANK = 9, 40_000
_VOWELS = "aeiouy"
_ALIKE = ("cs", "ck", "sz", "mn", "gj", "dt", "bp", "lr", "fv", "cq", "st", "vw", "bv")
_PREFIXES = re.compile(
    "(?:un|re|non|pre|de|sub|mis|dis|over|under|out|co|multi|anti|inter|semi|auto|post|super|pro|in)"
)
_SUFFIXES = re.compile("(?:e?s|e?d|ing|ers?|ors?|est|eth|ly|ness|less|ful|able|ish|y|ism|ist|ee)$")
_VARIANTS = [
    (re.compile(pattern), other)
    for pattern, other in [
        ("(?<=[a-z]{3})([iy])s(?=e|ing|ation|able)", r"\1z"),
        ("(?<=[a-z]{2})our", "or"),
        ("(?<=[tbg])re(?=s?$)", "er"),
        ("(?<=[a-z]{2}[^aeiou]e)ll(?=ed|ing|er|ous|or)", "l"),
        ("(?<=[a-z]{3})ence(?=s?$)(?<=[fct]ence)(?<!stence)", "ense"),
    ]
]
_SOUNDS = str.maketrans("ckqzp", "ssssf", _VOWELS + "h")
_DOUBLING, _VOWEL, _SWAP, _OMISSION, _CONSONANT, _ADDITION, _TWO = 0.0, 1.0, 0.5, 1.2, 2.0, 2.0, 3.0
"""The cost of each slip, in the units of the logarithm of a word's rank."""
_MOST_COST, _COST_A_LETTER = 7.6, 1.2
_WORDS_REMEMBERED = 20_000


class Speller:
    def __init__(
        self, known: Container[str], common: Sequence[str], rare: Iterable[str] = ()
    ) -> None:
        """`common` words are offered, commonest first, and those `rare` ones that are long."""
        self._known, self._common = known, set(filter(str.isalpha, common))
        self._ranks = {word: _RARE_RANK for word in rare if len(word) >= _LEAST_FOR_RARE}
        self._ranks |= {word: rank for rank, word in enumerate(common, 50) if word.isalpha()}
        self.corrections = lru_cache(_WORDS_REMEMBERED)(self._corrections)

    @cached_property
    def _by_sound(self) -> dict[tuple[str, frozenset[str]], list[str]]:
        found = defaultdict(list)
        for word in self._common:
            found[_sound(word)].append(word)
        return found

    def _corrections(self, word: str) -> list[tuple[float, str]]:
        """For a word in small letters: what may be meant, cheapest first, after its cost."""
        if word in self._known or not (_SHORTEST <= len(word) <= _LONGEST and word.isascii()):
            return []
        costs: dict[str, float] = {}
        slips = _slips(word)
        words = [(cost, other) for cost, others in slips for other in self._ranks.keys() & others]
        for cost, other in sorted(words, reverse=True):
            if _is_likely(word, cost, self._ranks[other]):
                costs[other] = cost
        if not costs and len(word) >= _LEAST_FOR_TWO_SLIPS:
            near = set[str]().union(*(others for _, others in slips))
            alike = (w for w in self._by_sound.get(_sound(word), ()) if abs(len(w) - len(word)) < 3)
            costs = {w: _TWO for w in alike if not all(near.isdisjoint(s) for _, s in _slips(w))}
        found = sorted((cost + math.log(self._ranks[w]), w) for w, cost in costs.items())
        is_sure = _DOUBLING in costs.values() or _SWAP in costs.values()
        if not found or self._is_variant(word) or (not is_sure and self._is_derived(word)):
            return []
        return found

    def _is_variant(self, word: str) -> bool:
        return any(pattern.sub(other, word) in self._known for pattern, other in _VARIANTS)

    def _is_derived(self, word: str) -> bool:
        """Whether a writer may have coined it from other words."""
        stems = [word[match.end() :] for match in [_PREFIXES.match(word)] if match]
        for cut in range(max(len(word) - 4, 3), len(word)):
            if _SUFFIXES.match(word, cut):
                stems += [word[:cut], word[:cut] + "e" * (word[cut] in _VOWELS)]
        if any(len(stem) > _SHORTEST + 1 and stem in self._known for stem in stems):
            return True
        halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 4))
        return any(len(stem) > 3 and stem in self._common for stem in stems) or any(
            first in self._common and second in self._common for first, second in halves
        )


def _is_likely(word: str, cost: float, rank: int) -> bool:
    """Nearly any short string is one slip from some word, so there the word must be common."""
    if rank == _RARE_RANK:
        return cost <= _VOWEL
    return cost + math.log(rank) < _MOST_COST + _COST_A_LETTER * (len(word) - _SHORTEST)


def _slips(word: str) -> list[tuple[float, list[str]]]:
    """The strings from which one slip makes this one, after its cost. A first letter is trusted."""
    cuts = [(word[:place], word[place], word[place + 1 :]) for place in range(1, len(word))]
    alike = [
        (head, pair.replace(c, ""), tail) for head, c, tail in cuts for pair in _ALIKE if c in pair
    ]
    added = [head + tail for head, c, tail in cuts if c != head[-1] and (tail or c == "e")]
    vowels = [(head, tail) for head, c, tail in cuts if c in _VOWELS]
    return [
        (_DOUBLING, [word[:place] + word[place - 1 :] for place in range(1, len(word) + 1)]),
        (_DOUBLING, [head + tail for head, c, tail in cuts if c == head[-1]]),
        (_ADDITION, added),
        (_OMISSION, [f"{head}{x}{c}{tail}" for head, c, tail in cuts for x in ascii_lowercase]),
        (_SWAP, [head + tail[0] + c + tail[1:] for head, c, tail in cuts if tail]),
        (_VOWEL, [head + vowel + tail for head, tail in vowels for vowel in _VOWELS]),
        (_CONSONANT, [word + "e", *map("".join, alike)]),
    ]


def _sound(word: str) -> tuple[str, frozenset[str]]:
    """Its first letter and its consonants, which most slips leave alone."""
    return word[0], frozenset(word.translate(_SOUNDS))
