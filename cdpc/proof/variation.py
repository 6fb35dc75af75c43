"""New sentences from accepted ones: other words with the same tags, and exchanged phrases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import TypeVar

from cdpc.proof.samples import Phrase, Sample
from cdpc.proof.words import WordSampler

Item = TypeVar("Item")
Tagged = tuple[list[str], list[str]]
"""Tokens, and the tags that they are meant to get."""

_POOL_SIZE = 60
_SUBSTITUTED_SHARE = 0.45
_SPLICES = (0, 0, 1, 1, 1, 2)


def add_to_pool(pool: list[Item], item: Item, random: Random) -> None:
    """Keep a bounded choice of items. The first few, which are closest to the examples, stay."""
    if len(pool) < _POOL_SIZE:
        pool.append(item)
    else:
        pool[random.randrange(_POOL_SIZE // 4, _POOL_SIZE)] = item


class Variation:
    def __init__(self, sampler: WordSampler, random: Random) -> None:
        self.sampler, self.random = sampler, random
        self._parents = defaultdict[int, list[Sample]](list)
        self._phrases = defaultdict[tuple[str, ...], list[Tagged]](list)
        self._fired: list[int] = []

    def add(self, sample: Sample, rare_templates: Iterable[int]) -> None:
        sample = sample._replace(tokens=self.sampler.lowered(sample.tokens, sample.tags))
        for template in rare_templates:
            if template not in self._parents:
                self._fired.append(template)
            add_to_pool(self._parents[template], sample, self.random)
        for phrase in sample.phrases[:-1]:
            span = slice(phrase.start, phrase.end)
            key = self.random.choice(_keys(sample, phrase))
            add_to_pool(
                self._phrases[key], (list(sample.tokens[span]), sample.tags[span]), self.random
            )

    def parent(self) -> Sample | None:
        """Drawn by template, so that rarely fired rules have as many offspring as common ones."""
        if not self._fired:
            return None
        return self.random.choice(self._parents[self.random.choice(self._fired)])

    def vary(self, parent: Sample) -> Tagged:
        random, tokens, tags = self.random, list(parent.tokens), list(parent.tags)
        limit = len(tokens)
        choices = parent.phrases[:-1]
        chosen = [random.choice(choices) for _ in range(random.choice(_SPLICES) if choices else 0)]
        for phrase in sorted(chosen, key=lambda phrase: -phrase.start):
            pool = self._phrases.get(random.choice(_keys(parent, phrase)))
            if pool and phrase.end <= limit:
                span, limit = slice(phrase.start, phrase.end), phrase.start
                # Examples are kept short, so their offspring lean to the longer phrase.
                tokens[span], tags[span] = max(random.choices(pool, k=2), key=lambda p: len(p[0]))
        share = min(_SUBSTITUTED_SHARE, 3 / len(tokens))
        for position, tag in enumerate(tags):
            if random.random() < share:
                tokens[position] = self.sampler.substitute(tokens[position], tag, random)
        return tokens, tags


def _keys(sample: Sample, phrase: Phrase) -> tuple[tuple[str, ...], ...]:
    """What another phrase may share with this one so as to take its place."""
    before = sample.tags[phrase.start - 1] if phrase.start else ""
    return (phrase.label, "after", before), (phrase.label, "first", sample.tags[phrase.start])
