"""Lowering patterns: named descriptions and conditions are expanded, alternatives multiplied."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, product
from math import prod
from typing import TypeVar

from cdpc.compiler.symbols import Symbol, Symbols
from cdpc.language.diagnostics import fault
from cdpc.language.syntax import Leaf, Node, leaves
from cdpc.program import formula as f
from cdpc.program.program import CELLS, Agreement, Pattern, Test
from cdpc.text.spelling import fold

MOST_ALTERNATIVES = 256
MOST_ATOMS = 1000
MOST_TESTS = 200
DEEPEST_EXPANSION = 60
DEEPEST_FORMULA = 30

Alternatives = list[tuple[Test, ...]]
Conditions = list[tuple[Test | Agreement, ...]]
Item = TypeVar("Item")


class PatternLowering:
    def __init__(self, symbols: Symbols, known_words: set[str]) -> None:
        self.symbols, self.known_words = symbols, known_words
        self.words: dict[str, None] = {}
        self._expanding: list[Symbol] = []
        self._depth = 0
        self._definitions: dict[tuple[str, str], Alternatives] = {}
        self._conditions: dict[str, Conditions] = {}

    def patterns(self, node: Node) -> tuple[Pattern, ...]:
        expansions = [self._pattern(part) for part in node.parts]
        _limit(sum(map(len, expansions)), MOST_ALTERNATIVES, "alternatives", node)
        return tuple(
            Pattern(
                tuple(item for item in items if isinstance(item, Test)),
                tuple(item for item in items if isinstance(item, Agreement)),
                written,
            )
            for written, alternatives in enumerate(expansions)
            for items in alternatives
        )

    def _pattern(self, node: Node) -> Conditions:
        cells = [part for part in node.parts if part.kind == "cell"]
        if len(cells) > len(CELLS):
            remedy = "build a phrase first with `create X at 2nd`, so that it fills one cell"
            raise fault("window", cells[len(CELLS)].span, "a rule sees only three cells", remedy)
        parts: list[Conditions] = []
        for place, part in zip((*CELLS, ""), node.parts, strict=False):
            with self.symbols.reporting():
                parts.append(
                    [*self._cell(part, place)] if part.kind == "cell" else self.conditions(part)
                )
        return _together(parts, node)

    def _cell(self, node: Node, place: str) -> Alternatives:
        return [()] if node.parts[0] is None else self.description(node.parts[0], place)

    def conditions(self, node: Node) -> Conditions:
        return self._nested(node, lambda: self._lower_conditions(node))

    def _lower_conditions(self, node: Node) -> Conditions:
        match node.kind:
            case "conditions":
                return _together([self.conditions(part) for part in node.parts], node)
            case "either":
                return _either([self.conditions(part) for part in node.parts], node)
            case "place_test":
                return [*self._cell(node.parts[1], self.symbols.place(node.parts[0]))]
            case "named_condition":
                return self.named_condition(node.parts[0])
        left, right = self.symbols.place(node.parts[0]), self.symbols.place(node.parts[1])
        if left == right:
            message = f"{left} is compared with itself"
            raise fault("never-matches", node.span, message, "name two different places")
        names = leaves(node.parts[2]) if node.kind == "agree" else node.parts[2:]
        features = map(self.symbols.feature, names)
        return [tuple(Agreement(left, right, name, node.kind == "agree") for name in features)]

    def named_condition(self, name: Leaf) -> Conditions:
        symbol = self.symbols.resolve(name, "condition")
        if name.text not in self._conditions:
            self._conditions[name.text] = self._expand(symbol, name, self.conditions)
        return self._conditions[name.text]

    def _nested(self, where: Node | Leaf, lower: Callable[[], Item]) -> Item:
        if self._depth > DEEPEST_EXPANSION:
            raise fault(
                "limit", where.span, "names and brackets are nested too deeply", "flatten them"
            )
        self._depth += 1
        try:
            return lower()
        finally:
            self._depth -= 1

    def _expand(self, symbol: Symbol, use: Leaf, lower: Callable[[Node], Item]) -> Item:
        if symbol in self._expanding:
            message = f"{symbol.name} is defined in terms of itself"
            raise fault("circular", use.span, message, "remove this use of it")
        assert symbol.node is not None
        self._expanding.append(symbol)
        try:
            return lower(symbol.node.parts[-1])
        finally:
            self._expanding.pop()

    def description(self, part: Node | Leaf, place: str) -> Alternatives:
        if isinstance(part, Leaf):
            return self._word(part, place) if part.quoted else self._name(part, place)
        if part.kind == "any" and len(part.parts) == 1:
            return self.description(part.parts[0], place)
        return self._nested(part, lambda: self._lower_description(part, place))

    def _lower_description(self, node: Node, place: str) -> Alternatives:
        if node.kind == "has":
            name = self.symbols.resolve(node.parts[0], "label", "tag", "function", "pattern").name
            return [(Test(place, "is", f.atom(f.has_atom(name)), f"a child {name}"),)]
        parts = [self.description(part, place) for part in node.parts]
        if node.kind == "description":
            return _together(parts, node)
        if node.kind == "any":
            return _any(parts, node)
        return [(_prefixed(node, parts[0], place),)]

    def _word(self, word: Leaf, place: str) -> Alternatives:
        folded = fold(word.text)
        if folded not in self.known_words:
            declare = f'add it with `word "{word.text}" = ...`'
            remedy = self.symbols.suggest(folded, self.known_words, declare)
            raise fault("undeclared", word.span, f'"{word.text}" is not in the lexicon', remedy)
        self.words[folded] = None
        return [(Test(place, "is", f.atom(f.word_atom(folded)), f'"{word.text}"'),)]

    def _name(self, name: Leaf, place: str) -> Alternatives:
        kinds = ("value", "feature", "tag", "label", "function", "definition", "built-in")
        symbol = self.symbols.resolve(name, *kinds, "pattern")
        wording = symbol.gloss or symbol.name
        if symbol.kind == "feature":
            values = f.any_of(map(f.atom, self.symbols.values[symbol.name]))
            return [(Test(place, "is", values, f"some {wording}"),)]
        if symbol.kind != "definition":
            return [(Test(place, "is", f.atom(symbol.name), wording),)]
        if (name.text, place) not in self._definitions:
            body = self._expand(symbol, name, lambda node: self.description(node, place))
            formula = _plain(body)
            if formula and (symbol.gloss or len(body[0]) == 1):
                body = [(Test(place, "is", _checked(formula, name), wording),)]
            self._definitions[name.text, place] = body
        return self._definitions[name.text, place]


def _plain(alternatives: Alternatives) -> f.Formula | None:
    """The description as one formula over one reading, if it is that simple."""
    if len(alternatives) == 1 and all(test.mode == "is" for test in alternatives[0]):
        return f.all_of(test.formula for test in alternatives[0])
    return None


def _wording(tests: Sequence[Test]) -> str:
    return " and ".join(test.wording for test in tests)


def _any(options: list[Alternatives], where: Node | Leaf) -> Alternatives:
    """Plain options merge into one formula; those with never or maybe become alternatives."""
    plain = [option[0] for option in options if _plain(option)]
    others = [option for option in options if not _plain(option)]
    if not plain:
        return _either(others, where)
    formula = f.any_of(f.all_of(test.formula for test in tests) for tests in plain)
    wording = " or ".join(map(_wording, plain))
    merged = Test(plain[0][0].place, "is", _checked(formula, where), wording)
    return _either([[(merged,)], *others], where)


def _prefixed(node: Node, operand: Alternatives, place: str) -> Test:
    formula = _plain(operand)
    if formula is None:
        message = f"`{node.kind}` applies to one reading, so never, maybe and only cannot be in it"
        raise fault("nested-quantifier", node.span, message, "write them as separate tests")
    formula, wording = _checked(formula, node), _wording(operand[0])
    if node.kind == "not" or (node.kind == "never" and place not in CELLS):
        return Test(place, "is", f.negation(formula), f"something other than {wording}")
    if place not in CELLS:
        return Test(place, "is", formula, wording)
    if node.kind == "maybe":
        return Test(place, "maybe", formula, wording)
    if node.kind == "only":
        return Test(place, "never", f.negation(formula), f"nothing but {wording}")
    return Test(place, "never", formula, f"something that cannot be {wording}")


def _depth(formula: f.Formula) -> int:
    return 1 + max(map(_depth, formula.parts), default=0)


def _checked(formula: f.Formula, where: Node | Leaf) -> f.Formula:
    if sum(1 for _ in formula.atoms()) > MOST_ATOMS or _depth(formula) > DEEPEST_FORMULA:
        message = f"this expands past {MOST_ATOMS} tests or {DEEPEST_FORMULA} levels"
        raise fault("limit", where.span, message, "give the words a feature, and test that")
    return formula


def _limit(count: int, most: int, what: str, where: Node | Leaf) -> None:
    if count > most:
        raise fault(
            "limit", where.span, f"this expands to more than {most} {what}", "split the rule"
        )


def _either(options: Sequence[list[Item]], where: Node | Leaf) -> list[Item]:
    _limit(sum(map(len, options)), MOST_ALTERNATIVES, "alternatives", where)
    return list(dict.fromkeys(chain.from_iterable(options)))


def _together(
    parts: Sequence[list[tuple[Item, ...]]], where: Node | Leaf
) -> list[tuple[Item, ...]]:
    if len(parts) == 1:
        return parts[0]
    _limit(prod(map(len, parts)), MOST_ALTERNATIVES, "alternatives", where)
    merged = [tuple(dict.fromkeys(chain.from_iterable(choice))) for choice in product(*parts)]
    _limit(max(map(len, merged)), MOST_TESTS, "tests", where)
    return merged
