"""The names that a grammar declares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

import attrs

from cdpc.language.diagnostics import Diagnostic, GrammarError, Span, fault, suggest
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, leaves
from cdpc.program.formula import BUILT_IN
from cdpc.program.program import CELLS, NODES
from cdpc.trees.tree import EMPTY_TAG

MOST_REGISTERS = 60
PRINTABLE = re.compile(r"[^\s()]+")
_MOST_SUGGESTIONS = 100
_BARE_ACTIONS = ("drop", "finish")

# Names of kinds in one space must differ; a packet and a feature may share a name.
_SPACES = {
    **dict.fromkeys(("tag", "label", "function", "value", "feature", "definition"), "atoms"),
    **dict.fromkeys(("place", "register"), "places"),
    **dict.fromkeys(("built-in", "pattern"), "atoms"),
}
_HOW_TO_DECLARE = {
    "tag": "tag {}",
    "label": "phrase {}",
    "function": "function {}",
    "value": "feature {}",
    "feature": "feature {} = ... | ...",
    "place": "register {}",
    "register": "register {}",
    "packet": "packet {} {{ ... }}",
    "pattern": "pattern {} {{ ... }}",
    "condition": "condition {} = ...",
    "action": "action {} {{ ... }}",
}
_KIND_WORDING = {"value": "feature", "built-in": "built-in test"}
_CATEGORY_KINDS: dict[str, Literal["tag", "phrase", "clause"]] = {
    "tags": "tag",
    "phrases": "phrase",
    "clauses": "clause",
}


@attrs.frozen(eq=False)
class Symbol:
    name: str
    kind: str
    span: Span | None = None
    node: Node | None = None
    gloss: str | None = None


class Symbols:
    """The symbol table, and the diagnostics of the passes that use it."""

    def __init__(self, sources: Sources) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.used: set[Symbol] = set()
        self.in_tables: set[str] = set()
        """The feature values that word tables name."""
        self.table: dict[tuple[str, str], Symbol] = {}
        self.categories: dict[str, Literal["tag", "phrase", "clause"]] = {}
        self.values: dict[str, tuple[str, ...]] = {}
        """Each feature's values. A flag is its own only value."""
        self.feature_of: dict[str, str] = {}
        self._register_count = 0
        for name in BUILT_IN:
            self.table["atoms", name] = Symbol(name, "built-in")
        for name in CELLS + NODES:
            self.table["places", name] = Symbol(name, "place")
        for declaration in sources.declarations:
            self._collect(declaration)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Keep an error for later and go on with the next piece of the grammar."""
        try:
            yield
        except GrammarError as error:
            self.diagnostics += error.diagnostics

    def of_kind(self, *kinds: str) -> list[Symbol]:
        return [symbol for symbol in self.table.values() if symbol.kind in kinds]

    def resolve(self, name: Leaf, *kinds: str) -> Symbol:
        """The symbol of one of these kinds. The first kind is the one that an error offers."""
        other = None
        for kind in kinds:
            symbol = self.table.get((_SPACES.get(kind, kind), name.text))
            if symbol and symbol.kind in kinds:
                self.used.add(symbol)
                return symbol
            other = other or symbol
        wanted = _KIND_WORDING.get(kinds[0], kinds[0])
        if other:
            remedy = f"name a {wanted} here"
            if other.kind == "feature":
                remedy = f"name one of its values: {', '.join(self.values[other.name])}"
            message = f"{name.text} is a {_KIND_WORDING.get(other.kind, other.kind)}"
            raise fault("wrong-kind", name.span, f"{message} and cannot stand here", remedy)
        declare = f"declare it with `{_HOW_TO_DECLARE[kinds[0]].format(name.text)}`"
        remedy = self.suggest(name.text, self._names(kinds), declare)
        raise fault("undeclared", name.span, f"undeclared {wanted} {name.text}", remedy)

    def _names(self, kinds: tuple[str, ...]) -> Iterator[str]:
        yield from (symbol.name for symbol in self.of_kind(*kinds))
        if "action" in kinds:
            yield from _BARE_ACTIONS

    def suggest(self, name: str, known: Iterable[str], otherwise: str) -> str:
        """Each search reads all the known names, so a flood of errors gets none."""
        flooded = len(self.diagnostics) > _MOST_SUGGESTIONS
        return otherwise if flooded else suggest(name, known, otherwise)

    def place(self, name: Leaf | None) -> str:
        """A place or a register. One that is left out is the current node."""
        return self.resolve(name, "place", "register").name if name else "current"

    def feature(self, name: Leaf) -> str:
        """A feature as a whole: one with values, or a flag."""
        symbol = self.resolve(name, "feature", "value")
        if symbol.name not in self.values:
            whole = self.feature_of[symbol.name]
            message = f"{name.text} is only one value of the feature {whole}"
            raise fault("wrong-kind", name.span, message, f"write {whole}")
        return symbol.name

    def declare(
        self, name: Leaf, kind: str, node: Node | None = None, gloss: Leaf | None = None
    ) -> bool:
        symbol = Symbol(name.text, kind, name.span, node, gloss.text if gloss else None)
        earlier = self.table.setdefault((_SPACES.get(kind, kind), name.text), symbol)
        if earlier is not symbol:
            where = f"declared at {earlier.span}" if earlier.span else "built in"
            remedy = "choose another name"
            if kind == "packet":
                remedy += f", or add rules with `extend packet {name.text}`"
            message = f"{name.text} is already {where}"
            self.diagnostics.append(Diagnostic("duplicate", name.span, message, remedy))
        return earlier is symbol

    def _collect(self, node: Node) -> None:
        match node.kind:
            case "tags" | "phrases" | "clauses":
                for category in node.parts:
                    self._declare_category(category, _CATEGORY_KINDS[node.kind])
            case "functions":
                for name in leaves(node.parts[0]):
                    self.declare(name, "function")
            case "registers":
                for name in leaves(node.parts[0]):
                    self._declare_register(name)
            case "feature":
                self.declare(node.parts[0], "feature")
                self._declare_values(node.parts[0].text, node.parts[1:])
            case "flags":
                for flag in node.parts:
                    self._declare_values(flag.parts[0].text, (flag,))
            case "define":
                self.declare(node.parts[0], "definition", node, node.parts[1])
            case "condition" | "macro":
                self.declare(node.parts[0], "action" if node.kind == "macro" else node.kind, node)
            case "packet" | "ordered_packet":
                self.declare(node.parts[0], "packet", node)
            case "phrase_pattern" | "name_list" | "number_range":
                self.declare(node.parts[0], "pattern", node)
            case "empty_lists" | "texts" | "verbatim_texts":
                for name in node.parts:
                    self.declare(name, "pattern", node)

    def _declare_values(self, feature: str, nodes: tuple[Node, ...]) -> None:
        self.values[feature] = tuple(node.parts[0].text for node in nodes)
        for node in nodes:
            self.declare(node.parts[0], "value", gloss=node.parts[1])
            self.feature_of[node.parts[0].text] = feature

    def _declare_register(self, name: Leaf) -> None:
        self._register_count += self.declare(name, "register")
        if self._register_count > MOST_REGISTERS:
            message = f"a grammar may have {MOST_REGISTERS} registers"
            self.diagnostics.append(Diagnostic("limit", name.span, message, "reuse one"))

    def _declare_category(self, node: Node, kind: Literal["tag", "phrase", "clause"]) -> None:
        name, spelling, _ = node.parts
        if self.declare(name, "tag" if kind == "tag" else "label", node):
            self.categories[name.text] = kind
        if spelling and (not PRINTABLE.fullmatch(spelling.text) or spelling.text == EMPTY_TAG):
            message = f"{spelling.text!r} cannot stand as a category in Penn brackets"
            remedy = "spell it without spaces or round brackets, such as -LRB-"
            self.diagnostics.append(Diagnostic("unprintable", spelling.span, message, remedy))
