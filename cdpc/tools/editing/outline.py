"""What a file declares, even while it has syntax errors."""

from __future__ import annotations

from functools import lru_cache

import attrs

from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.language.reader import read_syntax
from cdpc.language.recovery import without_statement_at
from cdpc.language.syntax import Node


@attrs.frozen
class Outline:
    declarations: tuple[Node, ...]
    """Without the statements that have errors."""
    errors: tuple[Diagnostic, ...] = ()


@lru_cache(maxsize=64)
def outline(text: str, file: str) -> Outline:
    try:
        return Outline(read_syntax(text, file).parts)
    except GrammarError as error:
        errors = error.diagnostics
    for diagnostic in errors:
        text = without_statement_at(text, diagnostic.span.line) or text
    for ending in ("", "\n}"):  # the last packet may not be closed yet
        try:
            return Outline(read_syntax(text + ending, file).parts, errors)
        except GrammarError:
            continue
    return Outline((), errors)
