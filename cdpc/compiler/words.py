"""Lowering `word`, `guess` and `table` to the data that a Lexicon is made from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from cdpc.compiler.bundles import Bundles
from cdpc.compiler.symbols import Symbols
from cdpc.compiler.word_tables import Lemmas, Readings, WordTable, limited
from cdpc.language.diagnostics import Diagnostic, Span, fault
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, leaves, listed_forms
from cdpc.program.paradigms import Form, packed
from cdpc.text.spelling import fold, straighten


class LexiconLowering:
    def __init__(self, sources: Sources, symbols: Symbols) -> None:
        self.sources, self.symbols = sources, symbols
        self.tables = [
            sources.memo.result(table.file, table.text, partial(WordTable, table))
            for table in sources.tables
        ]
        self.table: dict[str, Readings] = {}
        self.counts: dict[str, int] = {}
        self.declared: dict[str, Readings] = {}
        self.lemmas: dict[str, Lemmas] = {}
        self._declared_at: dict[str, Span] = {}

    def listed(self) -> set[str]:
        """The words, folded. Patterns need them before any reading is lowered."""
        nodes = self.sources.of_kind("words", "more_words")
        declared = {fold(word.text) for node in nodes for word, _ in listed_forms(node)}
        return declared.union(*(map(str.lower, table.words) for table in self.tables))

    def lower(self, bundles: Bundles) -> dict[str, Any]:
        for table in self.tables:
            table.lower(bundles)
            self.table |= table.readings
            self.counts |= table.counts
            self.lemmas |= table.lemmas
        for node in self.sources.of_kind("words", "more_words"):
            with self.symbols.reporting():
                readings = _readings(node.parts[1], bundles)
                adding = node.kind == "more_words"
                for word, lemma in listed_forms(node):
                    self._declare(word, readings, adding)
                    if lemma:
                        self._give_lemma(_spelling(word), _spelling(lemma), readings, adding)
        guesses = self._guesses(bundles)
        classes = _numbered(
            [*self.declared.values(), *self.table.values(), *(g[2] for g in guesses)]
        )
        numbers = _numbered([reading for members in classes for reading in members])
        tags = [c for c in bundles.categories.values() if c.kind == "tag"]
        return {
            "readings": list(numbers),
            "classes": [[numbers[reading] for reading in members] for members in classes],
            "declared": _grouped(self.declared, classes.__getitem__),
            "table": _grouped(self.table, classes.__getitem__),
            "counts": _grouped(self.counts),
            "lemmas": self._packed_lemmas(),
            "paradigms": self._paradigms(),
            "guesses": [[pattern, capital, classes[r]] for pattern, capital, r in guesses],
            "tags": {c.spelling: " ".join([c.name, *sorted(c.features)]) for c in reversed(tags)},
        }

    def _declare(self, word: Leaf, readings: Readings, adding: bool) -> None:
        text = _spelling(word)
        earlier = self._declared_at.get(text)
        if adding:
            if not earlier and text not in self.table:
                self._warn_of_new_word(word)
            readings = (self.declared.get(text) or self.table.get(text, ())) + readings
        elif earlier and earlier.file == word.span.file:
            message = f'"{text}" is already listed at line {earlier.line}'
            raise fault("duplicate", word.span, message, "write += to add readings")
        self.declared[text] = limited(readings, word)
        self._declared_at[text] = word.span

    def _give_lemma(self, word: str, lemma: str, readings: Readings, adding: bool) -> None:
        earlier = self.lemmas.get(word, ()) if adding else ()
        self.lemmas[word] = (*earlier, *((tag, lemma) for tag in _tags(readings)))

    def _packed_lemmas(self) -> dict[str, str]:
        inputs = self.lemmas, self.declared, self.table
        return self.sources.memo.result(packed, inputs, lambda: packed(self._lemmas_of_forms()))

    def _lemmas_of_forms(self) -> Iterator[tuple[Form, str]]:
        """An entry that replaces another keeps its lemmas, for the tags that both have."""
        tags_of = cache(_tags)
        for word, lemmas in self.lemmas.items():
            tags = tags_of(self.declared.get(word) or self.table.get(word, ()))
            yield from ((Form(word, t), lemma) for t, lemma in dict.fromkeys(lemmas) if t in tags)

    def _paradigms(self) -> list[list[str]]:
        """Declarations that share a tag are one, so that a grammar can extend its import's."""
        groups: list[set[str]] = []
        for node in self.sources.of_kind("paradigm"):
            with self.symbols.reporting():
                tags = {self.symbols.resolve(name, "tag").name for name in leaves(node.parts[0])}
                joined = tags.union(*(group for group in groups if group & tags))
                groups = [*(group for group in groups if not group & tags), joined]
        return list(map(sorted, groups))

    def _warn_of_new_word(self, word: Leaf) -> None:
        message = f'"{word.text}" has no readings to add to'
        remedy = "check its spelling and case, or write = to list a new word"
        self.symbols.warnings.append(Diagnostic("new-word", word.span, message, remedy, "warning"))

    def _guesses(self, bundles: Bundles) -> list[tuple[str, bool, Readings]]:
        """A file's guesses are tried as written, and before those of its imports."""
        by_file: dict[str, list[tuple[str, bool, Readings]]] = defaultdict(list)
        for node in self.sources.of_kind("guess", "capitalised_guess"):
            with self.symbols.reporting():
                readings, capital = _readings(node.parts[1], bundles), node.kind != "guess"
                patterns = leaves(node.parts[0])
                by_file[node.span.file] += [(fold(p.text), capital, readings) for p in patterns]
        return [guess for guesses in reversed(by_file.values()) for guess in guesses]


def _spelling(word: Leaf) -> str:
    text = straighten(word.text)
    if text.split() != [text]:
        remedy = "list single tokens, and join them in a rule"
        raise fault("unprintable", word.span, "a word cannot be empty or hold a space", remedy)
    return text


def _tags(readings: Readings) -> list[str]:
    return [reading.partition(" ")[0] for reading in readings]


def _readings(node: Node, bundles: Bundles) -> Readings:
    parts = (reading.parts for reading in node.parts)
    found = (bundles.reading(tag, bundles.values(leaves(names))) for tag, names in parts)
    return limited(found, node)


def _numbered(items: list[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _grouped(values: Mapping[str, Any], number: Callable[[Any], int] = int) -> dict[str, str]:
    groups = defaultdict(list)
    for word, value in values.items():
        groups[value].append(word)
    return {str(number(value)): " ".join(words) for value, words in groups.items() if value}
