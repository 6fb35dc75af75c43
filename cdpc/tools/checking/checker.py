"""All the checks, in one list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import attrs

from cdpc.compiler.analysis import Analysis, analyse, unchecked
from cdpc.compiler.symbols import Symbols
from cdpc.graphs import reachable
from cdpc.language.diagnostics import Diagnostic, GrammarError, distinct_in_order
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, find_source
from cdpc.language.syntax import Leaf, Node, walk
from cdpc.program.program import Program
from cdpc.tools.checking.shadowing import Shadowing, shadow_warning
from cdpc.tools.checking.unmeetable import Provided
from cdpc.tools.checking.unused import unused_names


def check_grammar(
    grammar: str | Path,
    text: str | None = None,
    *,
    lists: Mapping[str, Iterable[Any]] | None = None,
    context: Mapping[str, Any] | None = None,
    notes: bool = False,
) -> list[Diagnostic]:
    """A grammar's errors or, if it has none, its warnings and perhaps its notes.

    `text` stands in for the file's content, for a grammar that is not saved.
    """
    path = find_source(grammar) if text is None else Path(grammar)
    try:
        found = findings(analyse(path, text), path, lists, context)
    except GrammarError as error:
        return list(error.diagnostics)
    return [finding for finding in found if notes or finding.severity != "note"]


def findings(
    analysis: Analysis,
    path: Path,
    lists: Mapping[str, Iterable[Any]] | None = None,
    context: Mapping[str, Any] | None = None,
) -> list[Diagnostic]:
    """The warnings and notes that the writer of the grammar at `path` can act on, in order."""
    owns = cache(partial(_is_owned, path.resolve()))
    provided, shadowing = Provided(analysis), Shadowing(analysis)
    shadowed = {
        rule.span: shadow_warning(rule, winners)
        for rule, winners in shadowing.shadowed_rules()
        if any(owns(involved.span.file) for involved in (rule, *winners))
    }
    bundled = (node for node in analysis.sources.declarations if not owns(node.source.file))
    required = _names_used(bundled, analysis.symbols) | analysis.symbols.in_tables
    found = [
        *(w for w in analysis.warnings if w.code != "overlap" or w.span not in shadowed),
        *_unguarded_rules(analysis.program),
        *provided.unmeetable_tests(),
        *unused_names(analysis, provided, required),
        *unchecked(provided.unchecked, "tests that nothing meets"),
        *unchecked(shadowing.unchecked, "shadowing"),
        *_pattern_findings(analysis, path, lists, context),
    ]
    return distinct_in_order([*(w for w in found if owns(w.span.file)), *shadowed.values()])


def _pattern_findings(
    analysis: Analysis,
    path: Path,
    lists: Mapping[str, Iterable[Any]] | None,
    context: Mapping[str, Any] | None,
) -> Iterator[Diagnostic]:
    """The machine and the search are loaded only for a grammar with patterns."""
    if not (analysis.origins or lists or context):
        return
    from cdpc.tools.checking.ambiguity import ambiguities
    from cdpc.tools.checking.unused_patterns import hidden_names, unused_patterns
    from cdpc.tools.workbench import Workbench

    bench = Workbench(path, analysis=analysis).with_lists(lists or {}, context)
    yield from unused_patterns(analysis, bench.reader.phrases)
    yield from hidden_names(analysis, bench.reader.phrases)
    yield from ambiguities(bench, bench.reader.phrases)


def _is_owned(grammar: Path, name: str) -> bool:
    """The writer can change every file but the bundled ones, unless that grammar is checked."""
    file = Path(name).resolve()
    is_part = file == grammar or file.is_relative_to(grammar.with_suffix(""))
    return is_part or not file.is_relative_to(BUNDLE / GRAMMARS_FOLDER)


def _names_used(nodes: Iterable[Node], symbols: Symbols) -> set[str]:
    """In the nodes, and in the definitions that they lead to."""
    definitions = {s.name: _names([s.node]) for s in symbols.of_kind("definition") if s.node}
    return set(reachable(_names(nodes), definitions))


def _names(nodes: Iterable[Node]) -> Iterator[str]:
    parts = (part for node in nodes for part in walk(node))
    return (part.text for part in parts if isinstance(part, Leaf) and not part.quoted)


def _unguarded_rules(program: Program) -> Iterator[Diagnostic]:
    for rule in program.rules:
        if any(not pattern.tests and not pattern.agreements for pattern in rule.patterns):
            message = f"rule {rule.name} has a pattern with no test, so it fires on faults too"
            remedy = "test for what may come next, so that a fault is found where it is"
            yield Diagnostic("unguarded-default", rule.span, message, remedy, "warning")


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return attrs.asdict(diagnostic, filter=attrs.filters.exclude("line_text"))
