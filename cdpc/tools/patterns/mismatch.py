"""How far the patterns get in a sentence that they do not match, and what could come next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import attrs

from cdpc.meaning.kernel import layout as at
from cdpc.meaning.prospects import Place
from cdpc.meaning.repairs import words_of
from cdpc.meaning.tables import ANY, WORD
from cdpc.text.sentence import Sentence
from cdpc.tools.wording import shortened
from cdpc.tools.workbench import Workbench

THE_END = "the end"


@attrs.frozen
class Expectation:
    """What one pattern could take where the match stops."""

    pattern: str | None
    """None before any pattern has begun."""
    expected: list[str]
    """Lists, numbers and texts, then words in quotes, then "the end"."""
    unmet: list[str]
    """The alternatives that could end here, but for the context."""


@attrs.frozen
class Mismatch:
    token: int
    """The first that no pattern gets past, or the number of tokens."""
    matched: str
    word: str | None
    is_unknown: bool
    expectations: list[Expectation]

    @property
    def heading(self) -> str:
        where = f'after "{self.matched}"' if self.matched else "at the start"
        if self.word is None:
            return f"stopped {where}, where the sentence ends"
        cause = "is in no pattern or list" if self.is_unknown else "cannot stand here"
        return f'stopped {where}: "{self.word}" {cause}'

    def lines(self, most: int | None = None) -> Iterator[str]:
        """`most` limits the patterns that are shown, and the words for each."""
        yield self.heading
        for pattern, expected, unmet in map(attrs.astuple, self.expectations[:most]):
            if expected:
                yield f"  {pattern or 'a sentence'} could go on with: {shortened(expected, most)}"
            yield from (f"  {line}" for line in unmet[:most])
        if most and len(self.expectations) > most:
            yield f"  and {len(self.expectations) - most} more patterns"


def find_mismatch(bench: Workbench, sentence: Sentence, within: str | None = None) -> Mismatch:
    """`within` keeps to the ways that are inside the pattern of that name."""
    repairer, words = bench.parser.repairer, words_of(sentence)
    line, walker = bench.reader.line(sentence), _Walker(bench)
    furthest, places = repairer.prospects.furthest(line.text, lambda p: walker.is_in(p, within))
    stretches = line.token_stretches
    token = next((n for n, s in enumerate(stretches) if s and s[1] > furthest), len(stretches))
    read = [word for word in words if word.end <= token]
    matched = " ".join(word.text for word in read)
    if len(read) == len(words):
        return Mismatch(token, matched, None, False, walker.expectations(places, may_end=True))
    word, found = words[len(read)], walker.expectations(places, may_end=False)
    if any(s and s[0] < furthest for s in stretches[word.start : word.end]):
        # The search got into a word that merely starts like a known one.
        shorter = find_mismatch(bench, _before(sentence, word.start), within)
        found = [attrs.evolve(each, unmet=[]) for each in shorter.expectations if each.expected]
        if shorter.word is not None:
            return shorter
    is_known = repairer.is_known(word.key) or word.key in bench.grammar.lexicon.entries
    return Mismatch(word.start, matched, word.text, not is_known, found)


def _before(sentence: Sentence, end: int) -> Sentence:
    return Sentence(sentence.tokens[:end], None, sentence.offsets and sentence.offsets[:end])


class _Walker:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.prospects = bench, bench.parser.repairer.prospects
        self.tables = self.prospects.tables

    def is_in(self, place: Place, pattern: str | None) -> bool:
        return not pattern or any(self.tables.moves[edge].symbol == pattern for edge in place.calls)

    def expectations(self, places: Sequence[Place], may_end: bool) -> list[Expectation]:
        expected, unmet = (defaultdict[str | None, set[str]](set) for _ in range(2))
        for place in places:
            pattern = self._pattern(place)
            expected[pattern].update(self._following(place))
            unmet[pattern].update(self._unmet(place) if may_end else ())
        found = (
            Expectation(pattern, in_order(names), sorted(unmet[pattern]))
            for pattern, names in expected.items()
        )
        return [each for each in found if each.expected or each.unmet]

    def _pattern(self, place: Place) -> str | None:
        """The outermost open pattern that does more than choose among others."""
        moves = (self.tables.moves[edge] for edge in place.calls)
        names = [move.symbol for move in moves if move.kind == "pattern"]
        name = next((n for n in names if n not in self.bench.choosers), names[0] if names else None)
        return name and self.bench.alternatives[name, 0].pattern

    def _following(self, place: Place) -> Iterator[str]:
        if not place.calls and place.state != self.tables.sentence:
            yield THE_END
        for (kind, symbol, _, phrase), after, _ in self.prospects.following(place):
            if kind == WORD:
                yield f'"{self.tables.phrases.words[symbol]}"'
            elif kind == "list" and not self.prospects.has_names(symbol):
                yield f"{symbol} (an empty list)"
            elif kind == "number":
                yield f"{symbol} ({phrase.data['start']} to {phrase.data['stop']})"
            elif kind != ANY:
                yield phrase.label
            elif after.state == place.state:
                yield f"more of {self.tables.moves[place.calls[-1]].symbol}"
            else:
                yield self.tables.moves[after.calls[-1]].symbol

    def _unmet(self, place: Place) -> Iterator[str]:
        move = self.tables.moves[place.calls[-1]] if place.calls else None
        if move and move.kind == "pattern" and not self.prospects.may_return(place):
            first = self.tables.automaton.edges.item(place.calls[-1], at.CALLEE)
            for option, _ in move.phrase.states[place.state - first].endings:
                alternative = self.bench.alternatives[move.symbol, option]
                yield f"{alternative} fits the words, but not `{alternative.condition}`"


def in_order(expected: Iterable[str]) -> list[str]:
    return sorted(expected, key=lambda name: (name == THE_END, name.startswith('"'), name))
