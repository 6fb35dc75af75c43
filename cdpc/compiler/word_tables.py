"""Reading word tables, which may have many thousands of rows but few different readings."""

from __future__ import annotations

import re
from collections.abc import Iterable

from cdpc.compiler.bundles import Bundles
from cdpc.language.diagnostics import MOST_SHOWN, GrammarError, fault
from cdpc.language.syntax import Leaf, Node, Source
from cdpc.program.program import MOST_READINGS
from cdpc.text.spelling import straighten

MOST_LISTED = MOST_READINGS // 2
"""A capitalised word may take the readings of two entries."""
_LONGEST_COUNT = 15
_READING = re.compile(r"\s*([\w$-]+)\s*(?:\(([^()]*)\)\s*)?")
_OF = re.compile(r"(?<=[^\s(,])\s+of\s+(?=[^\s()][^()]*$)")

Readings = tuple[str, ...]
Lemmas = tuple[tuple[str, str], ...]
"""Pairs of a tag and a lemma."""


def limited(readings: Iterable[str], where: Leaf | Node) -> Readings:
    distinct = tuple(dict.fromkeys(readings))
    if len(distinct) > MOST_LISTED:
        remedy = "merge readings that differ only in the value of a feature"
        raise fault("limit", where.span, f"a word may have {MOST_LISTED} readings", remedy)
    return distinct


class WordTable:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._rows = [line.split(None, 2) for line in source.lines]
        self._numbers = [n for n, row in enumerate(self._rows) if row and row[0][0] != "#"]
        self.words = [straighten(self._rows[number][0]) for number in self._numbers]
        self.readings: dict[str, Readings] = {}
        self.counts: dict[str, int] = {}
        self.lemmas: dict[str, Lemmas] = {}
        self._lowered: dict[str, str] = {}
        self._values: dict[str, tuple[str, ...]] = {}

    def lower(self, bundles: Bundles) -> None:
        """Fill `readings`, `counts` and `lemmas`, unless an earlier call's would be the same."""
        if len(self.readings) == len(self.words) and self._reads_as_before(bundles):
            return
        self.readings, self.counts, self.lemmas, self._lowered, self._values = {}, {}, {}, {}, {}
        known, errors = dict[str, Readings](), bundles.symbols.diagnostics
        for word, number in zip(self.words, self._numbers, strict=True):
            row = self._rows[number]
            try:
                if len(row) < 3 or not row[1].isdecimal() or len(row[1]) > _LONGEST_COUNT:
                    remedy = "write a word, a count and readings, such as `fish  12  NN(mass) | VB`"
                    message = "this is not a row of a word table"
                    raise fault("syntax", self._line(number).span, message, remedy)
                if word in self.counts:
                    message, remedy = f'"{word}" has two rows', "join their readings with |"
                    raise fault("duplicate", self._line(number).span, message, remedy)
                self.counts[word] = int(row[1])
                plain, lemmas = _without_lemmas(row[2])
                if plain not in known:
                    line = self._line(number)
                    found = [self._reading(text, line, bundles) for text in plain.split("|")]
                    known[plain] = limited(found, line)
                self.readings[word] = known[plain]
                if lemmas:
                    self.lemmas[word] = lemmas
            except GrammarError as error:
                errors += error.diagnostics
                if len(errors) > MOST_SHOWN:
                    return

    def _reads_as_before(self, bundles: Bundles) -> bool:
        """Lowering each different reading again also marks the names that it uses."""
        before, self._lowered, self._values = self._lowered, {}, {}
        try:
            return all(self._reading(t, self._line(0), bundles) == r for t, r in before.items())
        except GrammarError:
            return False

    def _line(self, number: int) -> Leaf:
        start, text = self._source.line_starts[number], self._source.lines[number]
        return Leaf(self._source, start, start + len(text), text)

    def _reading(self, text: str, line: Leaf, bundles: Bundles) -> str:
        if text not in self._lowered:
            if (match := _READING.fullmatch(text)) is None:
                remedy = "write TAG or TAG(feature, ...), and then any `of LEMMA`"
                raise fault("syntax", _within(line, text).span, "this is not a reading", remedy)
            values: list[str] = []
            for name in (match[2] or "").replace(",", " ").split():
                if name not in self._values:
                    self._values[name] = bundles.values([_within(line, name)])
                values += self._values[name]
            bundles.symbols.in_tables.update(values)
            self._lowered[text] = bundles.reading(_within(line, match[1]), values)
        return self._lowered[text]


def _without_lemmas(text: str) -> tuple[str, Lemmas]:
    """A row's readings, which many rows share, and its lemmas, which they do not."""
    if "of" not in text:
        return text, ()
    readings, lemmas = [], list[tuple[str, str]]()
    for part in text.split("|"):
        of = _OF.search(part, part.rfind(")") + 1)
        readings.append(reading := part[: of.start()] if of else part)
        for lemma in part[of.end() :].split() if of else ():
            lemmas.append((reading.partition("(")[0].strip(), straighten(lemma)))
    return "|".join(readings), tuple(lemmas)


def _within(line: Leaf, text: str) -> Leaf:
    start = line.start + line.text.rfind(text)
    return Leaf(line.source, start, start + len(text), text)
