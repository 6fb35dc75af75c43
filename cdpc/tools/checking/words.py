"""Every reading that a word can have, so that a test is answered for all of them at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Set

from cdpc.program.formula import Formula, word_atom
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import Program
from cdpc.text.spelling import fold

Reading = frozenset[str]


class WordReadings:
    """Sets of readings are masks over `readings`. Words that no pattern names count as one."""

    def __init__(self, program: Program, lexicon: Lexicon) -> None:
        self.readings: list[Reading] = []
        self._having: dict[str, int] = defaultdict(int)
        listed = self._add(set(map(frozenset, lexicon.all_readings)))
        unlisted = self._add({frozenset(), *map(frozenset, lexicon.bare.values())})
        named = [self._add(readings) for readings in _named_words(program, lexicon)]
        self.words = [listed | unlisted, *named]
        """The readings that can be found together in one cell."""
        self.all = sum(self.words)
        self.listed = self.all & ~unlisted if listed else self.all
        """Without those that only a pin or a word with no guess has, unless no word is listed."""

    def _add(self, readings: Set[Reading]) -> int:
        first = len(self.readings)
        self.readings += sorted(readings, key=sorted)
        for number, reading in enumerate(self.readings[first:], first):
            for name in reading:
                self._having[name] |= 1 << number
        return (1 << len(self.readings)) - (1 << first)

    def any_has(self, name: str) -> bool:
        return bool(self._having[name] & self.listed)

    def first(self, mask: int) -> Reading:
        return self.readings[(mask & -mask).bit_length() - 1]

    def allowing(self, formula: Formula, wanted: bool, changing: Set[str]) -> int:
        """The readings of which the formula may be as wanted, whatever the `changing` atoms are."""
        if formula.op == "is":
            having = self._having[formula.atom]
            return self.all if formula.atom in changing else having if wanted else self.all ^ having
        if formula.op == "not":
            return self.allowing(formula.parts[0], not wanted, changing)
        needs_all = (formula.op == "all") == wanted
        mask = self.all if needs_all else 0
        for part in formula.parts:
            allowed = self.allowing(part, wanted, changing)
            mask = mask & allowed if needs_all else mask | allowed
        return mask


def _named_words(program: Program, lexicon: Lexicon) -> Iterator[set[Reading]]:
    spellings = {word: {word, word.capitalize(), word.upper()} for word in program.words}
    for entry in lexicon.entries:
        if fold(entry) in spellings:
            spellings[fold(entry)].add(entry)
    for word, forms in spellings.items():
        yield {
            frozenset((*reading, word_atom(word)))
            for form in forms
            for initial in (False, True)
            for reading in lexicon.readings(form, initial)
        }
