"""Names that are declared to no effect."""

from __future__ import annotations

from collections.abc import Iterator, Set

from cdpc.compiler.analysis import Analysis
from cdpc.compiler.symbols import Symbol
from cdpc.language.diagnostics import Diagnostic
from cdpc.tools.checking.unmeetable import Provided


def unused_names(
    analysis: Analysis, provided: Provided, required: Set[str]
) -> Iterator[Diagnostic]:
    """`required` are the names that have to be declared, used or not."""
    yield from _features(analysis, provided.given, provided.testers.keys() | required)
    yield from _registers(analysis, provided.never_set)
    for symbol in analysis.symbols.of_kind("definition", "condition", "action"):
        if symbol not in analysis.symbols.used:
            message = f"{symbol.kind} {symbol.name} is never used"
            yield _warning(
                f"unused-{symbol.kind}", symbol, message, "use it in a rule, or remove it"
            )


def _warning(code: str, symbol: Symbol, message: str, remedy: str) -> Diagnostic:
    assert symbol.span is not None
    return Diagnostic(code, symbol.span, message, remedy, "warning")


def _features(analysis: Analysis, given: Set[str], needed: Set[str]) -> Iterator[Diagnostic]:
    rules = analysis.program.rules
    symbols = {symbol.name: symbol for symbol in analysis.symbols.of_kind("feature", "value")}
    agreed = {a.feature for rule in rules for p in rule.patterns for a in p.agreements}
    for feature in (f for f in analysis.program.features if f.name in symbols):
        if feature.name not in agreed and needed.isdisjoint(feature.values):
            message = f"feature {feature.name} is never tested or agreed on"
            remedy = "test it in a pattern, or remove it"
            yield _warning("unused-feature", symbols[feature.name], message, remedy)
            continue
        for value in (v for v in feature.values if v not in needed and v not in given):
            message = f"{value} is never tested, and no word or action gives it"
            yield _warning("unused-feature", symbols[value], message, "use it, or remove it")


def _registers(analysis: Analysis, never_set: Set[str]) -> Iterator[Diagnostic]:
    actions = [action for rule in analysis.program.rules for action in rule.actions]
    patterns = [pattern for rule in analysis.program.rules for pattern in rule.patterns]
    read = {place for action in actions for place in (action.place, action.source)}
    read |= {test.place for pattern in patterns for test in pattern.tests}
    read |= {place for p in patterns for a in p.agreements for place in (a.left, a.right)}
    for symbol in analysis.symbols.of_kind("register"):
        if symbol.name not in read:
            message = f"register {symbol.name} is never read"
            remedy = "test it, copy from it or bind a trace to it; or remove it"
            yield _warning("unused-register", symbol, message, remedy)
        elif symbol.name in never_set:
            message = f"register {symbol.name} is read, but never set"
            remedy = f"add `set {symbol.name} to PLACE` to a rule"
            yield _warning("unset-register", symbol, message, remedy)
