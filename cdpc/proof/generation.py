"""Sentences that a grammar accepts.

Hardly any random word string parses, but the kernel is quick enough to be a filter. So sentences
are evolved from the rules' examples: varied, parsed, and kept if the rules accept them as meant.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from statistics import fmean

from cdpc.machine.engine import Engine
from cdpc.meaning.reader import Reader
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.exploration import Frontier
from cdpc.proof.pattern_generation import pattern_sentences
from cdpc.proof.samples import Sample, sample_of
from cdpc.proof.variation import Variation
from cdpc.proof.walking import Walker
from cdpc.proof.words import WordSampler
from cdpc.text.sentence import Sentence

Candidates = dict[tuple[str, ...], list[str] | None]
"""Word strings, each with the tags that it is meant to get, or None if it is a blind guess."""

NO_SENTENCE = (
    "found no sentence that the rules accept; if there is one, give it as a rule's example"
)

_ROUND = 1000
_MOST_FRUITLESS_ROUNDS = 25
_RARE = 3
_WALKED_SHARE = 0.25
_USUAL_LENGTH = 8


def generate(
    grammar: CompiledGrammar, count: int, seed: int = 0, reader: Reader | None = None
) -> list[Sequence[str]]:
    """The tokens of `count` distinct accepted sentences, or of fewer if no more are found."""
    return list(islice(sentences(grammar, seed, reader), count))


def sentences(
    grammar: CompiledGrammar,
    seed: int = 0,
    reader: Reader | None = None,
) -> Iterator[Sequence[str]]:
    """By rules and patterns. `reader` is that of a parser with other lists or a context."""
    by_rules = (sample.tokens for sample in samples(grammar, seed))
    if not grammar.has_patterns:
        return by_rules
    return pattern_sentences(reader or Reader(Engine(grammar)), seed, by_rules)


def samples(
    grammar: CompiledGrammar, seed: int = 0, sampler: WordSampler | None = None
) -> Iterator[Sample]:
    """Distinct sentences that written rules alone accept, with their trees, until none is new."""
    sampler = sampler or WordSampler(grammar)
    return _Evolution(grammar, sampler, Random(seed)).run() if sampler.readings else iter(())


class _Evolution:
    def __init__(self, grammar: CompiledGrammar, sampler: WordSampler, random: Random) -> None:
        self.engine, self.sampler, self.random = Engine(grammar), sampler, random
        self.variation, self.frontier = Variation(sampler, random), Frontier(sampler, random)
        self.walker = Walker(grammar, sampler, random)
        self.firings = [0] * len(grammar.tables.templates)
        self.seen: set[str] = set()
        self.usual_length = max(fmean(map(len, sampler.examples or [()])), _USUAL_LENGTH)
        # Blind edits are often nonsense that the rules happen to accept, so they are kept only
        # for firing a rare template, or when variation finds little that is new.
        self.is_exploring = not sampler.examples

    def run(self) -> Iterator[Sample]:
        found = self._judge({tuple(tokens): None for tokens in self.sampler.examples}, True)
        fruitless = 0
        while fruitless < _MOST_FRUITLESS_ROUNDS:
            endings = self.frontier.size
            new = self._judge(self._candidates(), self.is_exploring)
            fruitless = 0 if new or self.frontier.size > endings else fruitless + 1
            self.is_exploring = len(new) < _ROUND // 20 or not self.sampler.examples
            found += new
            self.random.shuffle(found)
            yield from found
            found = []

    def _candidates(self) -> Candidates:
        candidates: Candidates = {}
        blind_share = 0.6 if self.is_exploring else 0.1
        for _ in range(_ROUND):
            parent, chance, tags = self.variation.parent(), self.random.random(), None
            if self.is_exploring and chance > 1 - _WALKED_SHARE:
                tokens = self.walker.walk()
            elif parent is None or chance < blind_share / 2:
                tokens = self.frontier.extend()
            elif chance < blind_share:
                tokens = self.frontier.edit(parent.tokens)
            else:
                tokens, tags = self.variation.vary(parent)
                if not self._is_natural_length(len(tokens)):
                    continue
            if tokens:
                candidates[self.sampler.capitalised(tokens)] = tags
        return candidates

    def _is_natural_length(self, length: int) -> bool:
        """Without this, splicing would make sentences longer in each generation."""
        spread = 4 if self.is_exploring else 0.7
        return length <= self.usual_length * (1 + spread * self.random.expovariate(1))

    def _judge(self, candidates: Candidates, keeps_blind: bool) -> list[Sample]:
        strings = [tokens for tokens in candidates if " ".join(tokens) not in self.seen]
        run = self.engine.run(list(map(Sentence, strings)), "rules")
        all_steps, start, kept = run.log[:, at.STEP], 0, []
        trees = run.trees.listed
        for tokens, tree, outcome in zip(strings, trees, run.outcomes.tolist(), strict=True):
            steps, start = all_steps[start : outcome[at.LOG_END]].tolist(), outcome[at.LOG_END]
            tags = candidates[tokens]
            if tree is None:
                if tags is None and outcome[at.STATUS] == at.STUCK:
                    self.frontier.add(tokens, outcome[at.WORDS_TAKEN], steps[:-1])
            elif tags or keeps_blind or any(self.firings[step] < _RARE for step in steps):
                sample = sample_of(tokens, tree)
                if tags is None or tags == sample.tags or self.is_exploring:
                    self._keep(sample, steps)
                    kept.append(sample)
        return kept

    def _keep(self, sample: Sample, steps: list[int]) -> None:
        self.seen.add(" ".join(sample.tokens))
        templates = sorted(dict.fromkeys(steps), key=self.firings.__getitem__)
        unfired = [template for template in templates if not self.firings[template]]
        self.variation.add(sample, unfired or [templates[0], self.random.choice(templates)])
        for template in templates:
            self.firings[template] += 1
