"""Other forms of a word, guessed from spellings and features where a lexicon gives no lemma."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict

from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading
from cdpc.program.program import Program

_SHORTEST_STEM, _LONGEST_ENDING, _MOST_NEIGHBOURS = 3, 4, 200
_SMALL_CLASS, _SAMPLE, _USUAL_SHARE = 8, 100, 0.3


def inflectional_values(program: Program) -> frozenset[str]:
    """The values of the features that a tag can imply, such as number and verb form."""
    implied = {value for category in program.categories for value in category.features}
    features = (feature for feature in program.features if implied.intersection(feature.values))
    return frozenset(value for feature in features for value in feature.values)


class Lookalikes:
    """Quick to set up, for a parser may need it to word one message."""

    def __init__(self, grammar: CompiledGrammar) -> None:
        program, self.lexicon = grammar.program, grammar.lexicon
        self._implied = inflectional_values(program)
        # A flag that a tag implies says nothing of the lexeme, but is no inflection either.
        self.values = self._implied - {f.name for f in program.features if f.values == (f.name,)}
        self._feature = {v: feature.name for feature in program.features for v in feature.values}
        self._sorted = sorted(self.lexicon.entries)
        self._words = defaultdict[Reading, list[str]](list)
        for source in ("declared", "table"):
            for number, text in self.lexicon.data[source].items():
                words = [w for w in text.split() if self.lexicon.entries[w] == int(number)]
                for reading in self.lexicon.entry(words[0]) if words else ():
                    self._words[reading] += words
        self._small = defaultdict[frozenset[str], list[Reading]](list)
        for reading, words in self._words.items():
            if len(words) <= _SMALL_CLASS and self.values.intersection(reading):
                self._small[self._lexical(reading)].append(reading)
        self._families: dict[str, set[str]] = {}
        self._found: dict[tuple[str, Reading], list[str]] = {}

    def other_forms(self, word: str, reading: Reading) -> list[str]:
        if word not in self.lexicon.entries or not self.values.intersection(reading):
            return []
        if (word, reading) not in self._found:
            forms = dict.fromkeys(self._forms(word, reading))
            self._found[word, reading] = [form for form in forms if form != word]
        return self._found[word, reading]

    def _forms(self, word: str, reading: Reading) -> list[str]:
        """For each other tag in the family, the closest lookalike; else irregular forms."""
        tags = self._family(reading) - {own[0] for own in self.lexicon.entry(word)}
        lookalikes = sorted(self._lookalikes(word, reading), key=lambda f: _distance(word, f[0]))
        regular = list({tag: form for form, tag in reversed(lookalikes) if tag in tags}.values())
        irregular = sorted(self._irregular(reading), key=lambda form: _distance(word, form))
        if word in self.lexicon.declared:
            return regular + irregular
        # A table has many words with the same features by chance; relatives look a little alike.
        return regular or [form for form in irregular if form[0] == word[0]]

    def _family(self, reading: Reading) -> set[str]:
        """The tags for which many words of this tag have a lookalike, so that it is no accident."""
        tag = reading[0]
        if tag not in self._families:
            uses = [(w, r) for r, words in self._words.items() if r[0] == tag for w in words]
            sample, counts = uses[:: 1 + len(uses) // _SAMPLE], Counter[str]()
            for use in sample:
                counts.update({other for _, other in self._lookalikes(*use)})
            self._families[tag] = {t for t, n in counts.items() if n >= _USUAL_SHARE * len(sample)}
        return self._families[tag]

    def _lexical(self, reading: Reading) -> frozenset[str]:
        return frozenset(reading[1:]) - self._implied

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
            for other in self.lexicon.entry(form)
            if self._is_other_form(reading, other)
        ]

    def _irregular(self, reading: Reading) -> list[str]:
        """In a small class, words that differ only in inflection, or in one feature's value."""
        ours, forms = self._lexical(reading), []
        if reading not in self._small.get(ours, ()):
            return []
        inflection = self.values.intersection(reading)
        related = [r for r in self._small[ours] if r != reading and (ours or r[0] == reading[0])]
        recased: list[Reading] = []
        for theirs, others in self._small.items():
            changed = ours ^ theirs
            if len(changed) == 2 and len({self._feature.get(value) for value in changed}) == 1:
                recased += (
                    r for r in others if r[0] == reading[0] and self.values & set(r) == inflection
                )
        # For "he", "him" is the likely slip, and "we" another word; "has" has forms of its own.
        has_other_tags = any(other[0] != reading[0] for other in related)
        for other in related if has_other_tags else recased or related:
            forms += self._words[other]
        return forms


def _share_a_stem(word: str, other: str) -> bool:
    lengths = len(word), len(other)
    stem = max(_SHORTEST_STEM, min(lengths) - 2, max(lengths) - _LONGEST_ENDING)
    return word[:stem] == other[:stem]


def _distance(word: str, other: str) -> tuple[int, int]:
    shared = next(n for n in range(len(word), -1, -1) if other.startswith(word[:n]))
    return len(word) - shared, len(other) - shared
