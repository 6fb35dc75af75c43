"""What the compiler has to say about a grammar."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from typing import Literal

import attrs

from cdpc.errors import CdpcError

MOST_SHOWN = 20
_EXCERPT_WIDTH = 120
_LONGEST_SUGGESTED = 100


@attrs.frozen
class Span:
    """A stretch of one source line. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    length: int
    line_text: str = attrs.field(default="", eq=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def text(self) -> str:
        return self.line_text[self.column - 1 :][: self.length]

    def excerpt(self) -> str:
        """The line with carets under the span."""
        start = max(0, self.column - _EXCERPT_WIDTH // 2) if self.column > _EXCERPT_WIDTH else 0
        text = self.line_text[start : start + _EXCERPT_WIDTH]
        text = "".join(character if character.isprintable() else " " for character in text)
        carets = " " * (self.column - 1 - start) + "^" * min(max(self.length, 1), _EXCERPT_WIDTH)
        return f"  {text.rstrip()}\n  {carets}"


@attrs.frozen
class Diagnostic:
    code: str
    span: Span
    message: str
    remedy: str
    severity: Literal["error", "warning", "note"] = "error"
    example: str | None = None

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.severity}: {self.message} [{self.code}]", self.span.excerpt()]
        if self.example:
            lines.append(f"  example: {self.example}")
        return "\n".join([*lines, f"  remedy: {self.remedy}"])


class GrammarError(CdpcError):
    """A grammar that does not compile, with all the faults that were found."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        shown = [str(diagnostic) for diagnostic in self.diagnostics[:MOST_SHOWN]]
        if len(self.diagnostics) > MOST_SHOWN:
            shown.append(f"... and {len(self.diagnostics) - MOST_SHOWN} more")
        return "\n\n".join(shown)


def fault(code: str, span: Span, message: str, remedy: str) -> GrammarError:
    """An error with one diagnostic, for a pass to raise and its driver to collect."""
    return GrammarError([Diagnostic(code, span, message, remedy)])


def distinct_in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A name that is not declared is one fault, however often it is used."""
    distinct: dict[object, Diagnostic] = {}
    for found in sorted(diagnostics, key=lambda d: (d.span.file, d.span.line, d.span.column)):
        key = found.span.text if found.code == "undeclared" else found
        distinct.setdefault(key, found)
    return list(distinct.values())


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy that starts with "did you mean" where a known name is near."""
    near = near_names(name, known)
    return f"did you mean {near[0]}? If not, {otherwise}" if near else otherwise


def near_names(name: str, known: Iterable[str]) -> list[str]:
    """Nearest first: about as long, and with three letters in four the same, or all but one."""
    if len(name) > _LONGEST_SUGGESTED:  # comparing takes quadratic time
        return []
    similar = sorted(other for other in known if abs(len(other) - len(name)) <= 1 + len(name) // 4)
    initial = name[0].lower() if len(name) == 2 else ""  # one letter in two says little otherwise
    by_lower_case = {other.lower(): other for other in similar if other.lower().startswith(initial)}
    cutoff = {2: 0.5, 3: 0.66}.get(len(name), 0.75)
    near = difflib.get_close_matches(name.lower(), by_lower_case, cutoff=cutoff)
    return [by_lower_case[other] for other in near]
