"""Sentences that several alternatives match, by the subset construction over words.

It is complete for parts that are whole words, until its work runs out; short sentences come first.
A number stands for a few of its values, and a free text for one word.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from cdpc.compiler.phrases.automata import TooLarge
from cdpc.program.phrases import ContextTest
from cdpc.proof.phrase_sampling import FREE_TEXTS, PhraseSampler

MOST_MOVES = 300_000

Tests = list[ContextTest]
Stack = tuple[tuple[str, int], ...]
Place = tuple[Stack, tuple[str, ...]]
"""The open patterns with their states, and the words that are left of a name."""


class _Moves(NamedTuple):
    following: list[tuple[str, Place]]
    endings: list[Tests]
    """One for each way in which the sentence may end."""


class CommonSentences:
    def __init__(self, sampler: PhraseSampler) -> None:
        self.sampler, self.phrases, self.work = sampler, sampler.phrases, 0
        self._moves, self._forms = cache(self._find_moves), cache(self._find_forms)
        ranges = sampler.matcher.tables.ranges.values()
        written = [*self.phrases.words.values(), *(name.key for name in sampler.matcher.names)]
        self._numbers = {int(w) for text in written for w in text.split() if _is_whole_number(w)}
        self._numbers.update(end for r in ranges for end in (r.start, int(r.stop)))

    def __iter__(self) -> Iterator[tuple[str, list[Tests]]]:
        """Each comes with the tests of each way to match it."""
        first = frozenset[Place]((((name, 0),), ()) for name in self.phrases.starts)
        pending: list[tuple[frozenset[Place], str]] = [(first, "")]
        seen = {first}
        with suppress(TooLarge):
            for places, text in pending:
                targets, endings = defaultdict(set), []
                for moves in map(self._moves, sorted(places)):
                    self._count(len(moves.following))
                    endings += moves.endings
                    for word, place in moves.following:
                        targets[word].add(place)
                if len(endings) > 1:
                    yield text.strip(), endings
                for word, target in zip(targets, map(frozenset, targets.values()), strict=True):
                    if target not in seen:
                        seen.add(target)
                        pending.append((target, f"{text} {word}"))

    def _count(self, moves: int) -> None:
        self.work += moves + 1
        if self.work > MOST_MOVES:
            raise TooLarge

    def _find_moves(self, place: Place) -> _Moves:
        stack, rest = place
        if rest:
            return _Moves([(rest[0], (stack, rest[1:]))], [])
        outer, (name, number), following = stack[:-1], stack[-1], []
        phrase = self.phrases.by_name[name]
        if phrase.kind != "pattern":  # a start that is a list, number or text
            return _Moves([], [])
        for symbol, target, _, _ in phrase.states[number].edges:
            after = (*outer, (name, target))
            if symbol in self.phrases.by_name and self.phrases.by_name[symbol].states:
                following += self._moves(((*after, (symbol, 0)), ())).following
            else:
                following += [(first, (after, tuple(more))) for first, *more in self._forms(symbol)]
        options = dict.fromkeys(option for option, _ in phrase.states[number].endings)
        beyond = self._moves((outer, ())) if options and outer else _Moves([], [[]])
        endings = [phrase.options[n].tests + tests for n in options for tests in beyond.endings]
        self._count(len(following) + len(beyond.following) + len(endings))
        return _Moves(following + beyond.following, endings)

    def _find_forms(self, symbol: str) -> list[list[str]]:
        sampler = self.sampler
        texts: Sequence[str]
        if symbol in self.phrases.words:
            texts = [self.phrases.words[symbol]]
        elif symbol in sampler.names:
            texts = [name.form for name in sampler.names[symbol]]
        elif numbers := sampler.matcher.tables.ranges.get(symbol):
            texts = [numbers.spell(value) for value in sorted(self._numbers) if value in numbers]
        else:
            texts = sampler.built.get(symbol, FREE_TEXTS[:1])
        return [sampler.matcher.tables.key(text).split() for text in texts]


def _is_whole_number(word: str) -> bool:
    return word.isdecimal() and len(word) < 20
