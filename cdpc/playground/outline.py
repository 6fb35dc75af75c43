"""What the page needs to know of a grammar's contents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from cdpc.compiler.analysis import Analysis
from cdpc.playground.answers import Json
from cdpc.program.phrases import Phrase
from cdpc.tools.wording import counted


def outline(analysis: Analysis, names: Mapping[str, str]) -> Json:
    """`names` has the page's name for each file."""
    rules, phrases = analysis.program.rules, analysis.phrases.by_name if analysis.phrases else {}
    written = [rule for rule in rules if not rule.origin]
    examples = {text: rule.name for rule in written for text in rule.examples}
    for name, phrase in phrases.items():
        examples |= {text: name for option in phrase.options for text in option.examples}
    patterns = [
        name for name, each in phrases.items() if each.kind == "pattern" and ":" not in name
    ]
    sizes = {"rule": len(written), "pattern": len(patterns)}
    return {
        "sizes": [counted(count, noun) for noun, count in sizes.items() if count],
        "rules": {rule.shown_name: [names[rule.span.file], rule.span.line] for rule in rules},
        "examples": list(examples.items()),
        "lists": {name: list(_entries(p)) for name, p in phrases.items() if p.kind == "list"},
        "has_patterns": bool(patterns),
        "has_fallback": bool(analysis.program.fallback),
    }


def _entries(names: Phrase) -> Iterator[Json]:
    """As `with_lists` takes them."""
    for forms, value, context in names.data:
        for form in forms:
            yield {"in": form, "out": value} | ({"context": context} if context else {})
