"""Other forms of a word, guessed from any grammar's lexicon."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict

from cdpc.machine.lexicon import Reading
from cdpc.machine.program import Program
from cdpc.proof.words import WordStock

_SHORTEST_STEM, _LONGEST_ENDING, _MOST_NEIGHBOURS = 3, 4, 200
_SMALL_CLASS, _SAMPLE, _USUAL_SHARE = 8, 100, 0.3


def inflectional_values(program: Program) -> frozenset[str]:
    """The values of the features that a tag can imply, such as number and verb form."""
    implied = {value for category in program.categories for value in category.features}
    features = (feature for feature in program.features if implied.intersection(feature.values))
    return frozenset(value for feature in features for value in feature.values)


class Inflections:
    def __init__(self, program: Program, stock: WordStock) -> None:
        self.stock, self.values = stock, inflectional_values(program)
        self._feature = {v: feature.name for feature in program.features for v in feature.values}
        self._sorted = sorted(stock.readings)
        self._small = defaultdict[frozenset[str], list[Reading]](list)
        for reading, urn in stock.by_reading.items():
            if len(urn.words) <= _SMALL_CLASS and self.values.intersection(reading):
                self._small[self._lexical(reading)].append(reading)
        self._families: dict[str, set[str]] = {}
        self._found: dict[tuple[str, str], list[str]] = {}

    def other_forms(self, word: str, tag: str) -> list[str]:
        if (word, tag) not in self._found:
            reading = self.stock.reading(word, tag)
            forms = self._forms(word, reading) if reading else []
            self._found[word, tag] = [form for form in dict.fromkeys(forms) if form != word]
        return self._found[word, tag]

    def _forms(self, word: str, reading: Reading) -> list[str]:
        family = self._family(reading)
        regular = [form for form, tag in self._lookalikes(word, reading) if tag in family]
        return regular or self._irregular(reading)

    def _family(self, reading: Reading) -> set[str]:
        """The tags for which many words of this tag have a lookalike, so that it is no accident."""
        tag = self.stock.tag_of(reading)
        if tag not in self._families:
            words = list(dict.fromkeys(self.stock.by_tag[tag].words))
            sample, counts = words[:: 1 + len(words) // _SAMPLE], Counter[str]()
            for word in sample:
                lookalikes = self._lookalikes(word, self.stock.reading(word, tag) or reading)
                counts.update({other for _, other in lookalikes})
            self._families[tag] = {t for t, n in counts.items() if n >= _USUAL_SHARE * len(sample)}
        return self._families[tag]

    def _lexical(self, reading: Reading) -> frozenset[str]:
        return frozenset(reading[1:]) - self.values

    def _is_other_form(self, reading: Reading, other: Reading) -> bool:
        ours, theirs = self._lexical(reading), self._lexical(other)
        inflects = bool(self.values.intersection(reading) and self.values.intersection(other))
        return inflects and reading[0] != other[0] and len(ours ^ theirs) <= len(ours & theirs)

    def _lookalikes(self, word: str, reading: Reading) -> list[tuple[str, str]]:
        """Words with the same stem and lexical features, and another tag."""
        stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
        first = bisect_left(self._sorted, stem)
        end = min(bisect_left(self._sorted, stem + "\U0010ffff"), first + _MOST_NEIGHBOURS)
        return [
            (form, other[0])
            for form in self._sorted[first:end]
            if form != word and _share_a_stem(word, form)
            for other in self.stock.readings[form]
            if self._is_other_form(reading, other)
        ]

    def _irregular(self, reading: Reading) -> list[str]:
        """In a small class, words that differ only in inflection, or in one feature's value."""
        ours, forms = self._lexical(reading), []
        if reading not in self._small.get(ours, ()):
            return []
        inflection = self.values.intersection(reading)
        related = [r for r in self._small[ours] if r != reading and (ours or r[0] == reading[0])]
        for theirs, others in self._small.items():
            changed = ours ^ theirs
            if len(changed) == 2 and len({self._feature.get(value) for value in changed}) == 1:
                related += (
                    r for r in others if r[0] == reading[0] and self.values & set(r) == inflection
                )
        for other in related:
            forms += self.stock.by_reading[other].words
        return forms


def _share_a_stem(word: str, other: str) -> bool:
    lengths = len(word), len(other)
    stem = max(_SHORTEST_STEM, min(lengths) - 2, max(lengths) - _LONGEST_ENDING)
    return word[:stem] == other[:stem]
