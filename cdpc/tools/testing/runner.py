"""Judging a grammar by its examples and its corpus files."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import attrs

from cdpc.files import read_text
from cdpc.language.sources import Read
from cdpc.meaning.constituents import outermost
from cdpc.meaning.reader import Reading
from cdpc.meaning.values import ABSENT
from cdpc.program import layout as at
from cdpc.program.phrases import OptionKey
from cdpc.text.sentence import Sentence
from cdpc.tools.patterns.examples import StandIns
from cdpc.tools.patterns.meanings import change_lines, differ, shown
from cdpc.tools.patterns.mismatch import find_mismatch
from cdpc.tools.testing.corpus import (
    Corpus,
    Entry,
    Update,
    default_corpora,
    named_corpora,
    read_corpus,
    update_corpus,
)
from cdpc.tools.testing.layout import difference
from cdpc.tools.tracing.display import loop_line, state_line, unknown_lines
from cdpc.tools.tracing.tracer import stuck_step, trace
from cdpc.tools.wording import counted, listed, place_name
from cdpc.tools.workbench import Warn, Workbench
from cdpc.trees.tree import Tree

BATCH_SIZE = 1024
_MOST_SHOWN = 8


@attrs.frozen
class Failure:
    kind: Literal["rejected", "not-fired", "accepted", "wrong-tree", "wrong-meaning"]
    place: str
    sentence: str
    message: str
    details: tuple[str, ...]

    def __str__(self) -> str:
        heading = f"{self.place}: {self.message}: {self.sentence}"
        return "\n".join([heading, *(f"    {line}" for line in self.details)])


@attrs.define
class Report:
    grammar: str
    examples: int = 0
    entries: int = 0
    failures: list[Failure] = attrs.Factory(list)
    without_example: list[str] = attrs.Factory(list)
    rewritten: list[Failure] = attrs.Factory(list)
    """The trees and meanings that `update` replaced."""
    filled_in: int = 0
    meanings_filled_in: int = 0

    def __str__(self) -> str:
        lines = [f"{finding}\n" for finding in (*self.rewritten, *self.failures)]
        if self.without_example:
            lines.append(f"{counted(len(self.without_example), 'rule')} with no example:")
            lines += listed(self.without_example)
        totals = [counted(self.examples, "example"), counted(self.entries, "corpus sentence")]
        for noun, filled in (("tree", self.filled_in), ("meaning", self.meanings_filled_in)):
            rewritten = sum(failure.kind == f"wrong-{noun}" for failure in self.rewritten)
            totals += [f"{counted(filled, noun)} filled in"] * bool(filled)
            totals += [f"{counted(rewritten, noun)} rewritten"] * bool(rewritten)
        verdict = f"{len(self.failures):,} failed" if self.failures else "all passed"
        return "\n".join([*lines, f"{self.grammar}: {', '.join(totals)}; {verdict}"])


@attrs.frozen
class _Parse:
    place: str
    text: str
    sentence: Sentence
    accepted: bool
    tree: Tree
    """The tree or, where there is none, what was built."""
    templates: list[int]
    """One for each step, and NONE for the step at which the rules stuck."""
    bench: Workbench
    """With the lists and the context of this sentence."""
    reading: Reading | None
    is_explained: bool

    @property
    def meaning(self) -> Any:
        return self.reading and self.reading.meaning

    @property
    def outcome(self) -> str:
        return str(self.tree) if self.meaning is None else f"=> {shown(self.meaning)}"

    def failure(self, kind: Any, message: str, *details: str) -> Failure:
        return Failure(kind, self.place, self.text, message, details)


def run_tests(
    bench: Workbench,
    corpora: Sequence[str | Path] = (),
    *,
    update: bool = False,
    warn: Warn = warnings.warn,
    read: Read = read_text,
    most_explained: float = math.inf,
) -> Report:
    """Run the examples, and the named corpus files or else those beside the grammar.

    `update` writes the meaning or tree of each accepted, unstarred sentence into its file.
    Failures after the first `most_explained` lack the details that are slow to find.
    """
    files = named_corpora(corpora) if corpora else default_corpora(bench.path)
    # A malformed file stops the run before any is rewritten.
    contents = [read_corpus(file, bench.phrases is not None, read) for file in files]
    runner = _Runner(bench, warn, most_explained)
    runner.run_examples()
    runner.run_pattern_examples()
    for corpus in contents:
        runner.run_corpus(corpus, update)
    return runner.report


class _Runner:
    def __init__(self, bench: Workbench, warn: Warn, most_explained: float) -> None:
        self.bench, self.warn, self.most_explained = bench, warn, most_explained
        self.report = Report(bench.program.name)

    def run_examples(self) -> None:
        rules, sentences = [], []
        for _, node in self.bench.analysis.sources.members("rule"):
            examples = [note.parts[0] for note in node.parts[4:] if note.kind == "example"]
            rules += [node.parts[0].text] * len(examples)
            sentences += [(place_name(e.span.file, e.span.line), e.text) for e in examples]
            if not examples:
                self.report.without_example.append(node.parts[0].text)
        self.report.examples += len(rules)
        templates, failures = self.bench.grammar.templates, self.report.failures
        for rule, parse in zip(rules, self._parses(self.bench, sentences), strict=True):
            if not parse.accepted:
                failures.append(_rejected(parse, f"example of {rule} is rejected"))
            elif all(templates[number].rule.name != rule for number in parse.templates):
                why = parse.is_explained and trace(self.bench, parse.sentence, why=rule).why
                message = f"example does not fire {rule}"
                failures.append(parse.failure("not-fired", message, why or "", str(parse.tree)))

    def run_pattern_examples(self) -> None:
        """An example is a whole sentence, whose match must use the alternative."""
        if self.bench.phrases is None:
            return
        stand_ins = StandIns(self.bench.phrases)
        for key, alternative in self.bench.alternatives.items():
            for example in alternative.examples:
                self.report.examples += 1
                bench = stand_ins.for_example(self.bench, alternative.option, example.text)
                place = place_name(example.span.file, example.span.line)
                (parse,) = self._parses(bench, [(place, stand_ins.as_matched(example.text))])
                if failure := _example_fault(parse, key):
                    details = tuple(map(stand_ins.as_shown, failure.details))
                    failure = attrs.evolve(failure, sentence=example.text, details=details)
                    self.report.failures.append(failure)

    def run_corpus(self, corpus: Corpus, update: bool) -> None:
        self.report.entries += len(corpus.entries)
        updates = []
        for entry, parse in zip(corpus.entries, self._corpus_parses(corpus), strict=True):
            failures = list(_faults(entry, parse))
            if update and parse.accepted and not entry.starred:
                updates += self._updates(entry, parse, failures)
            else:
                self.report.failures += failures
        if updates:
            update_corpus(corpus, updates)

    def _updates(self, entry: Entry, parse: _Parse, failures: list[Failure]) -> list[Update]:
        """A sentence that has a meaning gets no tree unless it had one."""
        wrong = {failure.kind.removeprefix("wrong-"): failure for failure in failures}
        for noun, failure in wrong.items():
            self.report.rewritten.append(attrs.evolve(failure, message=f"{noun} rewritten"))
        lacks_meaning = entry.meaning is ABSENT and parse.meaning is not None
        lacks_tree = entry.tree is None and parse.meaning is None
        self.report.meanings_filled_in += lacks_meaning
        self.report.filled_in += lacks_tree
        tree = parse.tree if lacks_tree or "tree" in wrong else None
        meaning = parse.meaning if lacks_meaning or "meaning" in wrong else ABSENT
        return [Update(entry, tree, meaning)] if wrong or lacks_meaning or lacks_tree else []

    def _corpus_parses(self, corpus: Corpus) -> Iterator[_Parse]:
        for bench, entries in corpus.groups(self.bench):
            sentences = [(place_name(corpus.path, e.line), e.text) for e in entries]
            yield from self._parses(bench, sentences)

    def _parses(self, bench: Workbench, texts: list[tuple[str, str]]) -> Iterator[_Parse]:
        for start in range(0, len(texts), BATCH_SIZE):
            batch = texts[start : start + BATCH_SIZE]
            sentences = [self._sentence(place, text) for place, text in batch]
            readings, marked = zip(*map(bench.read, sentences), strict=True)
            run = bench.engine.run(marked, "rules", logged=True)
            for n, ((place, text), sentence) in enumerate(zip(batch, sentences, strict=True)):
                tree = run.trees.listed[n] or Tree("", [])  # a sentence may have no words
                steps = run.steps(n)[:, at.STEP].tolist()
                found = run.accepts(n), tree, steps, bench, readings[n]
                is_explained = len(self.report.failures) < self.most_explained
                yield _Parse(place, text, sentence, *found, is_explained)

    def _sentence(self, place: str, text: str) -> Sentence:
        return self.bench.sentence(text, lambda cause: self.warn(f"{place}: {cause}"))


def _example_fault(parse: _Parse, key: OptionKey) -> Failure | None:
    alternatives, match = parse.bench.alternatives, parse.reading and parse.reading.match
    name = alternatives[key].name
    if not parse.accepted:
        return _rejected(parse, f"example of {name} is rejected")
    if match and key in match.options():
        return None
    winner = match and outermost(match).leading().key
    used = f"it matches {alternatives[winner] if winner else 'by the rules'}"
    return parse.failure("not-fired", f"example does not use {name}", used, parse.outcome)


def _faults(entry: Entry, parse: _Parse) -> Iterator[Failure]:
    if parse.accepted == entry.starred:
        is_lost = not parse.accepted
        accepted = parse.failure("accepted", "starred, but accepted", parse.outcome)
        yield _rejected(parse, "rejected") if is_lost else accepted
        return
    if entry.meaning is not ABSENT:
        noun, found = "meaning", parse.meaning
        if entry.starred:
            noun, found = "repaired meaning", parse.bench.parser.parse(entry.text).repaired_meaning
        if differ(entry.meaning, found):
            message = f"wrong {noun} (- expected, + found)"
            yield parse.failure("wrong-meaning", message, *change_lines(entry.meaning, found))
    if entry.tree is not None and entry.tree != parse.tree:
        message = "wrong tree (- expected, + found)"
        yield parse.failure("wrong-tree", message, *difference(entry.tree, parse.tree))


def _rejected(parse: _Parse, message: str) -> Failure:
    details = _explanation(parse) if parse.sentence.tokens else ["it has no words"]
    return parse.failure("rejected", message, *(details if parse.is_explained else ()))


def _explanation(parse: _Parse) -> Iterator[str]:
    bench = parse.bench
    if bench.phrases and bench.phrases.starts:
        yield from find_mismatch(bench, parse.sentence).lines(_MOST_SHOWN)
        if not bench.phrases.has_start_packets:
            return
    taken = [number for number in parse.templates if number != at.NONE]
    rules = [bench.grammar.templates[number].rule.shown_name for number in taken]
    if taken == parse.templates:
        yield loop_line(rules)
        return
    last = stuck_step(bench, bench.read(parse.sentence)[1], taken)
    after = f" after {rules[-1]}" if rules else ""
    yield from unknown_lines(last)
    yield f"stuck{after} with packets: {', '.join(last.packets) or '-'}"
    yield state_line(last)
    if last.nearest:
        yield f"nearest {last.nearest.rule}: {last.nearest.message}"
    yield f"built so far: {parse.tree}"
