"""Writing a weighted grammar as a `.pcfg` file."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

from cdpc.earley import induced, learned
from cdpc.earley.grammar import Grammar, Rule


def format_pcfg(grammar: Grammar, comments: Iterable[str] = ()) -> str:
    """Weights are written in full and without exponents, which NLTK cannot read."""
    header = induced.HEADER if grammar.is_induced else learned.HEADER
    lines = [header] if grammar.is_learned else []
    lines += [f"# {comment}" for comment in comments]
    lines += ["", f"%start {grammar.start}", *map(_format_rule, grammar.rules), ""]
    return "\n".join(lines)


def _format_rule(rule: Rule) -> str:
    return " ".join([rule.lhs, "->", *map(str, rule.rhs), f"[{Decimal(repr(rule.weight)):f}]"])
