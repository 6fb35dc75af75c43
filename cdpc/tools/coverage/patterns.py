"""Counting what the patterns do."""

from __future__ import annotations

from collections import Counter

from cdpc.meaning.match import Match
from cdpc.program.phrases import OptionKey
from cdpc.text.sentence import Sentence
from cdpc.tools.coverage.report import Cause, Use
from cdpc.tools.patterns.mismatch import Mismatch, find_mismatch, in_order
from cdpc.tools.wording import shortened
from cdpc.tools.workbench import Workbench

_MOST_PATTERNS, _MOST_EXPECTED = 2, 5


class PatternTotals:
    def __init__(self, bench: Workbench) -> None:
        self.bench, self.counts = bench, Counter[OptionKey]()
        self.causes: dict[str, Cause] = {}

    def add_match(self, match: Match) -> None:
        self.counts.update(match.options())

    def add_failure(self, sentence: Sentence) -> None:
        mismatch = find_mismatch(self.bench, sentence)
        cause = _cause(mismatch)
        self.causes.setdefault(cause.message, cause).add(sentence.tokens, mismatch.token)

    def uses(self) -> list[Use]:
        """Without the patterns that only choose among others, whose counts would be repeated."""
        alternatives = (
            p for p in self.bench.alternatives.items() if p[0][0] not in self.bench.choosers
        )
        found = [Use(own.name, own.place, self.counts[key]) for key, own in alternatives]
        return sorted(found, key=lambda use: -use.count)


def _cause(mismatch: Mismatch) -> Cause:
    expectations = mismatch.expectations
    patterns = sorted({each.pattern for each in expectations if each.pattern})
    only = patterns[0] if len(patterns) == 1 else None
    if unmet := [line for each in expectations for line in each.unmet]:
        return Cause((), "context", only, f"context: {unmet[0]}")
    found = "unknown word" if mismatch.is_unknown else "misplaced word" if mismatch.word else None
    if not mismatch.matched:
        return Cause((), found, None, f"{found or 'no word'} at the start")
    where = f" in {shortened(patterns, _MOST_PATTERNS)}" if patterns else ""
    expected = in_order({name for each in expectations for name in each.expected})
    wish = f": expected {shortened(expected, _MOST_EXPECTED)}" if expected else ""
    return Cause((), found, only, f"{found or 'the end'}{where}{wish}")
