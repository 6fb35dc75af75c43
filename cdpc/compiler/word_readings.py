"""Every reading that a word can have, so that a test is answered for all of them at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from operator import and_, or_

from cdpc.program.formula import Formula, is_word_atom, word_atom
from cdpc.program.lexicon import Lexicon

Reading = frozenset[str]
Demand = tuple[Formula, bool]
"""Some reading satisfies the formula, or none does."""


class WordReadings:
    """A set of readings is a mask over `readings`. A word is an atom, or "" for any other word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        listed = dict.fromkeys([*lexicon.all_readings, *lexicon.bare.values(), ("",)])
        self._masks = {reading: 1 << number for number, reading in enumerate(listed)}
        self.readings = [frozenset(filter(None, reading)) for reading in listed]
        self.having: dict[str, int] = defaultdict(int)
        for reading, mask in self._masks.items():
            for name in reading:
                self.having[name] |= mask
        self.all = (1 << len(listed)) - 1
        self.listed = (1 << len(lexicon.all_readings)) - 1 or self.all
        """The readings of entries and guesses; or all, if the lexicon has none."""
        self._allowing, self._of_word = cache(self._allowing_anew), cache(self._of_word_anew)

    def first(self, mask: int) -> Reading:
        return self.readings[(mask & -mask).bit_length() - 1]

    def meeting(
        self, demands: Sequence[Demand], changing: frozenset[str] = frozenset()
    ) -> Iterator[tuple[str, list[int]]]:
        """Words that may meet the demands, whatever the `changing` atoms are.

        With each come its readings for each wanted formula, since each may be met by another.
        """
        for word in _candidates(demands):
            left = self._of_word(word) if word else self.all
            masks = [(self._allowing(*demand, word, changing), demand[1]) for demand in demands]
            left = reduce(and_, (mask for mask, wanted in masks if not wanted), left)
            if all(found := [mask & left for mask, wanted in masks if wanted] or [left]):
                yield word, found

    def example(self, demands: Sequence[Demand]) -> str | None:
        """A word of the lexicon, or the pattern of a guess, that meets the demands."""
        named = {name for formula, _ in demands for name in formula.atoms()}
        for word, masks in self.meeting(demands):
            if word:
                return word
            for readings, words in self.classes.items():
                if readings & masks[0] and all(readings & mask for mask in masks):
                    others = (other for other in words if word_atom(other.lower()) not in named)
                    if other := next(others, None):
                        return word_atom(other)
        return None

    @cached_property
    def classes(self) -> dict[int, list[str]]:
        """The sets of readings that come together, each with its words."""
        lexicon, groups = self.lexicon, defaultdict(list)
        for word, number in lexicon.entries.items():
            groups[number].append(word)
        for pattern, _, number in lexicon.data["guesses"]:
            groups[number].append(pattern)
        masks, classes = list(self._masks.values()), defaultdict[int, list[str]](list)
        for number, words in groups.items():
            classes[sum(masks[reading] for reading in lexicon.data["classes"][number])] += words
        # With a capital, a word may have the readings of two entries, or of an entry and a guess.
        for lower in sorted(self._capitalised.keys() & lexicon.entries.keys()):
            classes[self._of_form(self._capitalised[lower][0], True)] += self._capitalised[lower]
        for name in (words[-1].capitalize() for words in groups.values()):
            classes[self._of_form(name, False)].append(name)
        return classes

    def _of_form(self, form: str, initial: bool) -> int:
        return union(map(self._masks.__getitem__, self.lexicon.readings(form, initial)))

    @cached_property
    def _capitalised(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for entry in self.lexicon.entries:
            if not entry.islower():
                spellings[entry.lower()].append(entry)
        return spellings

    def _of_word_anew(self, word: str) -> int:
        """The readings of a quoted word, in any case."""
        text = word[1:-1]
        forms = {text, text.capitalize(), text.upper(), *self._capitalised.get(text, ())}
        return union(self._of_form(form, initial) for form in forms for initial in (False, True))

    def _allowing_anew(
        self, formula: Formula, wanted: bool, word: str, changing: frozenset[str]
    ) -> int:
        """The readings of which the formula may be as wanted."""
        if formula.op == "is":
            having = self.all if formula.atom == word else self.having.get(formula.atom, 0)
            return self.all if formula.atom in changing else having if wanted else self.all ^ having
        if formula.op == "not":
            return self._allowing(formula.parts[0], not wanted, word, changing)
        masks = [self._allowing_anew(part, wanted, word, changing) for part in formula.parts]
        return reduce(and_, masks, self.all) if (formula.op == "all") == wanted else union(masks)


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _candidates(demands: Sequence[Demand]) -> Iterator[str]:
    required = [
        words for formula, wanted in demands if wanted and (words := formula.required_words())
    ]
    if required:
        yield from sorted(set(required[0]).intersection(*required))
    else:
        yield ""
        yield from dict.fromkeys(n for f, _ in demands for n in f.atoms() if is_word_atom(n))
