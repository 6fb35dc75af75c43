"""The parser for a grammar with patterns or meanings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any

import attrs

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.inputs import Parsable, as_sentence
from cdpc.api.result import REPAIR, RULES, Problem, Result, Step
from cdpc.checker import mismatches
from cdpc.errors import CdpcError
from cdpc.language.diagnostics import suggest
from cdpc.meaning.lists import Entry, name_lists, plain_context
from cdpc.meaning.locating import Path
from cdpc.meaning.marking import rejoined
from cdpc.meaning.match import Match
from cdpc.meaning.prospects import Prospects
from cdpc.meaning.reader import Reader, Reading
from cdpc.meaning.repairs import Gap, Repair, Repairer
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.tree import Tree

Lists = Mapping[str, Sequence[Entry]]

_PARSED_TOGETHER = 128
"""Enough to spread the cost of starting the machine, and few enough if only one tree is read."""


class MeaningParser(DeterministicParser):
    """Searches for the patterns, and has a parser of the compiled rules build the trees."""

    def __init__(
        self,
        machine: DeterministicParser,
        lists: Lists | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> None:
        self.machine, self._lists, self._context = machine, lists or {}, context or {}
        self.grammar, self.decider = machine.grammar, machine.decider
        self.engine, self.diagnosis = machine.engine, machine.diagnosis
        self._is_proved = machine._is_proved

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.engine, self._lists, self._context)

    def with_lists(
        self, lists: Mapping[str, Iterable[Any]], context: Mapping[str, Any] | None = None
    ) -> MeaningParser:
        """Lists that are not given stay as they are here, and so does the context."""
        given, declared = name_lists(lists), self.reader.tables.names
        for name in given.keys() - declared.keys():
            known = f"its lists are: {', '.join(declared)}" if declared else "it declares none"
            remedy = suggest(name, declared, known)
            raise CdpcError(f"grammar {self.grammar.name} has no list {name!r}; {remedy}")
        context = self._context if context is None else plain_context(context)
        parser = MeaningParser(self.machine, {**self._lists, **given}, context)
        parser.reader = Reader(self.engine, parser._lists, context, self.reader.searcher)
        return parser

    @property
    def has_dependencies(self) -> bool:
        return self.machine.has_dependencies

    @property
    def has_fallback(self) -> bool:
        return self.machine.has_fallback

    @cached_property
    def repairer(self) -> Repairer:
        return Repairer(self.reader, self._prospects)

    @cached_property
    def _prospects(self) -> Prospects:
        return Prospects(self.reader.matcher)

    def complete(self, prefix: Parsable) -> list[str]:
        return self._prospects.next_words(self.reader.line(as_sentence(prefix, self.tags)).text)

    def parse(self, sentence: Parsable) -> Result:
        if isinstance(sentence, str) and not self.reader.needs_machine:
            analysis = _SearchedAnalysis(self, sentence, self.reader.match_text(sentence))
            return MeaningResult(analysis, _Batch(self, [analysis]), 0)
        return super().parse(sentence)

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        sentences = self.listed_words.join_all(sentences)
        starts = range(0, len(sentences), _PARSED_TOGETHER)
        groups = (sentences[start : start + _PARSED_TOGETHER] for start in starts)
        return chain.from_iterable(map(self._together, groups))

    def _together(self, sentences: Sequence[Sentence]) -> Iterator[Result]:
        analyses = list(map(self._analysis, sentences))
        return map(MeaningResult, analyses, repeat(_Batch(self, analyses)), count())

    def _analysis(self, sentence: Sentence) -> _Analysis:
        if self.reader.needs_machine:
            return _Analysis(self, sentence)
        match = self.reader.matcher.match(self.reader.line(sentence).text)
        return _SearchedAnalysis(self, sentence, match)


class _Analysis:
    """What the search and the repairs make of one sentence, each worked out when it is read."""

    def __init__(self, parser: MeaningParser, given: Sentence) -> None:
        self.parser, self.given = parser, given

    @cached_property
    def as_given(self) -> Reading | None:
        return self.parser.reader.read(self.given)

    @property
    def reading(self) -> Reading | None:
        """How the grammar accepts the sentence, if it does and no fault was found."""
        return None if self.as_given is None or self.repair else self.as_given

    @property
    def is_accepted(self) -> bool:
        return self.reading is not None

    @property
    def meaning(self) -> Any:
        return self.reading and self.reading.meaning

    @cached_property
    def repair(self) -> Repair | None:
        parser, reading = self.parser, self.as_given
        if parser.decider == "rules":
            return None
        if reading is None:
            return parser.repairer.skipping(self.given)
        if reading.match and reading.is_whole and parser.reader.may_be_disfluent(reading.match):
            return parser.repairer.swallowed(self.given, reading.match)
        return None

    @cached_property
    def gap(self) -> Gap | None:
        if self.reading or self.repair:
            return None
        return self.parser.repairer.gap(self.given, self.parser.decider != "rules")

    @cached_property
    def followed(self) -> Reading | None:
        """The reading of all the tokens. Without one, the decider alone builds the tree."""
        repaired = self.repair and self.repair.reading
        is_whole = repaired and repaired.origins[-1] == len(self.given.tokens) - 1
        return self.reading or (repaired if is_whole else None)

    @property
    def is_matched(self) -> bool:
        return bool(self.followed and self.followed.match)

    def for_machine(self) -> Sentence:
        if self.followed:
            return self.followed.marked if self.followed.match else self.given
        # With its phrases marked, the rules get as far as the real fault. A model reads no marks.
        marked = self.parser.reader.with_embedded(self.given)
        is_usable = len(marked.tokens) == len(self.given.tokens)
        return marked if is_usable and not self.parser.grammar.fallback else self.given

    @property
    def origins(self) -> list[int] | None:
        """Where tokens were given, and the machine parsed them in pieces: each piece's token."""
        followed, given = self.followed, self.given
        if followed and len(followed.pieces) > len(given.tokens) and not given.offsets:
            return followed.origins
        return None

    @cached_property
    def sentence(self) -> Sentence:
        if self.followed is None or self.origins:
            return self.given
        marked = self.followed.marked
        is_same = len(marked.tokens) == len(self.given.tokens)
        return self.given if is_same else attrs.evolve(marked, pins=None)


class _SearchedAnalysis(_Analysis):
    """With no written rules, a match gives the meaning before raw text is even cut into tokens."""

    def __init__(self, parser: MeaningParser, given: str | Sentence, match: Match | None) -> None:
        self.parser, self._input, self._match = parser, given, match
        self._is_doubted = match is not None and parser.reader.may_be_disfluent(match)
        self._meaning = match and match.meaning()

    @cached_property
    def given(self) -> Sentence:  # type: ignore[override]
        given = self._input
        return self.parser.listed_words.join(tokenize(given)) if isinstance(given, str) else given

    @cached_property
    def as_given(self) -> Reading | None:
        return self._match and self.parser.reader.read_matched(
            self.given, self._match, self._meaning
        )

    @property
    def is_accepted(self) -> bool:
        return super().is_accepted if self._is_doubted else self._match is not None

    @property
    def meaning(self) -> Any:
        return super().meaning if self._is_doubted else self._meaning


class _Batch:
    """The machine parses all the sentences when the first tree or figure is read."""

    def __init__(self, parser: MeaningParser, analyses: Sequence[_Analysis]) -> None:
        self.machine, self.analyses = parser.machine, analyses

    @cached_property
    def parsed(self) -> list[Result]:
        matched = [each.for_machine() for each in self.analyses if each.is_matched]
        others = [each.for_machine() for each in self.analyses if not each.is_matched]
        # A fallback has no say in a sentence that the patterns match.
        by_rules = iter(DeterministicParser._results(self.machine, matched) if matched else ())
        by_any = iter(self.machine.parse_batch(others) if others else ())
        return [next(by_rules if each.is_matched else by_any) for each in self.analyses]

    @cached_property
    def unmarked(self) -> list[Result]:
        return self.machine.parse_batch([each.sentence for each in self.analyses])


class MeaningResult(Result):
    """The search gives the meaning. The machine runs only when the tree or its figures are read."""

    def __init__(self, analysis: _Analysis, batch: _Batch, number: int) -> None:
        self._analysis, self._batch, self._number = analysis, batch, number

    @property
    def _parsed(self) -> Result:
        return self._batch.parsed[self._number]

    @property
    def _has_written_start(self) -> bool:
        return self._analysis.parser.reader.phrases.has_start_packets

    @property
    def reading(self) -> Reading | None:
        return self._analysis.reading

    @property
    def sentence(self) -> Sentence:  # type: ignore[override]
        return self._analysis.sentence

    @cached_property
    def tree(self) -> Tree | None:  # type: ignore[override]
        tree, analysis = self._parsed.tree, self._analysis
        if tree and analysis.origins:
            return Tree.from_printed(rejoined(str(tree), analysis.given.tokens))
        return tree

    @property
    def meaning(self) -> Any:
        return self._analysis.meaning

    @property
    def repaired_meaning(self) -> Any:
        analysis = self._analysis
        if analysis.is_accepted:
            return None
        if analysis.repair:
            return analysis.repair.reading.meaning
        return analysis.gap and analysis.gap.meaning

    @property
    def meaning_spans(self) -> list[tuple[Path, int, int]] | None:
        if (followed := self._analysis.followed) is None:
            return None
        tokens, spans = (
            self._analysis.origins or range(len(followed.pieces)),
            followed.meaning_spans(),
        )
        return [(path, tokens[start], tokens[end - 1] + 1) for path, start, end in spans]

    @property
    def grammatical(self) -> bool | None:
        if self._has_written_start and self._analysis.as_given is None:
            return self._parsed.grammatical
        return self._analysis.is_accepted

    @property
    def source(self) -> str | None:
        if self._analysis.followed:
            return RULES if self.reading else REPAIR
        return self._parsed.source

    @cached_property
    def problems(self) -> Sequence[Problem] | None:
        analysis = self._analysis
        if analysis.is_accepted or not analysis.given.tokens:
            return []
        if analysis.repair:
            followed = analysis.followed
            origins = followed.origins if followed and not analysis.origins else None
            return list(mismatches.skipped(analysis.repair, analysis.given, origins))
        if analysis.gap:
            return [mismatches.missing(analysis.gap)]
        if self._has_written_start:
            return self._parsed.problems
        return [mismatches.stopped(analysis.parser.repairer, analysis.given)]

    @property
    def dependencies(self) -> Dependencies | None:
        if not self._batch.machine.has_dependencies:
            return None
        return self._batch.unmarked[self._number].dependencies

    @property
    def strength(self) -> float | None:
        return self._parsed.strength

    @property
    def word_strengths(self) -> list[float] | None:
        strengths, origins = self._parsed.word_strengths, self._analysis.origins
        if strengths and origins:
            return list(dict(zip(origins, strengths, strict=True)).values())
        return strengths

    @property
    def steps(self) -> list[Step] | None:
        steps, origins = self._parsed.steps, self._analysis.origins
        if steps and origins:
            return [attrs.evolve(step, token=origins[step.token]) for step in steps]
        return steps

    def details(self) -> str | None:
        return self._parsed.details() if self._has_written_start else None
