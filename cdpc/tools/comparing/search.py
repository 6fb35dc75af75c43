"""Finding short sentences on which two grammars differ, with no corpus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from random import Random
from tempfile import TemporaryDirectory

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from cdpc.program.lexicon import Lexicon
from cdpc.program.phrases import Phrase
from cdpc.proof.generation import samples
from cdpc.proof.pattern_generation import pattern_sentences
from cdpc.proof.samples import Sample
from cdpc.proof.strategies import edited
from cdpc.proof.words import WordSampler, guessable, pattern_words
from cdpc.text.sentence import Sentence
from cdpc.tools.comparing.comparison import KINDS, Comparison, Difference
from cdpc.tools.workbench import Workbench

SENTENCES = 3000

_SENTENCES_PER_DRAW = 20
_FRAMES_PER_TAG = 40
_LONGEST_CUT = 6

Tokens = Sequence[str]


@contextmanager
def _temporary_hypothesis_home() -> Iterator[None]:
    """Hypothesis would leave its caches in the working folder."""
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


@_temporary_hypothesis_home()
def find_differences(
    comparison: Comparison, *, sentences: int = SENTENCES, seed: int = 0
) -> list[Difference]:
    """One short sentence for each cause that turns up among `sentences` from each grammar."""
    grammars = comparison.old.grammar, comparison.new.grammar
    samplers = [WordSampler(grammar) for grammar in grammars]
    accepted = [
        sample
        for grammar, sampler in zip(grammars, samplers, strict=True)
        for sample in islice(samples(grammar, seed, sampler), sentences)
    ]
    words = list(dict.fromkeys(word for sampler in samplers for word in sampler.representatives))
    by_patterns = [
        *_pattern_sentences(comparison.old, comparison.new, sentences, seed),
        *_pattern_sentences(comparison.new, comparison.old, sentences, seed),
    ]
    words += dict.fromkeys(word for grammar in grammars for word in pattern_words(grammar))
    candidates = chain(
        by_patterns,
        (tokens for sampler in samplers for tokens in sampler.examples),
        (sample.tokens for sample in accepted),
        _with_changed_words(samplers, accepted, Random(seed)),
        _near_sentences([*(s.tokens for s in accepted), *by_patterns], words, sentences, seed),
    )
    shortest: dict[object, Difference] = {}
    for found in comparison.differences(_distinct(candidates)):
        if len(found.tokens) < len(shortest.setdefault(found.cause, found).tokens):
            shortest[found.cause] = found
    shrunk = [shrink(comparison, found) for found in shortest.values()]
    return sorted(shrunk, key=lambda d: (list(KINDS).index(d.kind), len(d.tokens), d.tokens))


def shrink(comparison: Comparison, found: Difference) -> Difference:
    """Cut out runs of words for as long as the grammars differ for the same cause."""
    while True:
        tokens, cause = found.tokens, found.cause
        cuts = (
            tokens[:start] + tokens[start + length :]
            for length in range(_LONGEST_CUT, 0, -1)
            for start in range(len(tokens) - length + 1)
        )
        alike = (d for d in comparison.differences(_distinct(cuts)) if d.cause == cause)
        if (shorter := next(alike, None)) is None:
            return found
        found = shorter


def _distinct(strings: Iterable[Tokens]) -> Iterator[Sentence]:
    return map(Sentence, dict.fromkeys(map(tuple, strings)))


def _pattern_sentences(bench: Workbench, other: Workbench, count: int, seed: int) -> list[Tokens]:
    """Half are from the patterns that differ, or that use a list or number which does."""
    if not (bench.phrases and bench.grammar.has_patterns):
        return []
    own, others = bench.phrases.by_name, other.phrases.by_name if other.phrases else {}
    changed = {
        name for name, phrase in own.items() if _content(phrase) != _content(others.get(name))
    }
    ends = {name for name in changed if own[name].kind != "pattern"}
    changed.update(n for n, p in own.items() for s in p.states for e in s.edges if e.symbol in ends)
    favoured = [key for key in bench.alternatives if key[0] in changed]
    examples = (text for each in bench.alternatives.values() for text in each.option.examples)
    drawn = islice(pattern_sentences(bench.reader, seed, (), favoured), count)
    return [*(bench.sentence(text).tokens for text in examples), *drawn]


def _content(phrase: Phrase | None) -> object:
    return phrase and repr((phrase.states, [option[:2] for option in phrase.options], phrase.data))


def _near_sentences(
    accepted: list[Tokens], words: list[str], count: int, seed: int
) -> list[Tokens]:
    """Drawn by Hypothesis, to be parsed together, which is far quicker than one by one."""
    drawn: list[Tokens] = []
    if not words:
        return drawn
    tokens = st.sampled_from([(), *accepted]).map(list)
    added = st.lists(st.sampled_from(words), max_size=2)
    edits = st.lists(
        st.tuples(st.integers(0, 40), st.integers(0, 2), added), min_size=1, max_size=2
    )
    size = _SENTENCES_PER_DRAW

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=max(1, count // size),
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.lists(st.builds(edited, tokens, edits), min_size=size, max_size=size))
    def collect(batch: list[list[str]]) -> None:
        drawn.extend(batch)

    collect()
    return drawn


def _with_changed_words(
    samplers: list[WordSampler], accepted: list[Sample], random: Random
) -> Iterator[Tokens]:
    """Sampling would miss a rare word, so each changed word replaces words that have its tags."""
    frames = defaultdict[str, list[tuple[Tokens, int]]](list)
    for sample in accepted:
        for position, tag in enumerate(sample.tags):
            frames[tag].append((sample.tokens, position))
    for word in _changed_words(*(sampler.lexicon for sampler in samplers)):
        tags = {sampler.tag_of(r) for sampler in samplers for r in sampler.lexicon.readings(word)}
        for places in (frames[tag] for tag in sorted(tags)):
            for tokens, position in random.sample(places, min(len(places), _FRAMES_PER_TAG)):
                yield [*tokens[:position], word, *tokens[position + 1 :]]


def _changed_words(old: Lexicon, new: Lexicon) -> Iterable[str]:
    """One word for each way in which readings changed."""
    guessed = guessable([*old.data["guesses"], *new.data["guesses"]])
    changes: dict[object, str] = {}
    for word in dict.fromkeys(chain(old.entries, new.entries, guessed)):
        before, now = old.readings(word), new.readings(word)
        if before != now:
            changes.setdefault((tuple(before), tuple(now)), word)
    return changes.values()
