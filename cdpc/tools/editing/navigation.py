"""Definitions, descriptions and completions for a place in a file. Nothing here compiles."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cdpc.compiler.symbols import Symbol, Symbols
from cdpc.language.diagnostics import Span
from cdpc.language.locations import find_import
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, listed_forms
from cdpc.language.tokens import TOKEN, unquoted
from cdpc.program.lexicon import Lexicon
from cdpc.text.spelling import fold
from cdpc.tools.editing.context import context_after
from cdpc.tools.editing.documents import Documents, outline

_MOST_LINES_SHOWN = 15
_MEANINGS = {
    "1st": "the first cell of the buffer",
    "2nd": "the second cell of the buffer",
    "3rd": "the third cell of the buffer",
    "current": "the node on top of the stack",
    "parent": "the node under the current one on the stack",
    "clause": "the innermost open clause",
    "last": "the current node's last child",
    "empty": "there is nothing in this place",
    "phrase": "this place holds a node, not a word",
    "filled": "this node has a child",
    "shifted": "this open node was created at the 2nd or 3rd cell",
}


class Completion(NamedTuple):
    text: str
    kind: str
    """A kind of symbol, `keyword` or `parameter`."""
    gloss: str | None = None


class Cursor:
    """A place in a file. Lines and columns count characters from 0."""

    def __init__(self, documents: Documents, file: Path, line: int, column: int) -> None:
        self.documents, self.file = documents, file
        self.lines = documents.read(file).split("\n")
        self.line = min(line, len(self.lines) - 1)
        self.column = column
        tokens = list(TOKEN.finditer(self.lines[self.line]))
        touching = [t for t in tokens if t.lastgroup and t.start() <= column <= t.end()]
        self.token = touching[-1] if touching else None
        self.start = self.token.start() if self.token else column
        self.previous = next((t[0] for t in reversed(tokens) if t.end() <= self.start), "")
        self.following = next((t[0] for t in tokens if t.start() > self.start), "")

    @cached_property
    def grammar(self) -> Path:
        return self.documents.grammar_of(self.file)

    def definitions(self) -> list[Span]:
        if symbol := self._symbol():
            return [symbol.span] if symbol.span else []
        if self.token and self.token["string"] and self.previous in ("import", "table"):
            path = find_import(unquoted(self.token[0]), self.file)
            return [Span(str(path), 1, 1, 0)] if path else []
        return [word.span for word in self._listings()]

    def description(self, lexicon: Lexicon | None = None) -> str | None:
        """Plain text in the grammar's own notation. Words need the grammar's lexicon."""
        if symbol := self._symbol():
            return self._describe(symbol)
        if lexicon and (word := self._word()):
            readings = [r for r in lexicon.readings(word) if r[0]]
            shown = [f"{tag}({', '.join(rest)})" if rest else tag for tag, *rest in readings]
            return (
                f"word {self.token and self.token[0]} = " + "\n  | ".join(shown) if shown else None
            )
        return None

    def completions(self) -> list[Completion]:
        """All that may stand here; the editor narrows them by what has been typed."""
        if self.token and not self.token["name"]:
            return []
        context = context_after(self._before())
        symbols = self._symbols.of_kind(*context.kinds) if context.kinds else []
        return [
            *(Completion(name, "parameter") for name in context.parameters),
            *(Completion(symbol.name, symbol.kind, symbol.gloss) for symbol in symbols),
            *(Completion(keyword, "keyword") for keyword in context.keywords),
        ]

    @cached_property
    def _sources(self) -> Sources:
        texts = self.documents.texts_of(self.grammar).items()
        nodes = [node for file, text in texts for node in outline(text, str(file))[0]]
        return Sources(self.grammar.stem, nodes)

    @cached_property
    def _symbols(self) -> Symbols:
        return Symbols(self._sources)

    def _before(self) -> str:
        return "\n".join([*self.lines[: self.line], self.lines[self.line][: self.start]])

    def _symbol(self) -> Symbol | None:
        if not (self.token and self.token["name"]):
            return None
        name, here = self.token[0], (str(self.file), self.line + 1, self.start + 1)
        namesakes = [symbol for symbol in self._symbols.table.values() if symbol.name == name]
        for symbol in namesakes:
            if symbol.span and (symbol.span.file, symbol.span.line, symbol.span.column) == here:
                return symbol
        context = context_after(self._before(), self.following)
        if name in context.keywords or name in context.parameters:
            return None
        return next((s for kind in context.kinds for s in namesakes if s.kind == kind), None)

    def _word(self) -> str | None:
        """The quoted word here, if it is one that is listed or tested."""
        if not (self.token and self.token["string"]):
            return None
        word = unquoted(self.token[0])
        is_listed = re.match(r"\s*word\s", self.lines[self.line])
        return word if is_listed or "built-in" in context_after(self._before()).kinds else None

    def _listings(self) -> Iterator[Leaf]:
        if word := self._word():
            for node in self._sources.of_kind("words", "more_words"):
                yield from (leaf for leaf, _ in listed_forms(node) if fold(leaf.text) == fold(word))

    def _describe(self, symbol: Symbol) -> str:
        if symbol.span is None:
            return f"# {symbol.name}: {_MEANINGS.get(symbol.name, 'built in')}"
        span = symbol.span
        nodes = (node for node in self._sources.declarations if node.span.file == span.file)
        place = span.line, span.column
        *_, statement = (node for node in nodes if (node.span.line, node.span.column) <= place)
        above = self.documents.read(Path(span.file)).split("\n")[: statement.span.line - 1]
        comments: list[str] = []
        while above and above[-1].lstrip().startswith("#"):
            comments.insert(0, above.pop().strip())
        lines = _summary(statement, symbol).split("\n")
        if len(lines) == 1:
            lines[0] += "".join(f"  {t[0]}" for t in TOKEN.finditer(span.line_text) if t["comment"])
        lines[_MOST_LINES_SHOWN:] = ["  ..."] * (len(lines) > _MOST_LINES_SHOWN)
        return "\n".join([*comments, *lines])


def _summary(statement: Node, symbol: Symbol) -> str:
    if symbol.kind in ("tag", "label") and symbol.node:
        return f"{statement.text.split()[0]} {symbol.node.text}"
    if symbol.kind == "packet":
        members = statement.parts[1:]
        lines = [f"rule {m.parts[0].text}" if m.kind == "rule" else m.text for m in members]
        return "\n  ".join([statement.text.split("{")[0].strip(), *lines])
    return statement.text
