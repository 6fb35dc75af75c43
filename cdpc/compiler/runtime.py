"""The symbolic machine that each generated parser holds a copy of.

It tests readings directly and shares no code with the kernel, so that each checks the other.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from cdpc.program.lexicon import MATCHED_TAGS, Lexicon, opens_sentence
from cdpc.text.spelling import fold

CELLS = ("1st", "2nd", "3rd")
Description = Callable[[set[str]], bool]


class RuleLoop(Exception):
    """The rules used up their steps without getting through the words."""


class Item:
    """A word, a trace or a node. Only a word in the buffer can have several readings."""

    def __init__(self, readings: list[set[str]], label: str = "", text: str | None = None) -> None:
        self.readings, self.label, self.text = readings, label, text
        self.children: list[Item] = []
        self.attached_to: Item | None = None
        self.children_with: Counter[str] = Counter()
        self.registers: dict[str, Item] = {}
        self.clause: Item | None = None
        self.held: list[Item] = []
        self.antecedent: Item | None = None
        self.has_trace = False

    def settle(self) -> set[str]:
        del self.readings[1:]
        return self.readings[0]


class Machine:
    """A stack of open nodes, and a buffer whose first cell is at the end of the list."""

    def __init__(self, grammar: Grammar, words: list[Item]) -> None:
        self.grammar = grammar
        self.buffer = words[::-1]
        self.stack = [Item([{"empty", *(f"packet {name}" for name in grammar.start)}])]
        self.words_taken = 0
        self.root: Item | None = None
        self.nothing = Item([{"empty"}])

    def at(self, place: str) -> Item:
        node = self.stack[-1]
        if place in CELLS:
            position = CELLS.index(place)
            item = self.buffer[-1 - position] if position < len(self.buffer) else None
        elif place == "current":
            item = node
        elif place == "parent":
            item = self.stack[-2] if len(self.stack) > 1 else None
        elif place == "clause":
            item = node.clause
        elif place == "last":
            item = node.children[-1] if node.children else None
        else:
            item = node.registers.get(place)
        return item or self.nothing

    def some(self, place: str, description: Description) -> bool:
        return any(map(description, self.at(place).readings))

    def narrow(
        self, cells: dict[str, Description], *agreements: tuple[str, str, str, bool]
    ) -> bool:
        """Keep the readings that fit the descriptions and agree; if there are none, fail."""
        places = list(dict.fromkeys([*cells, *(place for a in agreements for place in a[:2])]))
        options = [
            filter(cells.get(place, lambda _: True), self.at(place).readings) for place in places
        ]
        choices = [dict(zip(places, choice, strict=True)) for choice in product(*options)]
        for left, right, feature, wanted in agreements:
            choices = [c for c in choices if self._agree(c[left], c[right], feature) == wanted]
        for place in places if choices else ():
            item = self.at(place)
            item.readings = [r for r in item.readings if any(r is c[place] for c in choices)]
        return bool(choices)

    def _agree(self, left: set[str], right: set[str], feature: str) -> bool:
        values = self.grammar.features[feature]
        return bool(left & right & values) or not left & values or not right & values

    def create(self, label: str, shift: int = 0) -> None:
        parent = self.stack[-1]
        node = Item([{"phrase", label} | parent.settle() & self.grammar.inherited_features], label)
        inherited = self.grammar.inherited_registers
        node.registers = {
            name: item for name, item in parent.registers.items() if name in inherited
        }
        node.clause = node if label in self.grammar.clauses else parent.clause
        node.held = [self.buffer.pop() for _ in range(shift)]
        if shift:
            node.settle().add("shifted")
        self.stack.append(node)

    def wrap(self, label: str) -> None:
        shift = len(self.stack[-1].held)
        self.drop()
        self.create(label, shift)
        self.attach()

    def relabel(self, label: str) -> None:
        node = self.stack[-1]
        self.change("current", [node.label], [label])
        node.label = label
        node.clause = node if label in self.grammar.clauses else self.stack[-2].clause

    def attach(self) -> None:
        child = self.buffer.pop()
        self.words_taken += child.text is not None
        self._adopt(child)

    def _adopt(self, child: Item) -> None:
        self.stack[-1].settle().add("filled")
        self.stack[-1].children.append(child)
        child.attached_to = self.stack[-1]
        self._count(child, +1)

    def _count(self, child: Item, step: int) -> None:
        """`has X` holds of a node while it counts a child with X."""
        if node := child.attached_to:
            for name in child.settle() & self.grammar.printed:
                node.children_with[name] += step
                update = node.settle().add if node.children_with[name] else node.settle().discard
                update(f"has {name}")

    def drop(self) -> None:
        node = self.stack.pop()
        node.settle().discard("shifted")
        self.buffer += [node, *reversed(node.held)]

    def finish(self) -> None:
        self.root = self.stack.pop()

    def insert(self, text: str, bound_to: str | None = None) -> None:
        trace = Item([set()], "-NONE-", text)
        if bound_to and self.at(bound_to).label and self.at(bound_to).text is None:
            trace.antecedent = self.at(bound_to)
            trace.antecedent.has_trace = True
        self._adopt(trace)

    def change(self, place: str, remove: Iterable[str] = (), add: Iterable[str] = ()) -> None:
        if (item := self.at(place)) is not self.nothing:
            self._count(item, -1)
            item.settle().difference_update(remove)
            item.settle().update(add)
            self._count(item, +1)

    def switch_to(self, packets: Iterable[str]) -> None:
        active = [name for name in self.stack[-1].settle() if name.startswith("packet ")]
        self.change("current", active, packets)

    def copy(self, values: Sequence[str], source: str, target: str) -> None:
        self.change(target, values, self.at(source).readings[0].intersection(values))

    def set_register(self, register: str, source: str, owner: str) -> None:
        if self.at(owner) is not self.nothing:
            self.at(source).settle()
            self.at(owner).registers[register] = self.at(source)

    def clear_register(self, register: str) -> None:
        self.stack[-1].registers.pop(register, None)


class Grammar:
    def __init__(self, declarations: dict[str, Any], lexicon: dict[str, Any]) -> None:
        self.start: list[str] = declarations["start"]
        self.spellings: dict[str, str] = declarations["spellings"]
        self.functions: list[str] = declarations["functions"]
        self.printed = {*self.spellings, *self.functions}
        self.clauses = set(declarations["clauses"])
        self.features = {name: set(values) for name, values in declarations["features"].items()}
        self.inherited_features = set(declarations["inherited features"])
        self.inherited_registers = set(declarations["inherited registers"])
        self.activators: dict[str, list[str]] = declarations["activators"]
        self.steps_at_start, self.steps_per_word = declarations["steps"]
        self.lexicon = Lexicon(lexicon)
        self.rules: list[tuple[str, str, Callable[[Machine], bool]]] = []
        self.in_play: dict[str, list[int]] = {f"packet {name}": [] for name in self.activators}

    def add_rules(self, rules: list[tuple[str, str, Callable[[Machine], bool]]]) -> None:
        self.rules = rules
        for number, (_, packet, _) in enumerate(rules):
            for activator in self.activators[packet]:
                self.in_play[f"packet {activator}"].append(number)

    def machine(self, tokens: Sequence[str], pins: Sequence[str | None] | None = None) -> Machine:
        words = []
        for position, token in enumerate(tokens):
            initial = position == 0 or opens_sentence(tokens[position - 1])
            readings = self.lexicon.readings(token, initial, pins[position] if pins else None)
            own = [] if readings[0][0] in MATCHED_TAGS else [f'"{fold(token)}"']
            words.append(Item([{*reading, *own} for reading in readings], text=token))
        return Machine(self, words)

    def step(self, machine: Machine) -> str | None:
        """Fire the first rule in play that matches, and return its name."""
        current = machine.stack[-1].settle()
        for number in sorted({n for atom in current for n in self.in_play.get(atom, ())}):
            name, _, fire = self.rules[number]
            if fire(machine):
                return name
        return None

    def parse(self, tokens: Sequence[str], pins: Sequence[str | None] | None = None) -> str | None:
        """The tree in Penn brackets, or None if the rules do not parse the tokens."""
        machine, steps, rule = self.machine(tokens, pins), 0, None
        while machine.root is None:
            if not machine.buffer and len(machine.stack) == 1:
                return None
            if steps >= self.steps_at_start + self.steps_per_word * machine.words_taken:
                raise RuleLoop(f"rule {rule} loops")
            if (rule := self.step(machine)) is None:
                return None
            steps += 1
        return self.brackets(machine.root)

    def brackets(self, root: Item) -> str:
        indices: dict[Item, int] = {}

        def index(node: Item | None) -> str:
            if node is None or not node.has_trace:
                return ""
            return f"-{indices.setdefault(node, len(indices) + 1)}"

        pieces: list[str] = []
        pending: list[Item | None] = [root]
        while pending:
            item = pending.pop()
            if item is None:
                pieces.append(")")
            elif item.text is None:
                functions = "".join(f"-{name}" for name in self.functions if name in item.settle())
                pieces.append(f" ({self.spellings[item.label]}{functions}{index(item)}")
                pending += [None, *reversed(item.children)]
            else:
                tags = (self.spellings[name] for name in item.settle() if name in self.spellings)
                text = item.text.replace("(", "-LRB-").replace(")", "-RRB-")
                pieces.append(f" ({item.label or next(tags, 'X')} {text}{index(item.antecedent)})")
        return "".join(pieces)[1:]

    def main(self) -> None:
        """Parse the arguments, or else each line of standard input. `can/MD` pins a tag."""
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as lines:
            for line in [" ".join(sys.argv[1:])] if len(sys.argv) > 1 else lines:
                if "\0" in line:
                    sys.exit("this is not UTF-8 text: it holds a NUL, as UTF-16 does")
                pairs = [self._unpin(token) for token in line.replace("\ufeff", "").split()]
                try:
                    tree = self.parse([word for word, _ in pairs], [pin for _, pin in pairs])
                except RuleLoop as loop:
                    print(loop, file=sys.stderr)
                    tree = None
                print(tree or "", flush=True)

    def _unpin(self, token: str) -> tuple[str, str | None]:
        word, _, tag = token.rpartition("/")
        return (word, tag) if word and tag in self.lexicon.bare else (token, None)
