"""Judging a grammar by its rules' examples and its corpus files."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import attrs

from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.testing.corpus import (
    Corpus,
    Entry,
    default_corpora,
    named_corpora,
    read_corpus,
    update_corpus,
)
from cdpc.tools.testing.layout import difference
from cdpc.tools.tracing.display import loop_line, state_line, unknown_lines
from cdpc.tools.tracing.tracer import stuck_step, trace
from cdpc.tools.wording import counted, listed
from cdpc.tools.workbench import Warn, Workbench
from cdpc.trees.tree import Tree

BATCH_SIZE = 1024


@attrs.frozen
class Failure:
    kind: Literal["rejected", "not-fired", "accepted", "wrong-tree"]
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
    """The trees that `update` replaced."""
    filled_in: int = 0

    def __str__(self) -> str:
        lines = [f"{finding}\n" for finding in (*self.rewritten, *self.failures)]
        if self.without_example:
            lines.append(f"{counted(len(self.without_example), 'rule')} with no example:")
            lines += listed(self.without_example)
        totals = [counted(self.examples, "example"), counted(self.entries, "corpus sentence")]
        totals += [f"{counted(self.filled_in, 'tree')} filled in"] * bool(self.filled_in)
        totals += [f"{counted(len(self.rewritten), 'tree')} rewritten"] * bool(self.rewritten)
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


def run_tests(
    bench: Workbench,
    corpora: Sequence[str | Path] = (),
    *,
    update: bool = False,
    warn: Warn = warnings.warn,
) -> Report:
    """Run the examples, and the named corpus files or else those beside the grammar.

    `update` writes the tree of each accepted, unstarred sentence into its file.
    """
    files = named_corpora(corpora) if corpora else default_corpora(bench.path)
    read = list(map(read_corpus, files))  # a malformed file stops the run before any is rewritten
    runner = _Runner(bench, warn)
    runner.run_examples()
    for corpus in read:
        runner.run_corpus(corpus, update)
    return runner.report


class _Runner:
    def __init__(self, bench: Workbench, warn: Warn) -> None:
        self.bench, self.warn = bench, warn
        self.report = Report(bench.program.name)

    def run_examples(self) -> None:
        rules, sentences = [], []
        for _, node in self.bench.analysis.sources.members("rule"):
            examples = [note.parts[0] for note in node.parts[4:] if note.kind == "example"]
            rules += [node.parts[0].text] * len(examples)
            sentences += [(_place_name(e.span.file, e.span.line), e.text) for e in examples]
            if not examples:
                self.report.without_example.append(node.parts[0].text)
        self.report.examples = len(rules)
        templates = self.bench.grammar.templates
        for rule, parse in zip(rules, self._parses(sentences), strict=True):
            if not parse.accepted:
                self.report.failures.append(self._rejected(parse, f"example of {rule} is rejected"))
            elif all(templates[number].rule.name != rule for number in parse.templates):
                details = (trace(self.bench, parse.sentence, why=rule).why or "", str(parse.tree))
                message = f"example does not fire {rule}"
                self.report.failures.append(
                    Failure("not-fired", parse.place, parse.text, message, details)
                )

    def run_corpus(self, corpus: Corpus, update: bool) -> None:
        sentences = [(_place_name(str(corpus.path), e.line), e.text) for e in corpus.entries]
        self.report.entries += len(sentences)
        changes = []
        for entry, parse in zip(corpus.entries, self._parses(sentences), strict=True):
            failure = self._judge(entry, parse)
            if update and parse.accepted and not entry.starred and (failure or not entry.tree):
                changes.append((entry, parse.tree))
                if failure:
                    self.report.rewritten.append(attrs.evolve(failure, message="tree rewritten"))
                else:
                    self.report.filled_in += 1
            elif failure:
                self.report.failures.append(failure)
        if changes:
            update_corpus(corpus, changes)

    def _judge(self, entry: Entry, parse: _Parse) -> Failure | None:
        if not parse.accepted:
            return None if entry.starred else self._rejected(parse, "rejected")
        if entry.starred:
            message = "starred, but accepted"
            return Failure("accepted", parse.place, parse.text, message, (str(parse.tree),))
        if entry.tree is None or entry.tree == parse.tree:
            return None
        lines = tuple(difference(entry.tree, parse.tree))
        message = "wrong tree (- expected, + found)"
        return Failure("wrong-tree", parse.place, parse.text, message, lines)

    def _rejected(self, parse: _Parse, message: str) -> Failure:
        details = tuple(self._explanation(parse)) if parse.sentence.tokens else ("it has no words",)
        return Failure("rejected", parse.place, parse.text, message, details)

    def _explanation(self, parse: _Parse) -> Iterator[str]:
        taken = [number for number in parse.templates if number != at.NONE]
        rules = [self.bench.grammar.templates[number].rule.name for number in taken]
        if taken == parse.templates:
            yield loop_line(rules)
            return
        last = stuck_step(self.bench, parse.sentence, taken)
        after = f" after {rules[-1]}" if rules else ""
        yield from unknown_lines(last)
        yield f"stuck{after} with packets: {', '.join(last.packets) or '-'}"
        yield state_line(last)
        if last.nearest:
            yield f"nearest {last.nearest.rule}: {last.nearest.message}"
        yield f"built so far: {parse.tree}"

    def _parses(self, texts: list[tuple[str, str]]) -> Iterator[_Parse]:
        for start in range(0, len(texts), BATCH_SIZE):
            batch = texts[start : start + BATCH_SIZE]
            sentences = [self._sentence(place, text) for place, text in batch]
            run = self.bench.engine.run(sentences, "rules", logged=True)
            for n, ((place, text), sentence) in enumerate(zip(batch, sentences, strict=True)):
                tree = run.trees.listed[n] or Tree("", [])  # a sentence may have no words
                steps = run.steps(n)[:, at.STEP].tolist()
                yield _Parse(place, text, sentence, run.accepts(n), tree, steps)

    def _sentence(self, place: str, text: str) -> Sentence:
        return self.bench.sentence(text, lambda cause: self.warn(f"{place}: {cause}"))


def _place_name(file: str, line: int) -> str:
    """`file:line`, from the working folder where the file lies under it."""
    path, here = Path(file), Path.cwd()
    return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{line}"
