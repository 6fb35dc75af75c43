"""Findings for a person, as JSON and as a patch."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import Any

from cdpc.tools.linting.linter import Finding
from cdpc.tools.linting.passages import Document
from cdpc.trees.terminal import columns, printable

_BEFORE, _WIDTH = 60, 110


def as_json(document: Document, finding: Finding) -> dict[str, Any]:
    (problem, edit), line = finding, document.line_of(finding.edit.start)
    return {
        "file": document.name,
        "line": line + 1,
        "column": edit.start - document.line_span(line)[0] + 1,
        "start": edit.start,
        "end": edit.end,
        "kind": problem.kind,
        "message": problem.message,
        "replacement": edit.replacement,
    }


def as_text(document: Document, finding: Finding) -> str:
    heading = "{file}:{line}:{column}: {message} [{kind}]".format_map(as_json(document, finding))
    return f"{printable(heading)}\n{_excerpt(document, finding.edit.start, finding.edit.end)}"


def _excerpt(document: Document, start: int, end: int) -> str:
    """As much of the line as fits, over carets. Spaces that a fix would delete get none."""
    text, (line_start, line_end) = document.text, document.line_span(document.line_of(start))
    first = line_start if end - line_start <= _WIDTH else max(line_start, start - _BEFORE)
    last = min(line_end, first + _WIDTH)
    marked = text[start : min(end, last)]
    lead = "…" * (first > line_start) + text[first : start + len(marked) - len(marked.lstrip(" "))]
    line = "…" * (first > line_start) + text[first:last].rstrip() + "…" * (last < line_end - 2)
    line, lead, marked = (printable(s.replace("\t", " ")) for s in (line, lead, marked.strip()))
    return f"  {line}\n  {' ' * columns(lead)}{'^' * max(1, columns(marked))}"


def as_patch(document: Document, fixed: str) -> str:
    """A unified diff, with the file's own line ends."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (document.text, fixed))
    return "".join(_ended(difflib.unified_diff(old, new, document.name, document.name)))


def _ended(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
