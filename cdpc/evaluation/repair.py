"""How well each decider recovers the tree of a sentence that has been damaged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random

import attrs

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.errors import CdpcError
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.evaluation.suites import read_suite
from cdpc.machine.net import Net
from cdpc.net.repair.damage import KINDS, Damager, Words
from cdpc.net.repair.sources import text_sentences
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.generation import generate
from cdpc.proof.samples import Sample, sample_of
from cdpc.proof.words import WordSampler
from cdpc.streams import Source, source_name
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import split_sentences
from cdpc.trees.normalise import category
from cdpc.trees.scoring import percent
from cdpc.trees.tree import SKIPPED_LABEL, Tree

_DECIDERS = ("net", "skip", "scored")
_TRIES_PER_CASE, _GENERATED = 30, 3000
_SEED_OFFSET = 1_000_003
"""So that the sentences are not those that a net with the same seed was trained on."""


@attrs.frozen
class Twin:
    """A damaged sentence that the rules reject, and the clean one."""

    clean: Sample
    words: Words

    @property
    def sentence(self) -> Sentence:
        return Sentence([word.text for word in self.words])


def clean_sentences(
    grammar: CompiledGrammar, paths: Sequence[Source], seed: int = 0
) -> list[Sequence[str]]:
    """From text files and the grammatical items of .tsv suites or, with no path, generated."""
    if not paths:
        return generate(grammar, _GENERATED, seed + _SEED_OFFSET)
    found: list[Sequence[str]] = []
    listed = grammar.listed_words
    for path in paths:
        if source_name(path).lower().endswith(".tsv"):
            items = (item for item in read_suite(path) if item.is_grammatical)
            found += (listed.join(s).tokens for i in items for s in split_sentences(i.text, listed))
        else:
            found += text_sentences([path], listed)
    return found


def damaged_twins(
    grammar: CompiledGrammar,
    sentences: Iterable[Sequence[str]],
    per_kind: int,
    errors: int = 1,
    seed: int = 0,
) -> dict[str, list[Twin]]:
    """Twins of the sentences that the rules accept, by the kind of their first error.

    An inserted word comes from the sentences, or from the lexicon by frequency.
    """
    rules, sampler = DeterministicParser(grammar, "rules"), WordSampler(grammar)
    clean = [sample_of(r.tokens, r.tree) for r in rules.pipe(sentences) if r.tree]
    if not clean:
        raise CdpcError(f"the rules of {grammar.name} accept none of the sentences")
    seen = [word for sample in clean for word in sampler.lowered(sample.tokens, sample.tags)]

    def inserted_word(random: Random) -> str:
        return random.choice(seen) if random.random() < 0.5 else sampler.all.draw(random)

    damager, twins = Damager(grammar, sampler, inserted_word), {}
    for kind in KINDS:
        random, found = Random(f"{seed} {kind}"), list[Twin]()
        for _ in range(_TRIES_PER_CASE):
            drawn = [
                Twin(sample, words)
                for sample in random.choices(clean, k=per_kind * (len(found) < per_kind))
                if (words := damager.damage(sample, _kinds(kind, errors, random), random))
            ]
            results = rules.parse_batch([twin.sentence for twin in drawn])
            found += (twin for twin, result in zip(drawn, results, strict=True) if not result.tree)
        twins[kind] = found[:per_kind]
    return twins


def _kinds(first: str, errors: int, random: Random) -> list[str]:
    return [first, *random.choices(KINDS, k=errors - 1)]


def bracket_counts(twin: Twin, result: Result) -> Counter[str]:
    """Labelled brackets over the untouched words; X and those with no such word do not count."""
    untouched = {word.origin for word in twin.words if word.is_untouched}
    gold = _brackets(twin.clean, [n in untouched for n in range(len(twin.clean.tokens))])
    parsed = sample_of(result.tokens, result.tree or Tree(SKIPPED_LABEL, []))
    test = _brackets(parsed, [word.is_untouched for word in twin.words])
    return Counter(matched=(gold & test).total(), brackets=gold.total() + test.total())


def _brackets(sample: Sample, counted: Sequence[bool]) -> Counter[tuple[str, int, int]]:
    ranks = list(accumulate(counted, initial=0))
    return Counter(
        (category(label), ranks[start], ranks[end])
        for label, start, end in sample.phrases
        if ranks[start] < ranks[end] and label != SKIPPED_LABEL
    )


def bracket_f1(parser: DeterministicParser, twins: Sequence[Twin]) -> float | None:
    results = parser.parse_batch([twin.sentence for twin in twins])
    counts = sum(map(bracket_counts, twins, results), Counter[str]())
    return percent(2 * counts["matched"], counts["brackets"])


def is_located(twin: Twin, result: Result) -> bool:
    """Whether the first problem is within one word of some damage."""
    token = (result.problems or ())[0].token
    return any(word.is_site for word in twin.words[max(token - 1, 0) : token + 2])


def evaluate_repair(grammar: CompiledGrammar, net: Net, twins: Mapping[str, list[Twin]]) -> Report:
    tally = Tally()
    for decider in _DECIDERS:
        parser = DeterministicParser(grammar, decider, net)
        for kind, found in twins.items():
            results = parser.parse_batch([twin.sentence for twin in found])
            counts = sum(map(bracket_counts, found, results), Counter[str]())
            tally.add(kind, **{decider: 2 * counts["matched"], f"{decider} of": counts["brackets"]})
            if decider == "net":
                _add_net_figures(tally, kind, parser, found, results)
    f1 = {decider: f"{decider} of" for decider in _DECIDERS}
    shares = dict.fromkeys(["located", "weaker"], "sentences")
    return tally.report("damage", {"sentences": None, **f1, **shares})


def _add_net_figures(
    tally: Tally, kind: str, net: Parser, twins: Sequence[Twin], results: Sequence[Result]
) -> None:
    originals = net.parse_batch([Sentence(twin.clean.tokens) for twin in twins])
    for twin, result, original in zip(twins, results, originals, strict=True):
        is_weaker = (result.strength or 0) < (original.strength or 0)
        tally.add(kind, sentences=1, located=is_located(twin, result), weaker=is_weaker)
        counts = bracket_counts(twin, result)
        if 2 * counts["matched"] < counts["brackets"]:
            tally.misses.append(Miss(kind, " ".join(twin.clean.tokens), str(result.tree)))
