"""All the checks, in one list."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from cdpc.compiler.analysis import Analysis, analyse
from cdpc.compiler.checks import unchecked
from cdpc.language.diagnostics import Diagnostic, GrammarError, distinct_in_order
from cdpc.program.program import Program
from cdpc.tools.checking.ownership import Ownership
from cdpc.tools.checking.shadowing import Shadowing, shadow_warning
from cdpc.tools.checking.unmeetable import Provided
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
    provided, shadowing = Provided(analysis), Shadowing(analysis.checked)
    shadowed = {
        rule.span: shadow_warning(rule, winners)
        for rule, winners in shadowing.shadowed_rules()
        if any(ownership.owns(involved.span) for involved in (rule, *winners))
    }
    required = ownership.names_in_bundled_files(analysis.symbols) | analysis.table_values
    found = [
        *(w for w in analysis.warnings if w.code != "overlap" or w.span not in shadowed),
        *_unguarded_rules(program),
        *provided.unmeetable_tests(),
        *unused_names(analysis, provided, required),
        *unchecked(provided.unchecked, "tests that nothing meets"),
        *unchecked(shadowing.unchecked, "shadowing"),
    ]
    return distinct_in_order([*(w for w in found if ownership.owns(w.span)), *shadowed.values()])


def _unguarded_rules(program: Program) -> Iterator[Diagnostic]:
    for rule in program.rules:
        if any(not pattern.tests and not pattern.agreements for pattern in rule.patterns):
            message = f"rule {rule.name} has a pattern with no test, so it fires on faults too"
            remedy = "test for what may come next, so that a fault is found where it is"
            yield Diagnostic("unguarded-default", rule.span, message, remedy, "warning")


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return attrs.asdict(diagnostic, filter=attrs.filters.exclude("line_text"))
