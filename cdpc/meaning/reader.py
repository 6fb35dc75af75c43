"""Reading a sentence by a grammar's patterns and written rules together."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from cdpc.machine.engine import Engine, Run
from cdpc.meaning.lists import Entry
from cdpc.meaning.marking import Line
from cdpc.meaning.match import Match
from cdpc.meaning.matcher import Given, Matcher, Searcher
from cdpc.meaning.normalising import normalise
from cdpc.meaning.rule_meanings import RuleMeanings
from cdpc.meaning.tables import Tables
from cdpc.program import layout as at
from cdpc.program.phrases import inner_mark, opening_mark
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import plain_marks
from cdpc.text.tokens import split_chunk

LONGEST_BUILT = 20
"""The most tokens of a phrase that written rules build for a pattern."""


class Reading(NamedTuple):
    """A sentence that the grammar accepts."""

    marked: Sentence
    """As the machine parses it: cut where parts meet, with pins that mark the phrases."""
    meaning: Any
    match: Match | None
    origins: Sequence[int]
    """For each token of `marked`, the token given that it is a part of."""


def spaces_before(sentence: Sentence) -> list[bool]:
    """Given tokens are joined again where the tokeniser would have cut a word."""
    tokens, offsets = sentence.tokens, sentence.offsets
    if offsets is not None:
        gaps = [left[1] < right[0] for left, right in pairwise(offsets)]
    else:
        gaps = [not _were_one_word(left, right) for left, right in pairwise(tokens)]
    return [False, *gaps][: len(tokens)]


def _were_one_word(left: str, right: str) -> bool:
    return (
        any(map(str.isalpha, right))
        and left.isalpha()
        and split_chunk(left + right) == [left, right]
    )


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

    def marked(self, sentence: Sentence) -> Sentence:
        """The sentence as the machine is to parse it."""
        reading = self.read(sentence)
        return reading.marked if reading else sentence

    def read(self, sentence: Sentence, left_out: Container[int] = ()) -> Reading | None:
        """None if the grammar does not accept it. Patterns pass over the tokens `left_out`."""
        line = self.line(sentence, left_out)
        built = list(self._built_spans(sentence, line))
        if match := self.matcher.match(line.text, built):
            marked, origins = _marked(sentence, line, match, is_whole=True)
            if not built or self.engine.run([marked], "rules").accepts(0):
                return Reading(marked, match.meaning(), match, origins)
        if not self.phrases.has_start_packets:
            return None
        if left_out:
            return self.read(
                Sentence([t for n, t in enumerate(sentence.tokens) if n not in left_out])
            )
        match = self.matcher.match(line.text, built, self.tables.embedding)
        if match and match.phrases():
            reading = self._by_rules(*_marked(sentence, line, match, is_whole=False), match)
            if reading:
                return reading
        return self._by_rules(sentence, range(len(sentence.tokens)), None)

    def _by_rules(
        self, marked: Sentence, origins: Sequence[int], match: Match | None
    ) -> Reading | None:
        run = self.engine.run([marked], "rules")
        if not run.accepts(0):
            return None
        meaning, is_meant = self._meaning(marked, run, 0, match)
        return Reading(marked, meaning if is_meant else None, match, origins)

    def _meaning(
        self, sentence: Sentence, run: Run, number: int, match: Match | None = None
    ) -> tuple[Any, bool]:
        tree, steps = run.trees.listed[number], run.steps(number)[:, at.STEP].tolist()
        assert tree is not None
        embedded, context = match.phrases() if match else [], self.matcher.context
        return self._rule_meanings.root(sentence.tokens, tree.nodes(), steps, embedded, context)

    def _built_spans(self, sentence: Sentence, line: Line) -> Iterator[Given]:
        """The written rules try each short run of tokens by itself."""
        for name in self._built:
            longest = LONGEST_BUILT if self.phrases.by_name[name].data else 1
            worded = [(n, stretch) for n, stretch in enumerate(line.token_stretches) if stretch]
            for index, (first, (start, _)) in enumerate(worded):
                ends = [
                    pair for pair in worded[index : index + longest] if pair[0] < first + longest
                ]
                runs = [_as_phrase(sentence, name, first, last + 1) for last, _ in ends]
                run = self.engine.run(runs, "rules")
                for number in filter(run.accepts, range(len(runs))):
                    meaning, _ = self._meaning(runs[number], run, number)
                    yield Given(start, ends[number][1][1], self.tables.symbols[name], 0, meaning)


def _as_phrase(sentence: Sentence, name: str, start: int, end: int) -> Sentence:
    tags = sentence.pins[start:end] if sentence.pins else [None] * (end - start)
    marks = [opening_mark(name), *[inner_mark(name)] * (end - start - 1)]
    pins = [f"{tag or ''} {mark}" for tag, mark in zip(tags, marks, strict=True)]
    return Sentence(sentence.tokens[start:end], pins)


def _marked(
    sentence: Sentence, line: Line, match: Match, is_whole: bool
) -> tuple[Sentence, list[int]]:
    pieces = line.marked(match.stretches(), sentence.pins, is_whole)
    offsets = None
    if sentence.offsets is not None:
        starts = [sentence.offsets[piece.token][0] + piece.offset for piece in pieces]
        offsets = [(s, s + len(piece.text)) for s, piece in zip(starts, pieces, strict=True)]
    tokens, origins, _, pins = map(list, zip(*pieces, strict=True))
    return Sentence(tokens, pins, offsets), origins
