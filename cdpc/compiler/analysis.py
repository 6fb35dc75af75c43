"""The compiler's front end. It imports no back end, so that `cdpc check` starts quickly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from cdpc.compiler.active_packets import inactive_packets
from cdpc.compiler.alternatives import Alternative
from cdpc.compiler.lowering import Lowering
from cdpc.compiler.overlaps import Overlaps
from cdpc.compiler.phrases.lowering import Origin
from cdpc.compiler.possible import Possible
from cdpc.compiler.pruning import Pruner
from cdpc.compiler.symbols import Symbols
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, GrammarError, Span
from cdpc.language.memo import Memo
from cdpc.language.sources import Read, Sources, read_sources
from cdpc.program.lexicon import Lexicon
from cdpc.program.phrases import Phrases
from cdpc.program.program import Program, Rule


@attrs.frozen
class Analysis:
    """A grammar without errors."""

    sources: Sources
    symbols: Symbols
    program: Program
    """Without the alternatives that cannot match."""
    lexicon: Lexicon
    alternatives: list[list[Alternative]]
    """For each written rule, those that can match."""
    possible: Possible
    warnings: list[Diagnostic]
    phrases: Phrases | None
    origins: dict[str, Origin]
    """Where each phrase was written."""


def analyse(
    path: Path, text: str | None = None, read: Read = read_text, memo: Memo | None = None
) -> Analysis:
    """Read and check a grammar, or raise GrammarError. `text` stands in for the file's content."""
    sources = read_sources(path, text, read, memo)
    lowering = Lowering(sources)
    program, lexicon, phrases = lowering.lower(Span(str(path), 1, 1, 1))
    possible = Possible(program, lexicon)
    pruner, overlaps = Pruner(possible), Overlaps(possible)
    alternatives = [pruner.possible_alternatives(r) for r in program.rules if not r.origin]
    if pruner.errors:
        raise GrammarError(pruner.errors)
    warnings = [
        *lowering.symbols.warnings,
        *inactive_packets(program),
        *overlaps.warnings(alternatives),
        *unchecked(pruner.unchecked, "patterns that never match"),
        *unchecked(overlaps.unchecked, "overlaps"),
    ]
    compiled = (rule for rule in program.rules if rule.origin)
    program = attrs.evolve(program, rules=(*compiled, *map(_rule_of, alternatives)))
    symbols, origins = lowering.symbols, lowering.origins
    return Analysis(
        sources, symbols, program, lexicon, alternatives, possible, warnings, phrases, origins
    )


def _rule_of(kept: list[Alternative]) -> Rule:
    rule, patterns = kept[0].rule, tuple(alternative.pattern for alternative in kept)
    return rule if len(patterns) == len(rule.patterns) else attrs.evolve(rule, patterns=patterns)


def unchecked(rules: Iterable[Rule], sought: str) -> Iterator[Diagnostic]:
    """Says where a check gave up, once for each packet and file."""
    groups: dict[tuple[str, str], dict[str, Rule]] = defaultdict(dict)
    for rule in rules:
        groups[rule.packet, rule.span.file][rule.name] = rule
    for first, *others in map(dict.values, groups.values()):
        more = f" and {len(others):,} more of packet {first.packet}" if others else ""
        message = f"the check for {sought} gave up on rule {first.name}{more}"
        remedy = "simplify the tests, or split the packet"
        yield Diagnostic("unchecked", first.span, message, remedy, "warning")
