"""The machine's state as plain data."""

from __future__ import annotations

import attrs

from cdpc.machine.kernel.explaining import unknown_token
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.formula import FILLED, SHIFTED, has_atom
from cdpc.program.lexicon import MATCHED, PASSED
from cdpc.program.phrases import CONTINUES, EMBEDDED, inner_mark, opening_mark
from cdpc.program.program import CELLS

MOST_NODES = 12
MOST_WORDS = 5
_OWN = MATCHED, PASSED
"""The tags of words in patterns, which are shown as trees spell them."""


@attrs.frozen
class Reading:
    category: str
    """A tag, or a label with its functions."""
    features: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.category}({', '.join(self.features)})" if self.features else self.category


@attrs.frozen
class Item:
    """A word or a node, with the readings that it still has."""

    text: str
    """Its words, shortened in the middle if there are many."""
    start: int | None
    end: int | None
    readings: tuple[Reading, ...]

    def categories(self, features: bool = False) -> str:
        if features:
            return " | ".join(map(str, self.readings))
        return "|".join(dict.fromkeys(reading.category for reading in self.readings))

    def show(self, features: bool = False) -> str:
        return f"[{' '.join(filter(None, (self.text, self.categories(features))))}]"


class StateView:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.program = stepper, stepper.engine.grammar.program
        phrases = stepper.engine.grammar.phrases
        labels = {name: phrase.label for name, phrase in phrases.by_name.items()} if phrases else {}
        marks = {CONTINUES, EMBEDDED, *map(opening_mark, labels), *map(inner_mark, labels)}
        self._categories = {c.name: labels.get(c.name, c.name) for c in self.program.categories}
        self._categories |= {c.name: c.spelling for c in self.program.categories if c.name in _OWN}
        values = [v for feature in self.program.features for v in feature.values if v not in marks]
        children = [has_atom(name) for name, shown in self._categories.items() if name == shown]
        self._plain = [*values, SHIFTED]
        self._with_children = [*self._plain, FILLED, *children]
        self._with_children += map(has_atom, self.program.functions)

    def at(self, place: str, children: bool = False) -> Item | None:
        """What a place holds. `children` adds what a node has as children to its features."""
        return self._item(self.stepper.item_at(place), children)

    def buffer(self) -> list[Item]:
        return [item for item in map(self.at, CELLS) if item]

    def unknown_word(self) -> str | None:
        token = unknown_token(self.stepper.state)
        return None if token == at.NONE else self.stepper.sentence.tokens[token]

    def registers(self) -> dict[str, Item]:
        return {name: item for name in self.program.registers if (item := self.at(name))}

    @property
    def depth(self) -> int:
        return int(self.stepper.state.counters[at.DEPTH])

    def stack(self) -> list[Item]:
        """The innermost open nodes, ending with the current one."""
        nodes: list[Item] = []
        row = self.stepper.item_at("current")
        while len(nodes) < MOST_NODES and (node := self._item(row)):
            nodes.append(node)
            row = int(self.stepper.state.items[row, at.UP])
        return nodes[::-1]

    def packets(self) -> list[str]:
        """Those of the current node, without the ones that they use."""
        active = self.stepper.packets(self.stepper.item_at("current"))
        return [self.program.packets[packet].name for packet in active]

    def _item(self, row: int, children: bool = False) -> Item | None:
        kind, start, end = self.stepper.state.items[row, [at.KIND, at.START, at.END]].tolist()
        if kind == at.ABSENT:
            return None
        shown = self._with_children if children else self._plain
        readings = tuple(self._reading(atoms, shown) for atoms in self.stepper.readings(row))
        if start == at.NONE:
            return Item("(missing word)" if kind == at.STAND_IN else "", None, None, readings)
        return Item(self._words(start, end), start, end + 1, readings)

    def _words(self, first: int, last: int) -> str:
        tokens = self.stepper.sentence.tokens
        if last - first < MOST_WORDS:
            return " ".join(tokens[first : last + 1])
        return " ".join([*tokens[first : first + 2], "...", *tokens[last - 1 : last + 1]])

    def _reading(self, atoms: frozenset[str], shown: list[str]) -> Reading:
        category = min((self._categories[a] for a in atoms if a in self._categories), default="?")
        functions = [name for name in self.program.functions if name in atoms]
        return Reading("-".join([category, *functions]), tuple(n for n in shown if n in atoms))
