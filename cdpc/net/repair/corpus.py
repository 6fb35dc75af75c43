"""What repairs are learned from: the grammar's own sentences, damaged, and any real text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from cdpc.machine.engine import Engine
from cdpc.net.repair.cases import Case
from cdpc.net.repair.damage import Damager, Word, undamaged
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.generation import samples
from cdpc.proof.samples import Sample, sample_of
from cdpc.proof.words import WordSampler
from cdpc.text.sentence import Sentence
from cdpc.trees.parameters import DEFAULT_PARAMETERS

LONGEST = 30
"""Longer sentences cost much to roll out, and add nothing new."""
_ERROR_COUNTS = (1, 1, 1, 1, 1, 1, 2, 2, 3)
_REAL_SHARE, _REAL_CLEAN_SHARE, _MOST_REAL_USES = 0.15, 0.3, 5
_UNKNOWN_WORDS = ("um", "zorp", "Zorp", "zorps")
_BATCH = 1024


class Corpus:
    def __init__(
        self, grammar: CompiledGrammar, kinds: Sequence[str], count: int, seed: int
    ) -> None:
        """Generates up to `count` clean sentences."""
        self.grammar, self.random = grammar, Random(seed)
        # Wrong forms are the commonest real fault, and the most various.
        self.kinds = [*kinds, *(kind for kind in kinds if kind == "inflect"), "substitute"]
        self.sampler = WordSampler(grammar)
        found = islice(samples(grammar, seed, self.sampler), count)
        self.generated = [s for s in found if len(s.tokens) <= LONGEST and s.phrases]
        self.damager = Damager(grammar, self.sampler, self._random_word)
        self.accepted: list[Sample] = []
        self.rejected: list[Case] = []

    def add_real(self, sentences: Iterable[Sequence[str] | Sample]) -> None:
        """Tokens, or tokens with their gold tree. What the rules accept will be damaged."""
        engine = Engine(self.grammar)
        cases = map(_real_case, sentences)
        usable = (case for case in cases if 0 < len(case.words) <= LONGEST)
        while batch := list(islice(usable, _BATCH)):
            texts = [Sentence([word.text for word in case.words]) for case in batch]
            trees = engine.run(texts, "rules").trees
            for number, (case, text) in enumerate(zip(batch, texts, strict=True)):
                if tree := trees.listed[number]:
                    self.accepted.append(sample_of(text.tokens, tree))
                else:
                    self.rejected.append(case)

    def draw(self, count: int, of_total: int) -> list[Case]:
        """Cases for one round. A few real sentences are not used so often as to be memorised."""
        random, cases = self.random, []
        real_share = min(_REAL_SHARE, _MOST_REAL_USES * len(self.rejected) / of_total)
        clean_share = min(_REAL_CLEAN_SHARE, 4 * _MOST_REAL_USES * len(self.accepted) / of_total)
        for _ in range(count):
            pool = self.accepted if random.random() < clean_share else self.generated
            if random.random() < real_share:
                cases.append(random.choice(self.rejected))
            elif pool := pool or self.accepted:
                # Examples are shorter than real sentences, so the longer of two is taken.
                clean = max(random.choices(pool, k=2), key=lambda sample: len(sample.tokens))
                kinds = random.choices(self.kinds, k=random.choice(_ERROR_COUNTS))
                if words := self.damager.damage(clean, kinds, random):
                    cases.append(Case(words, clean))
        return cases

    def _random_word(self, random: Random) -> str:
        chance = random.random()
        if chance < 0.1 or not self.generated:
            return random.choice(_UNKNOWN_WORDS)
        if chance < 0.5:
            clean = random.choice(self.generated)
            return random.choice(self.sampler.lowered(clean.tokens, clean.tags))
        return self.sampler.all.draw(random) if chance < 0.9 else self.sampler.any_word(random)


def _real_case(sentence: Sequence[str] | Sample) -> Case:
    if not isinstance(sentence, Sample):
        return Case(undamaged(sentence), None)
    # Treebanks differ on where punctuation goes, so it counts for no more than a moved word.
    words = [
        Word(token, position, "moved" if tag in DEFAULT_PARAMETERS.deleted else None)
        for position, (token, tag) in enumerate(zip(sentence.tokens, sentence.tags, strict=True))
    ]
    return Case(words, sentence)
