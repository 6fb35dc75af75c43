"""From the syntax of patterns and meanings to Phrases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from cdpc.compiler.patterns import DEEPEST_EXPANSION, PatternLowering
from cdpc.compiler.phrases import automata
from cdpc.compiler.phrases.automata import NOTHING, Expression, choice, sequence, spaced
from cdpc.compiler.phrases.glue import glued_kinds
from cdpc.compiler.phrases.meanings import constant, lower_meaning
from cdpc.compiler.phrases.strings import StringLowering, forms
from cdpc.compiler.phrases.terminals import list_entries, number_range
from cdpc.compiler.symbols import Symbol, Symbols
from cdpc.graphs import components
from cdpc.language.diagnostics import GrammarError, Span, fault
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, leaves
from cdpc.meaning.context import CONTEXT_BITS, ContextCode
from cdpc.meaning.languages import language
from cdpc.program.formula import has_atom
from cdpc.program.phrases import ContextTest, Meaning, Option, Phrase, Phrases
from cdpc.program.program import Rule, Test

MOST_IN_ANY_ORDER = 8
MOST_WRITTEN_OUT = 10_000_000

_WRAPPERS = ("group", "options", "any_order", "sequence", "glued")
_SPACINGS = ("words", "compounds", "none")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*")


class Origin(NamedTuple):
    """What the rules of a phrase need beside its automaton."""

    span: Span
    owner: str
    """The declaration that it is, or lies in."""
    tests: Sequence[tuple[Test, ...]] = ()
    """For a built phrase: the ways to describe it."""


class _Summary(NamedTuple):
    """What the users of a phrase need to know."""

    empty: Expression | None = None
    lent: frozenset[str] = frozenset()
    size: int = 1
    """Its states, with those of each phrase that it uses written out in place."""
    depth: int = 0


@attrs.define
class PhraseLowering:
    sources: Sources
    symbols: Symbols
    descriptions: PatternLowering
    origins: dict[str, Origin] = attrs.Factory(dict)
    _strings: StringLowering = attrs.Factory(StringLowering)
    _phrases: dict[str, Phrase] = attrs.Factory(dict)
    _summaries: dict[str, _Summary] = attrs.Factory(dict)
    _owner: str = ""
    _used: set[str] = attrs.Factory(set)
    _parts: set[str] = attrs.Factory(set)
    _language: str = "en"

    def lower(
        self, rules: Sequence[Rule], starts: list[str], has_start_packets: bool
    ) -> Phrases | None:
        """`rules` are the written ones, and `starts` the patterns that `start` names."""
        self._language, spacing = self._setting("language", "en"), self._setting("spacing", "words")
        declared = self.symbols.of_kind("pattern")
        for symbol in _used_first(declared):
            self._declared(symbol)
        meanings = dict(self._rule_meanings())
        if not (declared or meanings):
            return None
        tests = (test for rule in rules for pattern in rule.patterns for test in pattern.tests)
        tested = {name for test in tests for name in test.formula.atoms()}
        embedded = [s.name for s in declared if not tested.isdisjoint([s.name, has_atom(s.name)])]
        patterns = [s.name for s in declared if s.node and s.node.kind == "phrase_pattern"]
        unused = [name for name in patterns if name not in self._used.union(embedded)]
        skipped = [part for node in self.sources.of_kind("skip") for part in node.parts]
        kept = [part for node in self.sources.of_kind("keep") for part in leaves(node.parts[0])]
        return Phrases(
            by_name=self._checked_phrases(),
            words=self._strings.words,
            starts=starts or unused,
            has_start_packets=has_start_packets,
            embedded=embedded,
            rule_meanings=meanings,
            language=self._language,
            spacing=spacing,
            skipped=self._forms([part for part in skipped if isinstance(part, Leaf)]),
            skips_any=any(isinstance(part, Node) for part in skipped),
            kept=[*self._forms(kept), *sorted(language(self._language).negations)],
            preferred=list(self._preferred()),
            glued=glued_kinds(self._phrases),
        )

    def _setting(self, kind: str, default: str) -> str:
        with self.symbols.reporting():
            if (node := self.sources.final(kind)) is None:
                return default
            value: Leaf = node.parts[0]
            if kind == "spacing" and value.text not in _SPACINGS:
                remedy = f"write one of: {', '.join(_SPACINGS)}"
                raise fault("syntax", value.span, f"there is no spacing {value.text}", remedy)
            if kind == "language" and not _LANGUAGE.fullmatch(value.text):
                remedy = 'write a code such as "de" or "pt-BR"'
                raise fault("language", value.span, "this is not a language's code", remedy)
            return value.text
        return default

    def _forms(self, strings: Sequence[Leaf]) -> list[str]:
        found: list[str] = []
        for string in strings:
            with self.symbols.reporting():
                found += forms(string)
        return found

    def _preferred(self) -> Iterator[str]:
        for node in self.sources.of_kind("prefer"):
            for name in leaves(node.parts[0]):
                with self.symbols.reporting():
                    if name.text not in self._parts:
                        self.symbols.resolve(name, "pattern")
                    yield name.text

    def _rule_meanings(self) -> Iterator[tuple[str, Meaning]]:
        kinds = "tag", "label", "function", "pattern"
        names = self._parts.union(symbol.name for symbol in self.symbols.of_kind(*kinds))
        for _, rule in self.sources.members("rule"):
            for note in (note for note in rule.parts[4:] if note.kind == "means"):
                with self.symbols.reporting():
                    yield rule.parts[0].text, lower_meaning(note.parts[0], names)

    def _checked_phrases(self) -> dict[str, Phrase]:
        if ContextCode(self._phrases).bits > CONTEXT_BITS:
            message = "the grammar tests too many keys and values of the context"
            with self.symbols.reporting():
                span = self.origins[[*self._phrases][-1]].span
                raise fault("limit", span, message, "join some keys in one")
        return self._phrases

    def _declared(self, symbol: Symbol) -> None:
        """One with a fault is left out, though others may still name it."""
        assert symbol.node and symbol.span
        name = self._owner = symbol.name
        self.origins[name] = Origin(symbol.span, name)
        with self.symbols.reporting():
            if symbol.node.kind == "phrase_pattern":
                self._pattern(name, name, symbol.node.parts[1])
            else:
                kind, data = self._terminal(symbol.node)
                self._phrases[name] = Phrase(kind, name, [], [], data)
        self._summaries.setdefault(name, _Summary(lent=frozenset(_references(symbol.node))))

    def _terminal(self, node: Node) -> tuple[str, Any]:
        if node.kind == "number_range":
            return "number", number_range(node, self._language)
        if node.kind == "name_list":
            return "list", list(list_entries(node.parts[1]))
        return ("list", []) if node.kind == "empty_lists" else ("text", node.kind != "texts")

    def _pattern(self, name: str, label: str, node: Node) -> None:
        span, expressions, options, lent = self.origins[name].span, [], [], set[str]()
        for option in node.parts:
            with self.symbols.reporting():
                parts: set[str] = set()
                expression = self._expression(option.parts[0], parts)
                options.append(_option(option, parts))
                expressions.append(expression)
                lent.update(() if option.parts[2] else parts)
        try:
            states, empty = automata.automaton(expressions)
        except automata.TooLarge:
            raise too_large(span) from None
        if len(options) == len(node.parts) and not states[0].edges:
            raise fault(
                "never-matches",
                span,
                f"{label} matches no word",
                "add a word; punctuation is ignored",
            )
        symbols = (edge.symbol for state in states for edge in state.edges)
        used = [self._summaries[symbol] for symbol in symbols if symbol in self._summaries]
        size = len(states) + sum(summary.size for summary in used)
        deepest = 1 + max((summary.depth for summary in used), default=0)
        if size > MOST_WRITTEN_OUT or deepest > DEEPEST_EXPANSION:
            message = f"{label} is too large or deep, with the patterns that it uses written out"
            raise fault("limit", span, message, "use fewer patterns within patterns")
        self._phrases[name] = Phrase("pattern", label, states, options)
        self._summaries[name] = _Summary(empty, frozenset(lent), size, deepest)

    def _expression(self, node: Node | Leaf, parts: set[str]) -> Expression:
        """Adds to `parts` the names that a meaning may use."""
        while isinstance(node, Node) and node.kind in _WRAPPERS and len(node.parts) == 1:
            node = node.parts[0]
        if isinstance(node, Leaf) and node.quoted:
            return self._strings.expression(node)
        if isinstance(node, Leaf) or node.kind in ("built", "named"):
            return self._named(node, parts)
        if node.kind == "option":
            if any(node.parts[1:]):
                message = "only an alternative of a pattern or of a named group can have this"
                span = next(filter(None, node.parts[1:])).span
                raise fault("syntax", span, message, "name the group, as in size:( ... )")
            return self._expression(node.parts[0], parts)
        return _combined(node, [self._expression(part, parts) for part in node.parts])

    def _named(self, node: Node | Leaf, parts: set[str]) -> Expression:
        label, part = (
            node.parts if isinstance(node, Node) and node.kind == "named" else (None, node)
        )
        if isinstance(part, Leaf) and not part.quoted:
            symbol, name = self._reference(part, label), (label or part).text
        elif isinstance(part, Node) and part.kind == "built":
            category, packet = part.parts
            symbol, name = self._built(category, packet, label), (label or category).text
        else:
            symbol, name = self._group(label, part), label.text
        summary = self._summaries[symbol]
        parts.update(summary.lent, [name])
        self._parts.add(name)
        expression = Expression("symbol", symbol=symbol, name=name)
        return expression if summary.empty is None else choice([expression, summary.empty])

    def _reference(self, name: Leaf, label: Leaf | None) -> str:
        if self.symbols.resolve(name, "pattern", "tag", "definition", "label").kind != "pattern":
            return self._built(name, None, label)
        if name.text not in self._summaries:
            message = f"{name.text} is defined in terms of itself"
            raise fault("circular", name.span, message, "repeat a part with * or +")
        self._used.add(name.text)
        return name.text

    def _group(self, label: Leaf, part: Node | Leaf) -> str:
        """A named group or string is a pattern of its own."""
        name = f"{self._owner}:{label.text}:{len(self.origins)}"
        self.origins[name] = Origin(label.span, self._owner)
        if isinstance(part, Leaf):
            option = Node(part.source, part.start, part.end, "option", (part, None, None))
            self._pattern(name, label.text, attrs.evolve(option, kind="options", parts=(option,)))
        else:
            self._pattern(name, label.text, part.parts[0])
        if isinstance(part, Node) and part.kind == "optional":
            self._summaries[name] = self._summaries[name]._replace(empty=NOTHING)
        return name

    def _built(self, category: Leaf, packet: Leaf | None, label: Leaf | None) -> str:
        """A word that fits a description, or a phrase that a packet's rules build."""
        symbol = self.symbols.resolve(category, "label", "tag", "definition")
        if symbol.kind == "label" and packet is None:
            message = f"say which rules build {symbol.name}"
            raise fault("wrong-kind", category.span, message, f"write {symbol.name} from PACKET")
        builder = packet and self.symbols.resolve(packet, "packet").name
        printed = (label or category).text
        name = f"{symbol.name}:{builder or ''}:{printed}"
        tests = self.descriptions.description(category, "1st")
        self.origins.setdefault(name, Origin(category.span, self._owner, tests))
        self._phrases.setdefault(name, Phrase("built", printed, [], [], builder))
        self._summaries[name] = _Summary()
        return name


def _used_first(declared: list[Symbol]) -> Iterator[Symbol]:
    """In a circle of uses, some pattern comes before one that it uses."""
    numbers = {symbol.name: number for number, symbol in enumerate(declared)}
    uses = {
        number: [numbers[name] for name in _references(symbol.node) if name in numbers]
        for number, symbol in enumerate(declared)
        if symbol.node
    }
    return (declared[number] for circle in components(uses) for number in circle)


def _references(declaration: Node) -> Iterator[str]:
    pending = list(declaration.parts[1:]) if declaration.kind == "phrase_pattern" else []
    for part in pending:
        if isinstance(part, Node) and part.kind != "built":
            pending += {"option": part.parts[:1], "named": part.parts[1:]}.get(
                part.kind, part.parts
            )
        elif isinstance(part, Leaf) and not part.quoted:
            yield part.text


def too_large(span: Span) -> GrammarError:
    message = f"this pattern needs more than {automata.MOST_STATES:,} states, or too many moves"
    return fault("limit", span, message, "give some of its parts names of their own")


def _combined(node: Node, inner: list[Expression]) -> Expression:
    match node.kind:
        case "sequence":
            return spaced(inner)
        case "options":
            return choice(inner)
        case "optional":
            return choice([*inner, NOTHING])
        case "repeated":
            return Expression("repeat", tuple(inner))
        case "optional_repeated":
            return choice([Expression("repeat", tuple(inner)), NOTHING])
        case "any_order" if len(inner) > MOST_IN_ANY_ORDER:
            message = f"& may join {MOST_IN_ANY_ORDER} parts"
            raise fault("limit", node.span, message, "repeat a choice instead, as in (a | b | c)+")
        case "any_order":
            return Expression("any order", tuple(inner))
    return sequence(inner)


def _option(node: Node, parts: set[str]) -> Option:
    _, where, meaning, *examples = node.parts
    tests = []
    for test in where.parts if where else ():
        key, values = test.parts
        listed = list(map(constant, values.parts)) if values else None
        tests.append(ContextTest(key.text, listed, test.kind == "context_test"))
    lowered = lower_meaning(meaning, parts) if meaning else None
    return Option(tests, lowered, [example.parts[0].text for example in examples], node.span.line)
