"""Reading a sentence by a grammar's patterns and written rules together."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from cdpc.machine.engine import Engine, Run
from cdpc.meaning.languages import language
from cdpc.meaning.lists import Entry
from cdpc.meaning.locating import Path
from cdpc.meaning.marking import LONGEST_BUILT, Line, Piece, pins_of_phrase, spaces_between
from cdpc.meaning.match import Match
from cdpc.meaning.matcher import Given, Matcher, Searcher
from cdpc.meaning.normalising import fold, normalise
from cdpc.meaning.rule_meanings import RuleMeanings
from cdpc.meaning.tables import Tables
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import plain_marks

_TRIED_TOGETHER = 256


class Reading(NamedTuple):
    """A sentence that the grammar accepts."""

    marked: Sentence
    """As the machine parses it: cut where parts meet, with pins that mark the phrases."""
    meaning: Any
    match: Match | None
    is_whole: bool
    """Whether the match is of a start pattern, and not of phrases within written rules."""
    pieces: Sequence[Piece]
    """Where each token of `marked` came from."""

    @property
    def origins(self) -> list[int]:
        """For each token of `marked`, the token given that it is a part of."""
        return [piece.token for piece in self.pieces]

    def meaning_spans(self) -> Iterator[tuple[Path, int, int]]:
        """The tokens of `marked` that gave each value, if the start patterns matched."""
        lettered = [n for n, piece in enumerate(self.pieces) if piece.start is not None]
        starts = [piece.start for piece in self.pieces if piece.start is not None]
        for path, start, end in self.match.spans() if self.match and self.is_whole else ():
            if own := lettered[bisect_left(starts, start) : bisect_left(starts, end)]:
                yield path, own[0], own[-1] + 1


def spaces_before(sentence: Sentence) -> list[bool]:
    if not sentence.offsets:
        return spaces_between(sentence.tokens)
    return [False, *(left[1] < right[0] for left, right in pairwise(sentence.offsets))]


class Reader:
    """For a grammar whose `phrases` are not None."""

    def __init__(
        self,
        engine: Engine,
        lists: Mapping[str, Sequence[Entry]] | None = None,
        context: Mapping[str, Any] | None = None,
        searcher: Searcher | None = None,
    ) -> None:
        """`searcher` is that of another reader of the grammar, which spares making it again."""
        assert engine.grammar.phrases
        self.engine, self.phrases = engine, engine.grammar.phrases
        self.searcher = searcher or Searcher(Tables(self.phrases))
        self.tables = self.searcher.tables
        self.matcher = Matcher(self.searcher, lists or {}, context or {})
        self._language = language(self.phrases.language)
        self._built = [name for name, p in self.phrases.by_name.items() if p.kind == "built"]
        self.needs_machine = bool(self._built) or self.phrases.has_start_packets
        """Whether written rules have a say. If not, the search alone gives the meaning."""

    @cached_property
    def _rule_meanings(self) -> RuleMeanings:
        return RuleMeanings(self.engine.grammar)

    def line(self, sentence: Sentence, left_out: Container[int] = ()) -> Line:
        return Line(sentence.tokens, spaces_before(sentence), self.tables.is_unspaced, left_out)

    def match_text(self, text: str) -> Match | None:
        """The quick way, for raw text where no machine is needed."""
        return self.matcher.match(normalise(plain_marks(text), self.tables.is_unspaced))

    def may_be_disfluent(self, match: Match) -> bool:
        """Whether the match has free text, and the sentence a filler or a repetition."""
        if self.tables.text_edges.isdisjoint(map(itemgetter(0), match.steps)):
            return False
        return self._language.disfluency.search(fold(match.text)) is not None

    def marked(self, sentence: Sentence) -> Sentence:
        """The sentence as the machine is to parse it."""
        reading = self.read(sentence)
        return reading.marked if reading else self.with_embedded(sentence)

    def with_embedded(self, sentence: Sentence) -> Sentence:
        """With marks on the phrases that written rules test for."""
        if not self.phrases.embedded:
            return sentence
        line = self.line(sentence)
        built = list(self.built_spans(sentence, line))
        match = self.matcher.match(line.text, built, self.tables.embedding)
        if not (match and match.phrases()):
            return sentence
        return _marked(sentence, line.marked(match.stretches(), sentence.pins, is_whole=False))

    def match(self, sentence: Sentence) -> Match | None:
        """By a start pattern."""
        line = self.line(sentence)
        return self.matcher.match(line.text, list(self.built_spans(sentence, line)))

    def accepts(self, sentence: Sentence) -> bool:
        return (self.read if self.needs_machine else self.match)(sentence) is not None

    def read(self, sentence: Sentence, left_out: Container[int] = ()) -> Reading | None:
        """None if the grammar does not accept it. Patterns pass over the tokens `left_out`."""
        line = self.line(sentence, left_out)
        built = list(self.built_spans(sentence, line))
        if match := self.matcher.match(line.text, built):
            whole = _whole(sentence, line, match, match.meaning())
            if not built or self.engine.run([whole.marked], "rules").accepts(0):
                return whole
        if not self.phrases.has_start_packets:
            return None
        if left_out:
            kept = [token for n, token in enumerate(sentence.tokens) if n not in left_out]
            return self.read(Sentence(kept))
        match = self.matcher.match(line.text, built, self.tables.embedding)
        if match and match.phrases():
            pieces = line.marked(match.stretches(), sentence.pins, is_whole=False)
            if reading := self._by_rules(_marked(sentence, pieces), pieces, match):
                return reading
        pieces = [Piece(token, n, 0, None) for n, token in enumerate(sentence.tokens)]
        return self._by_rules(sentence, pieces, None)

    def read_matched(self, sentence: Sentence, match: Match, meaning: Any) -> Reading | None:
        """As `read`, where no machine is needed and the sentence's text has been searched."""
        line = self.line(sentence)
        return (
            _whole(sentence, line, match, meaning)
            if line.text == match.text
            else self.read(sentence)
        )

    def _by_rules(
        self, marked: Sentence, pieces: list[Piece], match: Match | None
    ) -> Reading | None:
        run = self.engine.run([marked], "rules")
        if not run.accepts(0):
            return None
        meaning, is_meant = self._meaning(marked, run, 0, match)
        return Reading(marked, meaning if is_meant else None, match, False, pieces)

    def _meaning(
        self, sentence: Sentence, run: Run, number: int, match: Match | None = None
    ) -> tuple[Any, bool]:
        tree, steps = run.trees.listed[number], run.steps(number)[:, at.STEP].tolist()
        assert tree is not None
        embedded, context = match.phrases() if match else [], self.matcher.context
        return self._rule_meanings.root(sentence.tokens, tree.nodes(), steps, embedded, context)

    def built_spans(self, sentence: Sentence, line: Line) -> Iterator[Given]:
        """The written rules try each short run of tokens by itself."""
        for name in self._built:
            longest = LONGEST_BUILT if self.phrases.by_name[name].data else 1
            spans = _short_spans(line, longest)
            while some := list(islice(spans, _TRIED_TOGETHER)):
                runs = [_as_phrase(sentence, name, *tokens) for tokens, _ in some]
                run = self.engine.run(runs, "rules")
                for number in filter(run.accepts, range(len(runs))):
                    meaning, _ = self._meaning(runs[number], run, number)
                    yield Given(*some[number][1], self.tables.symbols[name], 0, meaning)


def _short_spans(line: Line, longest: int) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """Each run of tokens that starts and ends with a word: by token, and in the line's text."""
    worded = [(n, stretch) for n, stretch in enumerate(line.token_stretches) if stretch]
    for index, (first, (start, _)) in enumerate(worded):
        for last, (_, end) in worded[index : index + longest]:
            if last < first + longest:
                yield (first, last + 1), (start, end)


def _as_phrase(sentence: Sentence, name: str, start: int, end: int) -> Sentence:
    return Sentence(sentence.tokens[start:end], pins_of_phrase(name, sentence.pins, start, end))


def _whole(sentence: Sentence, line: Line, match: Match, meaning: Any) -> Reading:
    pieces = line.marked(match.stretches(), sentence.pins, is_whole=True)
    return Reading(_marked(sentence, pieces), meaning, match, True, pieces)


def _marked(sentence: Sentence, pieces: Sequence[Piece]) -> Sentence:
    offsets = None
    if sentence.offsets is not None:
        starts = [sentence.offsets[piece.token][0] + piece.offset for piece in pieces]
        offsets = [(s, s + len(piece.text)) for s, piece in zip(starts, pieces, strict=True)]
    return Sentence([piece.text for piece in pieces], [piece.pin for piece in pieces], offsets)
