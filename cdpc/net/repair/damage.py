"""Damaging a sentence, while keeping track of what became of each word."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import Literal, NamedTuple

from cdpc.net.repair.inflections import Inflections
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.samples import Sample
from cdpc.proof.words import WordSampler

KINDS = ("drop", "double", "insert", "swap", "inflect", "no-stop", "fragment")


class Word(NamedTuple):
    text: str
    origin: int | None
    """Its position in the clean sentence; None for an inserted word."""
    change: Literal["moved", "inflected"] | None = None
    is_site: bool = False
    """Whether damage was done here. A gap is at the word after it, or else at the last word."""

    @property
    def is_untouched(self) -> bool:
        return self.origin is not None and self.change is None


Words = list[Word]


def undamaged(tokens: Sequence[str]) -> Words:
    return [Word(token, position) for position, token in enumerate(tokens)]


class Damager:
    """Each kind strikes at a uniform position, and gives None where it cannot apply."""

    def __init__(
        self, grammar: CompiledGrammar, sampler: WordSampler, random_word: Callable[[Random], str]
    ) -> None:
        self.sampler, self.inflections, self.random_word = (
            sampler,
            Inflections(grammar),
            random_word,
        )

    def damage(self, clean: Sample, kinds: Sequence[str], random: Random) -> Words | None:
        """Apply each kind in turn."""
        words: Words | None = undamaged(clean.tokens)
        for kind in kinds:
            if words is not None:
                words = getattr(self, f"_{kind.replace('-', '_')}")(words, clean, random)
        return words

    def _drop(self, words: Words, clean: Sample, random: Random) -> Words | None:
        if len(words) < 2:
            return None
        position = random.randrange(_body_length(words))
        return _with_site(words[:position] + words[position + 1 :], position)

    def _double(self, words: Words, clean: Sample, random: Random) -> Words:
        position = random.randrange(len(words)) + 1
        copy = Word(words[position - 1].text, None, is_site=True)
        return [*words[:position], copy, *words[position:]]

    def _insert(self, words: Words, clean: Sample, random: Random) -> Words:
        position = random.randrange(_body_length(words) + 1)
        inserted = Word(self.random_word(random), None, is_site=True)
        return [*words[:position], inserted, *words[position:]]

    def _swap(self, words: Words, clean: Sample, random: Random) -> Words | None:
        if len(words) < 2:
            return None
        position = random.randrange(len(words) - 1)
        first, second = (word._replace(change="moved") for word in words[position : position + 2])
        return _with_site([*words[:position], second, first, *words[position + 2 :]], position)

    def _inflect(self, words: Words, clean: Sample, random: Random) -> Words | None:
        lowered = self.sampler.lowered(clean.tokens, clean.tags)
        for position in random.sample(range(len(words)), len(words)):
            word = words[position]
            if word.origin is None or word.change:
                continue
            reading = self.sampler.reading(lowered[word.origin], clean.tags[word.origin])
            if reading and (forms := self.inflections.other_forms(lowered[word.origin], reading)):
                form = random.choice(forms)
                if word.text != lowered[word.origin]:
                    form = form[0].upper() + form[1:]
                changed = Word(form, word.origin, "inflected", is_site=True)
                return [*words[:position], changed, *words[position + 1 :]]
        return None

    def _substitute(self, words: Words, clean: Sample, random: Random) -> Words:
        """For training only: any word in place of the right one, as where the lexicon errs."""
        position = random.randrange(_body_length(words))
        wrong = words[position]._replace(text=self.random_word(random), change="inflected")
        return _with_site([*words[:position], wrong, *words[position + 1 :]], position)

    def _no_stop(self, words: Words, clean: Sample, random: Random) -> Words | None:
        body = _body_length(words)
        return _with_site(words[:body], body) if body < len(words) else None

    def _fragment(self, words: Words, clean: Sample, random: Random) -> Words | None:
        """The start or the end is lost or, less often, both. The stop may outlast a lost end."""
        body = _body_length(words)
        if body < 2:
            return None
        cut, chance = random.randrange(1, body), random.random()
        start, end = (cut, body) if chance < 0.4 else (0, cut)
        if chance > 0.8:
            start = random.randrange(end)
        keeps_stop = end == body or random.random() < 0.5
        kept = words[start:end] + (words[body:] if keeps_stop else [])
        kept = _with_site(kept, 0) if start else kept
        return _with_site(kept, end - start) if end < body else kept


def _body_length(words: Words) -> int:
    """How many words come before the final stop, which is any last token of punctuation."""
    has_stop = len(words) > 1 and not any(map(str.isalnum, words[-1].text))
    return len(words) - has_stop


def _with_site(words: Words, position: int) -> Words:
    position = min(position, len(words) - 1)
    return [*words[:position], words[position]._replace(is_site=True), *words[position + 1 :]]
