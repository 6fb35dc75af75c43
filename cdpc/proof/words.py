"""Drawing words from a grammar's lexicon, as often as they are used."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading
from cdpc.text.spelling import fold
from cdpc.text.splitter import tokenize

_UNSEEN_WEIGHT, _DECLARED_WEIGHT, _EXAMPLE_WEIGHT = 0.02, 2.0, 2.0
_LATER_READING_SHARE = 0.2
_SAME_READING_SHARE, _SAME_DECLARED_READING_SHARE, _NAMED_KEPT_SHARE = 0.6, 0.9, 0.7


def example_sentences(grammar: CompiledGrammar) -> list[Sequence[str]]:
    texts = dict.fromkeys(text for rule in grammar.program.rules for text in rule.examples)
    sentences = grammar.listed_words.join_all(list(map(tokenize, texts)))
    return [sentence.tokens for sentence in sentences if sentence.tokens]


def pattern_words(grammar: CompiledGrammar) -> list[str]:
    """Those of the patterns' strings, and of `skip`."""
    texts = [*grammar.phrases.words.values(), *grammar.phrases.skipped] if grammar.phrases else []
    return list(dict.fromkeys(word for text in texts for word in text.split()))


class WeightedWords:
    """Words with weights."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._totals: list[float] = []

    @property
    def total(self) -> float:
        return self._totals[-1] if self._totals else 0.0

    def add(self, word: str, weight: float) -> None:
        self._totals.append(self.total + weight)
        self.words.append(word)

    def draw(self, random: Random) -> str:
        return self.words[bisect(self._totals, random.random() * self._totals[-1])]


class WordSampler:
    def __init__(self, grammar: CompiledGrammar) -> None:
        self.lexicon, self.listed_words = grammar.lexicon, grammar.listed_words
        self.examples = example_sentences(grammar)
        self.spellings = {c.name: c.spelling for c in grammar.program.categories}
        self.all, self.by_tag = WeightedWords(), defaultdict[str, WeightedWords](WeightedWords)
        self.by_reading = defaultdict[Reading, WeightedWords](WeightedWords)
        self.readings: dict[str, list[Reading]] = {}
        self.named = set(grammar.program.words)
        classes: dict[object, tuple[float, str]] = {}
        for word, weight in self._weights().items():
            self._add(word, weight)
            kind = word if fold(word) in self.named else tuple(self.readings[word])
            classes[kind] = max(classes.get(kind, (0, "")), (weight, word))
        self.representatives = [word for _, word in sorted(classes.values(), key=lambda c: -c[0])]
        """One word of each class that the rules can tell apart, commonest first."""
        self.uses_capitals = 2 * sum(s[0][0].isupper() for s in self.examples) > len(self.examples)

    def _weights(self) -> dict[str, float]:
        counts, lexicon = self.lexicon.counts(), self.lexicon
        used = Counter(w.lower() for tokens in self.examples for w in tokens)
        weights = {
            word: counts.get(word, 0)
            + (_DECLARED_WEIGHT if word in lexicon.declared else _UNSEEN_WEIGHT)
            + _EXAMPLE_WEIGHT * used.get(word.lower(), 0)
            for word in lexicon.entries
        }
        listed = {reading[0] for word in weights for reading in self._listed(word)}
        for word in guessable(lexicon.data["guesses"]):
            if any(reading[0] not in listed for reading in lexicon.readings(word)):
                weights.setdefault(word, _UNSEEN_WEIGHT)
        return weights

    def _listed(self, word: str) -> list[Reading]:
        lexicon = self.lexicon
        if word not in lexicon.entries:
            return lexicon.readings(word)
        return [lexicon.all_readings[n] for n in lexicon.data["classes"][lexicon.entries[word]]]

    def _add(self, word: str, weight: float) -> None:
        self.readings[word] = self._listed(word)
        self.all.add(word, weight)
        for rank, reading in enumerate(self.readings[word]):
            share = _LATER_READING_SHARE if rank else 1
            self.by_reading[reading].add(word, weight * share)
            self.by_tag[self.tag_of(reading)].add(word, weight * share)

    def tag_of(self, reading: Reading) -> str:
        """The reading's tag as trees spell it."""
        return self.spellings.get(reading[0], "")

    def reading(self, word: str, tag: str) -> Reading | None:
        """The word's first listed reading with this tag."""
        return next((r for r in self.readings.get(word, ()) if self.tag_of(r) == tag), None)

    def substitute(self, word: str, tag: str, random: Random) -> str:
        """A word that may well fit in the same place."""
        if word in self.named and random.random() < _NAMED_KEPT_SHARE:
            return word
        # Declared words are mostly function words, which a tag alone describes badly.
        is_declared = word in self.lexicon.declared
        share = _SAME_DECLARED_READING_SHARE if is_declared else _SAME_READING_SHARE
        if random.random() < share and (reading := self.reading(word, tag)):
            return self.by_reading[reading].draw(random)
        return self.by_tag[tag].draw(random) if tag in self.by_tag else word

    def any_word(self, random: Random) -> str:
        """Half the time by frequency, and half by class, so that rare classes have a turn."""
        if random.random() < 0.5:
            return self.all.draw(random)
        return random.choice(self.representatives)

    def lowered(self, tokens: Sequence[str], tags: Sequence[str]) -> list[str]:
        """The tokens, with the first as it would be spelled in mid-sentence."""
        first = tokens[0]
        if not self.reading(first, tags[0]) and self.reading(first.lower(), tags[0]):
            first = first.lower()
        return [first, *tokens[1:]]

    def capitalised(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """The tokens as a sentence, with a capital if the grammar's examples have one."""
        if not (self.uses_capitals and tokens):
            return tuple(tokens)
        return (tokens[0][0].upper() + tokens[0][1:], *tokens[1:])


def guessable(guesses: Iterable[Sequence[object]]) -> Iterable[str]:
    """Made-up words that are likely to fit the `guess` patterns."""
    for pattern, needs_capital, _ in guesses:
        spelled = re.sub(r"\[!.+?\]|\?", "k", str(pattern))
        spelled = re.sub(r"\[(.)[^]]*\]", r"\1", spelled)
        for stem in ("wug", "blick", "dax", ""):
            word = "".join(spelled.replace("*", stem, 1).replace("*", "").split())
            if word:
                yield word.capitalize() if needs_capital else word
