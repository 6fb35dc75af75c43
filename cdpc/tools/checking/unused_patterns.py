"""Patterns that nothing uses, and names that an earlier one of their list hides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cdpc.compiler.analysis import Analysis
from cdpc.graphs import reachable
from cdpc.language.diagnostics import Diagnostic
from cdpc.meaning.normalising import fold
from cdpc.program.phrases import Phrases
from cdpc.tools.patterns.meanings import differ


def unused_patterns(analysis: Analysis, phrases: Phrases) -> Iterator[Diagnostic]:
    uses = {
        name: [edge.symbol for state in phrase.states for edge in state.edges]
        for name, phrase in phrases.by_name.items()
    }
    used = set(reachable([*phrases.starts, *phrases.embedded], uses))
    named = {symbol for symbols in uses.values() for symbol in symbols}
    for symbol in analysis.symbols.of_kind("pattern"):
        if symbol.span and symbol.name not in used:
            kind = phrases.by_name[symbol.name].kind
            how = "used only by unused patterns" if symbol.name in named else "never used"
            message, remedy = f"{kind} {symbol.name} is {how}", "use it in a pattern, or remove it"
            yield Diagnostic(f"unused-{kind}", symbol.span, message, remedy, "warning")


def hidden_names(analysis: Analysis, phrases: Phrases) -> Iterator[Diagnostic]:
    for node in analysis.sources.of_kind("name_list"):
        name, entries = node.parts
        first: dict[tuple[str, str], tuple[Any, Any]] = {}
        for entry, (forms, value, context) in zip(
            entries.parts, phrases.by_name[name.text].data, strict=True
        ):
            keys = [(" ".join(fold(form).split()), repr(sorted(context.items()))) for form in forms]
            hidden = [(key[0], *first[key]) for key in keys if key in first]
            clashing = [each for each in hidden if differ(each[2], value)]
            if clashing or len(hidden) == len(keys):
                form, line, _ = (clashing or hidden)[0]
                other = ", with another value" * bool(clashing)
                message = f'list {name.text} already has "{form}", on line {line}{other}'
                remedy = "keep one of them, since the first always wins"
                yield Diagnostic("hidden-name", entry.parts[0].span, message, remedy, "warning")
            first.update({key: (entry.span.line, value) for key in keys if key not in first})
