"""Sets of features that are given, not tested: in readings, categories and `label`."""

from __future__ import annotations

from collections.abc import Iterable

from cdpc.compiler.patterns import PatternLowering
from cdpc.compiler.symbols import Symbols
from cdpc.language.diagnostics import fault
from cdpc.language.syntax import Leaf, leaves
from cdpc.program.formula import all_of
from cdpc.program.program import Category


class Bundles:
    def __init__(self, symbols: Symbols, patterns: PatternLowering) -> None:
        self.symbols, self.patterns = symbols, patterns
        self.categories: dict[str, Category] = {}
        for symbol in symbols.of_kind("tag", "label"):
            assert symbol.node is not None
            _, spelling, defaults = symbol.node.parts
            features: tuple[str, ...] = ()
            with symbols.reporting():
                features = self.values(leaves(defaults))
            kind = symbols.categories[symbol.name]
            printed = spelling.text if spelling else symbol.name
            self.categories[symbol.name] = Category(symbol.name, printed, kind, features)

    def values(self, names: Iterable[Leaf], *also: str) -> tuple[str, ...]:
        """Feature values, and symbols of the kinds in `also`. A definition gives all its values."""
        found: list[str] = []
        for name in names:
            symbol = self.symbols.resolve(name, "value", "definition", *also)
            found += self._defined(name) if symbol.kind == "definition" else [symbol.name]
        return tuple(dict.fromkeys(found))

    def _defined(self, name: Leaf) -> list[str]:
        tests = self.patterns.description(name, "current")[0]
        formula = all_of(test.formula for test in tests)
        values = [part.atom for part in (formula.parts if formula.op == "all" else (formula,))]
        if not all(value in self.symbols.feature_of for value in values):
            message = f"{name.text} is a test, not a plain list of features"
            raise fault("wrong-kind", name.span, message, "name the features to give")
        return values

    def rivals(self, values: Iterable[str]) -> tuple[str, ...]:
        """All values of the features that these values belong to."""
        features = dict.fromkeys(self.symbols.feature_of.get(value) for value in values)
        return tuple(v for feature in features if feature for v in self.symbols.values[feature])

    def reading(self, tag: Leaf, given: Iterable[str]) -> str:
        """A tag and its values, with the tag's own for the features left open."""
        category = self.categories[self.symbols.resolve(tag, "tag").name]
        values, feature_of = set(given), self.symbols.feature_of
        settled = set(map(feature_of.get, values))
        values.update(value for value in category.features if feature_of[value] not in settled)
        return " ".join([category.name, *sorted(values)])
