"""Sentences that two alternatives give different meanings, and alternatives that never win."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import chain, combinations, islice
from random import Random
from typing import Any

from cdpc.language.diagnostics import Diagnostic
from cdpc.meaning.constituents import Constituent, constituents, outermost
from cdpc.meaning.lists import Entry
from cdpc.meaning.match import Match
from cdpc.meaning.matcher import Matcher, Searcher
from cdpc.meaning.normalising import normalise
from cdpc.meaning.rivals import Rivals
from cdpc.meaning.tables import Tables
from cdpc.program.phrases import OptionKey, Phrases
from cdpc.proof.pattern_generation import built_texts
from cdpc.proof.phrase_sampling import PhraseSampler, meeting
from cdpc.proof.words import WordSampler
from cdpc.text.spelling import plain_marks
from cdpc.tools.checking.common_sentences import CommonSentences
from cdpc.tools.patterns.clashes import SKIPS_MORE, Clash, clash
from cdpc.tools.patterns.examples import StandIns
from cdpc.tools.patterns.meanings import differ, shown
from cdpc.tools.workbench import Workbench

SENTENCES = 1500
"""How many are drawn, and how many more are taken from the subset construction."""
MOST_WORK = 400_000
"""Finding the rivals of a match takes about the square of its steps."""
_FEWEST_DRAWS, _MOST_DRAWS, _DRAWS_FOR_A_LOSER, _MOST_CONTEXTS = 2, 100, 400, 6

Context = dict[str, Any]
Pair = tuple[OptionKey, OptionKey]


def ambiguities(bench: Workbench, phrases: Phrases) -> Iterator[Diagnostic]:
    """Phrases that written rules test for compete with each other, as start patterns do."""
    for starts in filter(None, (phrases.starts, phrases.embedded)):
        yield from _Search(bench, phrases._replace(starts=starts)).findings()


class _Search:
    def __init__(self, bench: Workbench, phrases: Phrases) -> None:
        self.bench, self.phrases, self.random = bench, phrases, Random(0)
        self.searcher, own = Searcher(Tables(phrases)), bench.reader.matcher
        self.lists, self.context = dict(own.given_lists), own.context
        self.stand_ins = StandIns(phrases)
        for name, word in self.stand_ins.words.items():
            self.lists[name] = [*self.lists.get(name, ()), Entry(word, word)]
        self._matchers: dict[str, tuple[Matcher, Rivals]] = {}
        self.built = built_texts(bench.reader, WordSampler(bench.grammar), self.random)
        self.sampler = PhraseSampler(self._matcher({})[0], self.random, self.built)
        self.tried: set[tuple[str, str]] = set()
        self.winners: set[OptionKey] = set()
        self.work = 0
        self.clashes: dict[Pair, tuple[Clash, Match, Match, Context]] = {}
        """With the shortest sentence that was found."""

    def findings(self) -> Iterator[Diagnostic]:
        for alternative in self.bench.alternatives.values():
            for text in map(self.stand_ins.as_matched, alternative.option.examples):
                self._try(text, self.stand_ins.context(alternative.option))
        for text, ways in islice(CommonSentences(self.sampler), SENTENCES):
            for one, other in islice(combinations(ways, 2), _MOST_CONTEXTS):
                if (context := meeting(one + other, Random(0))) is not None:
                    self._try(text, context)
        targets, self.work = self.sampler.targets, 0
        draws = min(max(SENTENCES // max(len(targets), 1), _FEWEST_DRAWS), _MOST_DRAWS)
        drafts = ([self.sampler.sentence(target) for _ in range(draws)] for target in targets)
        by_length = (sorted(own, key=lambda draft: len(draft.text)) for own in drafts)
        for text, context, _ in chain.from_iterable(zip(*by_length, strict=True)):
            self._try(text, context)
        losers = {key: found for key in targets if (found := self._losing(key))}
        for within, diagnostic in losers.values():
            if losers.keys().isdisjoint(within[:-1]):
                yield diagnostic
        yield from self._clash_findings(losers)

    def _matcher(self, needed: Context) -> tuple[Matcher, Rivals]:
        if (key := shown(needed)) not in self._matchers:
            matcher = Matcher(self.searcher, self.lists, needed | self.context)
            self._matchers[key] = matcher, Rivals(matcher)
        return self._matchers[key]

    def _match(self, text: str, context: Context) -> Match | None:
        matcher = self._matcher(context)[0]
        if not self.built:
            return matcher.match(normalise(plain_marks(text), matcher.tables.is_unspaced))
        line = self.bench.reader.line(sentence := self.bench.sentence(text))
        return matcher.match(line.text, list(self.bench.reader.built_spans(sentence, line)))

    def _try(self, text: str, context: Context) -> None:
        if self.work > MOST_WORK or (key := (text, shown(context))) in self.tried:
            return
        self.tried.add(key)
        if (match := self._match(text, context)) is None:
            return
        self.winners.update(match.options())
        self.work += len(match.steps) ** 2
        for pair, found, rival in self._clashes(match, context):
            known = self.clashes.get(pair)
            rank = found.is_expected, len(match.text)
            if not known or rank < (known[0].is_expected, len(known[1].text)):
                self.clashes[pair] = found, match, rival, context

    def _clashes(self, match: Match, context: Context) -> Iterator[tuple[Pair, Clash, Match]]:
        meaning = match.meaning()
        for rival in self._matcher(context)[1].of(match):
            if differ(meaning, rival.meaning()):
                found = clash(self.phrases, match, rival)
                if found.reason != SKIPS_MORE and found.winner.key and found.loser.key:
                    yield (found.winner.key, found.loser.key), found, rival

    def _is_intended(self, pair: Pair, context: Context) -> bool:
        """Whether the winner has an example that the loser matches too."""
        texts = map(self.stand_ins.as_matched, self.bench.alternatives[pair[0]].option.examples)
        matches = filter(None, (self._match(text, context) for text in texts))
        return any(found == pair for m in matches for found, _, _ in self._clashes(m, context))

    def _losing(self, key: OptionKey) -> tuple[list[OptionKey], Diagnostic] | None:
        """The warning, if it wins none of many sentences; and the alternatives around it."""
        drafts = {}
        for _ in range(_DRAWS_FOR_A_LOSER):
            if key in self.winners:
                return None
            draft = self.sampler.sentence(key)
            if draft.text not in drafts:
                drafts[draft.text] = draft, (match := self._match(*draft[:2]))
                self.winners.update(match.options() if match else ())
        if key in self.winners:
            return None
        draft, match = min(drafts.values(), key=lambda pair: (not pair[1], len(pair[0].text)))
        own, example = self.bench.alternatives[key], self._example(draft.text, draft.context)
        cause, remedy = "no sentence passes its tests", "change its `where`, or remove it"
        if match:
            cause = f"{self._name(_in_place_of(match, draft.within))} takes its sentences"
            remedy = "put it first, give it other words, or remove it"
        message = f"{own.name} never wins: {cause}"
        return draft.within, Diagnostic("never-wins", own.span, message, remedy, "warning", example)

    def _clash_findings(self, losers: Container[OptionKey]) -> Iterator[Diagnostic]:
        """Of the expected kind, each loser gets one. Those that never win have had theirs."""
        noted = set[OptionKey]()
        for pair, (found, _, _, context) in sorted(self.clashes.items()):
            is_told = pair[1] in losers or (found.is_expected and pair[1] in noted)
            if is_told or self._is_intended(pair, context):
                continue
            noted.update([pair[1]] * found.is_expected)
            found, match, rival = self._shortened(pair)
            winner, loser = (self.bench.alternatives[key] for key in pair)
            message = f"{winner} and {loser.name} give one sentence different meanings"
            if winner is loser:
                message = f"{loser.name} can divide one sentence in two ways"
            lines = [
                self._example(match.text, context),
                f"{winner.name} wins, as {found.reason}: {shown(match.meaning())}",
                f"{'the other way' if winner is loser else loser.name}: {shown(rival.meaning())}",
            ]
            remedy = f"if that is right, give {winner.name} this `example`; else change one of them"
            example = self.stand_ins.as_shown("\n    ".join(lines))
            severity: Any = "note" if found.is_expected else "warning"
            yield Diagnostic("ambiguous", loser.span, message, remedy, severity, example)

    def _shortened(self, pair: Pair) -> tuple[Clash, Match, Match]:
        """Without the words that the clash does not need."""
        found, match, rival, context = self.clashes[pair]
        words = match.text.split()
        for number in reversed(range(len(words))):
            shorter = self._match(" ".join(words[:number] + words[number + 1 :]), context)
            for own, other, other_rival in self._clashes(shorter, context) if shorter else ():
                if shorter and own == pair and other.reason == found.reason:
                    found, match, rival = other, shorter, other_rival
                    del words[number]
                    break
        return found, match, rival

    def _name(self, part: Constituent) -> str:
        return str(self.bench.alternatives[part.key]) if part.key else part.move.symbol

    def _example(self, text: str, context: Context) -> str:
        where = f"  (in the context {shown(context)})" if context else ""
        return self.stand_ins.as_shown(text) + where


def _in_place_of(match: Match, within: list[OptionKey]) -> Constituent:
    """The outermost pattern at which a match leaves the alternatives that were meant."""
    parts = [part for outer in constituents(match) for part in outer.walk() if part.key]
    kept = outermost(match).leading()
    for key in within:
        same = [part for part in parts if part.move.symbol == key[0]]
        if not any(part.key == key for part in same):
            return same[0].leading() if same else kept
        kept = next(part for part in same if part.key == key)
    return kept
