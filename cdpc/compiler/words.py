"""Lowering `word`, `guess` and `table` to the data that a Lexicon is made from."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from cdpc.compiler.bundles import Bundles
from cdpc.compiler.symbols import Symbols
from cdpc.language.diagnostics import MOST_SHOWN, Diagnostic, GrammarError, Span, fault
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, Source, leaves
from cdpc.program.layout import MOST_READINGS
from cdpc.text.spelling import fold, straighten

# A capitalised word may take the readings of two entries.
MOST_LISTED = MOST_READINGS // 2

_WORD = re.compile(r"^[^\S\n]*([^\s#]\S*)", re.MULTILINE)
_ROW = re.compile(_WORD.pattern + r"(?:[^\S\n]+(\d{1,15})[^\S\n]+(\S.*)|.*)", re.MULTILINE)
"""Any line that is not blank or a comment. A malformed one has no count and no readings."""
_READING = re.compile(r"\s*[\w$-]+\s*(?:\([^()]*\)\s*)?")
_NAME = re.compile(r"[^\s(),]+")

Readings = tuple[str, ...]


def listed_words(sources: Sources) -> set[str]:
    """Folded. Patterns need these before any reading is lowered."""
    nodes = sources.of_kind("words", "more_words")
    words = [word.text for node in nodes for word in leaves(node.parts[0])]
    words += [word for table in sources.tables for word in _WORD.findall(table.text)]
    return set(map(fold, words))


class LexiconLowering:
    def __init__(self, sources: Sources, symbols: Symbols, bundles: Bundles) -> None:
        self.sources, self.symbols, self.bundles = sources, symbols, bundles
        self.table: dict[str, Readings] = {}
        self.counts: dict[str, int] = {}
        self.declared: dict[str, Readings] = {}
        self._declared_at: dict[str, Span] = {}
        self._row_readings: dict[str, Readings] = {}
        self._table_readings: dict[str, str] = {}

    def lower(self) -> dict[str, Any]:
        for table in self.sources.tables:
            self._read_table(table)
        for node in self.sources.of_kind("words", "more_words"):
            with self.symbols.reporting():
                readings = self._readings(node.parts[1])
                for word in leaves(node.parts[0]):
                    self._declare(word, readings, adding=node.kind == "more_words")
        guesses = self._guesses()
        classes = _numbered(
            [*self.declared.values(), *self.table.values(), *(g[2] for g in guesses)]
        )
        numbers = _numbered([reading for members in classes for reading in members])
        tags = [c for c in self.bundles.categories.values() if c.kind == "tag"]
        return {
            "readings": list(numbers),
            "classes": [[numbers[reading] for reading in members] for members in classes],
            "declared": _grouped({word: classes[r] for word, r in self.declared.items()}),
            "table": _grouped({word: classes[r] for word, r in self.table.items()}),
            "counts": _grouped({word: count for word, count in self.counts.items() if count}),
            "guesses": [[pattern, capital, classes[r]] for pattern, capital, r in guesses],
            "tags": {c.spelling: " ".join([c.name, *sorted(c.features)]) for c in reversed(tags)},
        }

    def _readings(self, node: Node) -> Readings:
        found = (self.bundles.reading(part.parts[0], leaves(part.parts[1])) for part in node.parts)
        return _limited(found, node)

    def _declare(self, word: Leaf, readings: Readings, adding: bool) -> None:
        text = straighten(word.text)
        if text.split() != [text]:
            remedy = "list single tokens, and join them in a rule"
            raise fault("unprintable", word.span, "a word cannot be empty or hold a space", remedy)
        earlier = self._declared_at.get(text)
        if adding:
            if not earlier and text not in self.table:
                self._warn_of_new_word(word)
            readings = (self.declared.get(text) or self.table.get(text, ())) + readings
        elif earlier and earlier.file == word.span.file:
            message = f'"{text}" is already listed at line {earlier.line}'
            raise fault("duplicate", word.span, message, "write += to add readings")
        self.declared[text] = _limited(readings, word)
        self._declared_at[text] = word.span

    def _warn_of_new_word(self, word: Leaf) -> None:
        message = f'"{word.text}" has no readings to add to'
        remedy = "check its spelling and case, or write = to list a new word"
        self.symbols.warnings.append(Diagnostic("new-word", word.span, message, remedy, "warning"))

    def _guesses(self) -> list[tuple[str, bool, Readings]]:
        """A file's guesses are tried as written, and before those of its imports."""
        by_file: dict[str, list[tuple[str, bool, Readings]]] = defaultdict(list)
        for node in self.sources.of_kind("guess", "capitalised_guess"):
            with self.symbols.reporting():
                readings, capital = self._readings(node.parts[1]), node.kind != "guess"
                patterns = leaves(node.parts[0])
                by_file[node.span.file] += [(fold(p.text), capital, readings) for p in patterns]
        return [guess for guesses in reversed(by_file.values()) for guess in guesses]

    def _read_table(self, table: Source) -> None:
        """A table may have many thousands of rows, but few different lists of readings."""
        rows: dict[str, Readings] = {}
        for row in _ROW.finditer(table.text):
            word, count, readings = row.groups()
            word = straighten(word)
            try:
                if readings not in self._row_readings or word in rows:
                    self._read_new_row(table, row, is_repeated=word in rows)
                rows[word], self.counts[word] = self._row_readings[readings], int(count)
            except GrammarError as error:
                self.symbols.diagnostics += error.diagnostics
                if len(self.symbols.diagnostics) > MOST_SHOWN:
                    break
        self.table |= rows

    def _read_new_row(self, table: Source, row: re.Match[str], is_repeated: bool) -> None:
        whole = Leaf(table, *row.span(), row[0])
        if row[3] is None:
            remedy = "write a word, a count and readings, such as `fish  12  NN(mass) | VB`"
            raise fault("syntax", whole.span, "this is not a row of a word table", remedy)
        if is_repeated:
            message = f'"{row[1]}" has two rows'
            raise fault("duplicate", whole.span, message, "join their readings with |")
        readings = [self._table_reading(text, whole) for text in row[3].split("|")]
        self._row_readings[row[3]] = _limited(readings, whole)

    def _table_reading(self, text: str, row: Leaf) -> str:
        if text not in self._table_readings:
            start = row.start + row.text.rfind(text)
            if _READING.fullmatch(text) is None:
                span = row.source.span(start, start + len(text))
                raise fault(
                    "syntax", span, "this is not a reading", "write TAG or TAG(feature, ...)"
                )
            names = _NAME.finditer(row.source.text, start, start + len(text))
            tag, *features = (Leaf(row.source, *name.span(), name[0]) for name in names)
            self._table_readings[text] = self.bundles.reading(tag, features)
        return self._table_readings[text]


def _limited(readings: Iterable[str], where: Leaf | Node) -> Readings:
    distinct = tuple(dict.fromkeys(readings))
    if len(distinct) > MOST_LISTED:
        remedy = "merge readings that differ only in the value of a feature"
        raise fault("limit", where.span, f"a word may have {MOST_LISTED} readings", remedy)
    return distinct


def _numbered(items: list[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _grouped(values: Mapping[str, Hashable]) -> dict[str, str]:
    groups = defaultdict(list)
    for word, value in values.items():
        groups[str(value)].append(word)
    return {value: " ".join(words) for value, words in groups.items()}
