"""The parser for a grammar with patterns or meanings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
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
            return _SearchedResult(self, sentence, self.reader.match_text(sentence))
        return super().parse(sentence)

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        reader, sentences = self.reader, self.listed_words.join_all(sentences)
        if reader.needs_machine:
            return map(MeaningResult, repeat(self), sentences)
        matches = (reader.matcher.match(reader.line(sentence).text) for sentence in sentences)
        return map(_SearchedResult, repeat(self), sentences, matches)


class MeaningResult(Result):
    """The search gives the meaning. The machine runs only when the tree or its figures are read."""

    def __init__(self, parser: MeaningParser, given: Sentence) -> None:
        self._parser, self._given = parser, given

    @cached_property
    def _as_given(self) -> Reading | None:
        return self._parser.reader.read(self._given)

    @cached_property
    def reading(self) -> Reading | None:
        """How the grammar accepts the sentence, if it does and no fault was found."""
        return None if self._as_given is None or self._repair else self._as_given

    @cached_property
    def _repair(self) -> Repair | None:
        parser, reading = self._parser, self._as_given
        if parser.decider == "rules":
            return None
        if reading is None:
            return parser.repairer.skipping(self._given)
        if reading.match and reading.is_whole and parser.reader.may_be_disfluent(reading.match):
            return parser.repairer.swallowed(self._given, reading.match)
        return None

    @cached_property
    def _gap(self) -> Gap | None:
        if self.reading or self._repair:
            return None
        return self._parser.repairer.gap(self._given, self._parser.decider != "rules")

    @cached_property
    def _followed(self) -> Reading | None:
        """The reading of all the tokens. Without one, the decider alone builds the tree."""
        repaired = self._repair and self._repair.reading
        is_whole = repaired and repaired.origins[-1] == len(self._given.tokens) - 1
        return self.reading or (repaired if is_whole else None)

    @cached_property
    def _parsed(self) -> Result:
        machine = self._parser.machine
        if self._followed and self._followed.match:
            return next(iter(DeterministicParser._results(machine, [self._followed.marked])))
        # With its phrases marked, the rules get as far as the real fault. A model reads no marks.
        marked = self._given if self._followed else self._parser.reader.with_embedded(self._given)
        is_usable = len(marked.tokens) == len(self._given.tokens) and not machine.grammar.fallback
        return machine.parse_batch([marked if is_usable else self._given])[0]

    @cached_property
    def _origins(self) -> list[int] | None:
        """Where tokens were given, and the machine parsed them in pieces: each piece's token."""
        is_cut = self._followed and len(self._followed.pieces) > len(self._given.tokens)
        return (
            self._followed.origins
            if self._followed and is_cut and not self._given.offsets
            else None
        )

    @cached_property
    def sentence(self) -> Sentence:  # type: ignore[override]
        if self._followed is None or self._origins:
            return self._given
        marked = self._followed.marked
        is_same = len(marked.tokens) == len(self._given.tokens)
        return self._given if is_same else attrs.evolve(marked, pins=None)

    @cached_property
    def tree(self) -> Tree | None:  # type: ignore[override]
        if self._origins and self._parsed.tree:
            return Tree.from_printed(rejoined(str(self._parsed.tree), self._given.tokens))
        return self._parsed.tree

    @property
    def meaning(self) -> Any:
        return self.reading and self.reading.meaning

    @property
    def repaired_meaning(self) -> Any:
        if self._repair:
            return self._repair.reading.meaning
        return self._gap and self._gap.meaning

    @property
    def meaning_spans(self) -> list[tuple[Path, int, int]] | None:
        if self._followed is None:
            return None
        tokens, spans = (
            self._origins or range(len(self._followed.pieces)),
            self._followed.meaning_spans(),
        )
        return [(path, tokens[start], tokens[end - 1] + 1) for path, start, end in spans]

    @property
    def grammatical(self) -> bool | None:
        if self._as_given is None and self._parser.reader.phrases.has_start_packets:
            return self._parsed.grammatical
        return self.reading is not None

    @property
    def source(self) -> str | None:
        if self._followed:
            return RULES if self.reading else REPAIR
        return self._parsed.source

    @cached_property
    def problems(self) -> Sequence[Problem] | None:
        if self.reading or not self._given.tokens:
            return []
        if self._repair:
            origins = self._followed.origins if self._followed and not self._origins else None
            return list(mismatches.skipped(self._repair, self._given, origins))
        if self._gap:
            return [mismatches.missing(self._gap)]
        if self._parser.reader.phrases.has_start_packets:
            return self._parsed.problems
        return [mismatches.stopped(self._parser.repairer, self._given)]

    @property
    def dependencies(self) -> Dependencies | None:
        if not self._parser.has_dependencies:
            return None
        return self._parser.machine.parse_batch([self.sentence])[0].dependencies

    @property
    def strength(self) -> float | None:
        return self._parsed.strength

    @property
    def word_strengths(self) -> list[float] | None:
        strengths = self._parsed.word_strengths
        if strengths and self._origins:
            return list(dict(zip(self._origins, strengths, strict=True)).values())
        return strengths

    @property
    def steps(self) -> list[Step] | None:
        steps, origins = self._parsed.steps, self._origins
        if steps and origins:
            return [attrs.evolve(step, token=origins[step.token]) for step in steps]
        return steps

    def details(self) -> str | None:
        return self._parsed.details() if self._parser.reader.phrases.has_start_packets else None


class _SearchedResult(MeaningResult):
    """With no written rules, a match gives the meaning before raw text is even cut into tokens."""

    def __init__(self, parser: MeaningParser, given: str | Sentence, match: Match | None) -> None:
        self._parser, self._input, self._match = parser, given, match
        self._is_doubted = match is not None and parser.reader.may_be_disfluent(match)
        self._meaning = match and match.meaning()

    @cached_property
    def _given(self) -> Sentence:  # type: ignore[override]
        given = self._input
        return self._parser.listed_words.join(tokenize(given)) if isinstance(given, str) else given

    @cached_property
    def _as_given(self) -> Reading | None:
        return self._parser.reader.read(self._given) if self._match else None

    @property
    def meaning(self) -> Any:
        return super().meaning if self._is_doubted else self._meaning

    @property
    def grammatical(self) -> bool | None:
        return super().grammatical if self._is_doubted else self._match is not None
