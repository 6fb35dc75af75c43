"""All the checks, in one list."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cdpc.compiler.driver import Analysis, analyse
from cdpc.language.diagnostics import Diagnostic, GrammarError
from cdpc.program.program import Program
from cdpc.tools.checking.ownership import Ownership
from cdpc.tools.checking.packets import unreachable_packets
from cdpc.tools.checking.possible import Possible
from cdpc.tools.checking.shadowing import shadow_warning, shadowed_rules
from cdpc.tools.checking.unmeetable import unmeetable_tests
from cdpc.tools.checking.unused import unused_names
from cdpc.tools.sources import find_source


def check_grammar(grammar: str | Path, text: str | None = None) -> list[Diagnostic]:
    """A grammar's errors or, if it has none, its warnings.

    `text` stands in for the file's content, for a grammar that is not saved.
    """
    path = find_source(grammar) if text is None else Path(grammar)
    try:
        return findings(analyse(path, text), path)
    except GrammarError as error:
        return list(error.diagnostics)


def findings(analysis: Analysis, path: Path) -> list[Diagnostic]:
    """The warnings that the writer of the grammar at `path` can act on, in source order."""
    program, ownership = analysis.program, Ownership(analysis.sources, path)
    possible = Possible(program, analysis.lexicon)
    warned = {warning.span for warning in analysis.warnings}
    found = [
        *analysis.warnings,
        *(warning for warning in unreachable_packets(program) if warning.span not in warned),
        *_unguarded_rules(program),
        *unmeetable_tests(analysis, possible),
        *unused_names(analysis, possible, ownership.imposed_names(analysis.symbols)),
    ]
    found = [warning for warning in found if ownership.owns(warning.span)]
    for rule, winners in shadowed_rules(program, possible):
        if any(ownership.owns(involved.span) for involved in (rule, *winners)):
            found = [w for w in found if (w.code, w.span) != ("overlap", rule.span)]
            found.append(shadow_warning(rule, winners))
    return sorted(found, key=lambda w: (w.span.file, w.span.line, w.span.column))


def _unguarded_rules(program: Program) -> Iterator[Diagnostic]:
    for rule in program.rules:
        if any(not pattern.tests and not pattern.agreements for pattern in rule.patterns):
            message = f"rule {rule.name} has a pattern with no test, so it fires on faults too"
            remedy = "test for what may come next, so that a fault is found where it is"
            yield Diagnostic("unguarded-default", rule.span, message, remedy, "warning")


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    span = diagnostic.span
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "span": {
            "file": span.file,
            "line": span.line,
            "column": span.column,
            "length": span.length,
        },
        "message": diagnostic.message,
        "remedy": diagnostic.remedy,
        "example": diagnostic.example,
    }
