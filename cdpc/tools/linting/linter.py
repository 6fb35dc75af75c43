"""Finding the faults of one document."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from cdpc.api.parser import Parser
from cdpc.checker.problem import Problem
from cdpc.tools.linting.edits import Edit, Offsets, applied, edit_for, harmless
from cdpc.tools.linting.passages import Document, Passage
from cdpc.tools.linting.plain import read_plain
from cdpc.tools.linting.sentences import is_plain, problems_of, sentences_of
from cdpc.tools.linting.switches import Switches

if TYPE_CHECKING:
    from cdpc.tools.linting.markdown import Markdown

_SENTENCES_A_BATCH = 512


class Finding(NamedTuple):
    problem: Problem
    edit: Edit


def lint(
    document: Document, input_format: str, parser: Parser, ignore: Collection[str] = ()
) -> list[Finding]:
    """In the order of the file. Their edits can all be made together."""
    markdown = None
    if input_format == "markdown":
        from cdpc.tools.linting.markdown import Markdown

        markdown = Markdown(document)
    prose = markdown.read() if markdown else read_plain(document, input_format == "lines")
    switches, findings = Switches(document, prose.comments), []
    passages = [each for each in prose.passages if parser.has_fallback or not each.is_heading]
    for passage, group in groupby(_findings(document, passages, parser), lambda found: found[0]):
        wanted = [
            Finding(problem, edit)
            for _, problem, edit in group
            if problem.kind not in ignore
            and not switches.is_off(problem.kind, edit.start, edit.end)
        ]
        findings += _with_safe_edits(wanted, passage, document, markdown)
    return findings


def _findings(
    document: Document, passages: list[Passage], parser: Parser
) -> Iterator[tuple[Passage, Problem, Edit]]:
    pairs = (
        (p, sentence) for p in passages for sentence in sentences_of(p.text, parser.listed_words)
    )
    while batch := list(islice(pairs, _SENTENCES_A_BATCH)):
        found = problems_of([sentence for _, sentence in batch], parser)
        for (passage, _), (offsets, problems) in zip(batch, found, strict=True):
            for problem in problems:
                if parser.has_fallback and _opens_cell(problem, offsets, passage):
                    continue
                edit = edit_for(problem, offsets, passage, document.text)
                yield passage, problem, edit


def _opens_cell(problem: Problem, offsets: Offsets, passage: Passage) -> bool:
    """A table cell often goes on from the heading of its row or column."""
    return passage.is_cell and problem.token == offsets[0][0] == 0 and not is_plain(problem)


def _with_safe_edits(
    findings: list[Finding], passage: Passage, document: Document, markdown: Markdown | None
) -> list[Finding]:
    """A finding loses its replacement if that overlaps an earlier one, or would change markup."""
    edits = list[Edit]()
    for _, edit in findings:
        if edit.replacement is not None and (not edits or edits[-1].end <= edit.start):
            edits.append(edit)
    if markdown and edits:
        start, _ = document.line_span(document.line_of(passage.pieces[0].start))
        _, end = document.line_span(document.line_of(passage.pieces[-1].end))
        markup = markdown.markup(document.text[start:end])
        edits = harmless(
            edits, lambda some: markdown.markup(applied(document.text, some, start, end)) == markup
        )
    safe = set(map(id, edits))
    return [
        Finding(problem, edit if id(edit) in safe else edit._replace(replacement=None))
        for problem, edit in findings
    ]
