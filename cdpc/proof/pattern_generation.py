"""Sentences that a grammar with patterns accepts, with given lists and a context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random

from cdpc.machine.engine import Engine
from cdpc.meaning.marking import pins_of_phrase
from cdpc.meaning.reader import Reader
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.phrases import OptionKey
from cdpc.proof.phrase_sampling import PhraseSampler
from cdpc.proof.words import WordSampler
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize

Tokens = tuple[str, ...]

_MOST_FRUITLESS = 3000
_BUILT_TRIES, _LONGEST_TRIED, _LONGEST_PARENT = 4000, 4, 12


def pattern_sentences(
    reader: Reader,
    seed: int,
    by_rules: Iterable[Sequence[str]] = (),
    favoured: Sequence[OptionKey] = (),
) -> Iterator[Tokens]:
    """Distinct ones, until no more are found. Each alternative has a turn before any has a second.

    `by_rules` are sentences of the written rules alone. The `favoured` get half of the turns.
    """
    random, seen, fruitless = Random(seed), set[Tokens](), 0
    words = WordSampler(reader.engine.grammar)
    sampler = PhraseSampler(reader.matcher, random, built_texts(reader, words, random))
    sources = [_by_patterns(sampler, sampler.targets, words)]
    if favoured := [key for key in favoured if key in sampler.targets]:
        sources.append(_by_patterns(sampler, favoured, words))
    if reader.phrases.has_start_packets:
        sources.append(_with_phrases(reader, sampler, words, iter(by_rules)))
    for tokens in chain.from_iterable(zip(*sources, strict=True)):
        if tokens and tokens not in seen and reader.accepts(Sentence(tokens)):
            fruitless = 0
            yield tokens
        elif (fruitless := fruitless + 1) > _MOST_FRUITLESS * len(sources):
            return
        seen.add(tokens)


def lacking(grammar: CompiledGrammar, reader: Reader | None) -> Iterator[str]:
    """What keeps some patterns from making sentences."""
    if not grammar.has_patterns:
        return
    matcher = (reader or Reader(Engine(grammar))).matcher
    if empty := [
        n for n, own in matcher.tables.names.items() if not matcher.given_lists.get(n, own)
    ]:
        yield f"no sentence can use the empty lists {', '.join(empty)}; fill them with --lists"
    wanted = {test.key for test in matcher.tables.tests if test.wanted}
    if absent := sorted(wanted.difference(matcher.context, *(n.context for n in matcher.names))):
        yield f"some patterns need {', '.join(absent)} in the context; give --context KEY VALUE"


def built_texts(reader: Reader, words: WordSampler, random: Random) -> dict[str, list[str]]:
    """For each phrase that the lexicon or written rules provide, some texts that they accept."""
    found = {}
    for name, phrase in reader.phrases.by_name.items():
        if phrase.kind == "built" and words.readings:
            lengths = random.choices(range(1, _LONGEST_TRIED + 1), k=_BUILT_TRIES)
            drawn = (
                [words.any_word(random) for _ in range(n if phrase.data else 1)] for n in lengths
            )
            singles = ([word] for word in words.representatives)
            parts = (s[n : n + k] for s in words.examples for n in range(len(s)) for k in (2, 3, 4))
            strings = list(dict.fromkeys(map(tuple, chain(singles, parts, drawn))))
            tried = [Sentence(s, pins_of_phrase(name, None, 0, len(s))) for s in strings]
            run = reader.engine.run(tried, "rules")
            found[name] = [" ".join(s) for n, s in enumerate(strings) if run.accepts(n)]
    return found


def _by_patterns(
    sampler: PhraseSampler, targets: Sequence[OptionKey], words: WordSampler
) -> Iterator[Tokens]:
    """Endless, with no tokens for a draft that needs another context."""
    listed, phrases = words.listed_words, sampler.phrases
    plain = [n for n in phrases.starts if n in sampler.lengths and not phrases.by_name[n].states]
    while True:
        for target in sampler.random.sample(targets, len(targets)):
            text, needed, _ = sampler.sentence(target)
            yield () if needed else tuple(listed.join(tokenize(text)).tokens)
        yield from (tuple(listed.join(tokenize(sampler.phrase(n))).tokens) for n in plain)
        yield ()


def _with_phrases(
    reader: Reader, sampler: PhraseSampler, words: WordSampler, by_rules: Iterator[Sequence[str]]
) -> Iterator[Tokens]:
    """Endless. Sentences of the written rules, and edits that put words and patterns into them."""
    random = sampler.random
    embedded = [name for name in reader.phrases.embedded if name in sampler.lengths]
    parents: list[Tokens] = [(), *map(tuple, words.examples)]
    yield from list(parents)
    while True:
        for tokens in islice(by_rules, 1):
            parents.append(tuple(tokens))
            yield parents[-1]
        edited = list(random.choice(parents))
        for _ in range(random.randint(1, 3)):
            added: Sequence[str] = [words.any_word(random)] if words.readings else []
            if embedded and (not added or random.random() < 0.5):
                added = tokenize(sampler.phrase(random.choice(embedded))).tokens
            start = random.randint(0, len(edited))
            edited[start : start + random.randrange(3)] = added
        if reader.accepts(Sentence(edited)) and len(edited) <= _LONGEST_PARENT:
            parents.append(tuple(edited))
        yield tuple(edited)
