"""The compiler's front end. It imports no back end, so that `cdpc check` starts quickly."""

from __future__ import annotations

from pathlib import Path

import attrs

from cdpc.compiler.checks import Checked, check_program
from cdpc.compiler.lowering import lower
from cdpc.compiler.symbols import Symbols
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, Span
from cdpc.language.sources import Read, Sources, read_sources
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import Program


@attrs.frozen
class Analysis:
    """A grammar without errors."""

    sources: Sources
    symbols: Symbols
    program: Program
    lexicon: Lexicon
    warnings: list[Diagnostic]
    checked: Checked
    table_values: set[str]
    """The feature values that word tables name."""


def analyse(path: Path, text: str | None = None, read: Read = read_text) -> Analysis:
    """Read and check a grammar, or raise GrammarError. `text` stands in for the file's content."""
    sources = read_sources(path, text, read)
    lowered = lower(sources, Span(str(path), 1, 1, 1))
    symbols, checked = lowered.symbols, check_program(lowered.program, lowered.lexicon)
    warnings = symbols.warnings + checked.warnings
    values = {value for table in lowered.tables for value in table.given_values()}
    return Analysis(sources, symbols, checked.program, lowered.lexicon, warnings, checked, values)
