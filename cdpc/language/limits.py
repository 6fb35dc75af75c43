"""Refusing an oversized grammar from its text, which is far quicker than reading it."""

from __future__ import annotations

import re
from collections import Counter

from cdpc.language.diagnostics import GrammarError, Span, fault
from cdpc.language.syntax import Source

MOST_TEMPLATES = 200_000
MOST_PACKETS = 50_000

_GAP = r"(?:\s|#.*\n)"
# Comments, strings and extensions are matched only to be passed over.
_HEADING = re.compile(
    rf'#.*|"(?:\\.|[^"\\\n])*"?|\bextend{_GAP}+packet\b'
    rf"|\b(rule|packet){_GAP}+(\w[\w$-]*)(?={_GAP}*\{{|{_GAP}+priority\b)"
)


def count_headings(source: Source, counts: Counter[str]) -> None:
    """Add a file's rules and packets to the counts. Each rule is at least one template."""
    for match in _HEADING.finditer(source.text):
        counts[match[1]] += 1
        if match[1] == "rule" and counts["rule"] > MOST_TEMPLATES:
            raise too_many_templates(source.span(*match.span(2)))
        if match[1] == "packet" and counts["packet"] > MOST_PACKETS:
            message = f"a grammar may have {MOST_PACKETS:,} packets"
            remedy = "merge packets that are always active together"
            raise fault("limit", source.span(*match.span(2)), message, remedy)


def too_many_templates(span: Span) -> GrammarError:
    message = f"the grammar expands to more than {MOST_TEMPLATES:,} templates"
    return fault("limit", span, message, "use fewer rules or alternatives")
