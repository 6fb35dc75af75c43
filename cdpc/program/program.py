"""The Program: a grammar after checking, with every name resolved and every macro expanded."""

from __future__ import annotations

from typing import Literal

import attrs

from cdpc.language.diagnostics import Span
from cdpc.program.formula import Formula, all_of, any_of, atom, packet_atom

CELLS = ("1st", "2nd", "3rd")
NODES = ("current", "parent", "clause", "last")
MOST_READINGS = 30


@attrs.frozen
class Category:
    """A word tag or a phrase label."""

    name: str
    spelling: str
    kind: Literal["tag", "phrase", "clause"]
    features: tuple[str, ...] = ()
    """What a word or node of this category has unless it is given another value."""


@attrs.frozen
class Feature:
    """A flag is a feature whose only value is its name."""

    name: str
    values: tuple[str, ...]


@attrs.frozen
class Test:
    """One demand on a place.

    All `is` tests on a cell must hold of the same reading, and firing keeps only such readings.
    `maybe` asks for some reading and `never` for none; neither narrows.
    """

    __test__ = False  # not for pytest to collect

    place: str
    mode: Literal["is", "maybe", "never"]
    formula: Formula
    wording: str = attrs.field(default="", eq=False)
    """What the test wants, for messages."""

    def __str__(self) -> str:
        if self.mode == "is":
            return f"{self.place} [{self.formula}]"
        inner = f"({self.formula})" if self.formula.parts else self.formula
        return f"{self.place} [{self.mode} {inner}]"


@attrs.frozen
class Agreement:
    """Two places agree if they share a value of the feature, or either has none."""

    left: str
    right: str
    feature: str
    wanted: bool = True

    def __str__(self) -> str:
        verb = "agree" if self.wanted else "disagree"
        return f"{verb}({self.left}, {self.right}, {self.feature})"


@attrs.frozen
class Action:
    """One step of a rule. Each kind uses these fields:

    create      name (label), shift (cells left behind)
    wrap        name (label)
    relabel     name (label)
    attach, drop, finish
    insert      name (text), source (antecedent, if bound)
    change      place, removed, added; packets are atoms of their node, so this activates too
    copy        place, source, removed (all values of the copied features)
    set         place, name (register), source (none to clear it)
    """

    op: Literal[
        "create", "wrap", "relabel", "attach", "drop", "finish", "insert", "change", "copy", "set"
    ]
    name: str = ""
    place: str = ""
    source: str = ""
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    shift: int = 0
    clears_packets: bool = False


@attrs.frozen
class Pattern:
    tests: tuple[Test, ...]
    agreements: tuple[Agreement, ...] = ()
    written: int = 0
    """Which of the rule's written patterns this one was expanded from."""

    def description(self, place: str) -> Formula:
        """What one reading of the place must satisfy."""
        return all_of(t.formula for t in self.tests if t.place == place and t.mode == "is")


@attrs.frozen
class Rule:
    name: str
    packet: str
    priority: int
    patterns: tuple[Pattern, ...]
    preconditions: tuple[Test, ...]
    """What the actions need in order to be legal."""
    actions: tuple[Action, ...]
    message: str | None
    examples: tuple[str, ...]
    text: str
    span: Span
    origin: str = ""
    """The pattern, list, number or text that it was compiled from, if it was not written."""

    @property
    def shown_name(self) -> str:
        """A name that the grammar's writer knows."""
        return self.origin or self.name


@attrs.frozen
class Template:
    """One alternative of one rule."""

    rule: Rule
    alternative: int

    @property
    def pattern(self) -> Pattern:
        return self.rule.patterns[self.alternative]

    @property
    def title(self) -> str:
        return f"a step of {self.rule.origin}" if self.rule.origin else f"rule {self.name}"

    @property
    def name(self) -> str:
        several = len(self.rule.patterns) > 1
        return f"{self.rule.name}/{self.alternative + 1}" if several else self.rule.name


@attrs.frozen
class Packet:
    name: str
    activators: tuple[str, ...]
    """The packets that bring its rules into play: itself, and all that use it."""
    ordered: bool
    span: Span
    origin: str = ""
    """As for a rule."""

    @property
    def active(self) -> Formula:
        return any_of(atom(packet_atom(name)) for name in self.activators)


@attrs.frozen
class Program:
    name: str
    categories: tuple[Category, ...]
    functions: tuple[str, ...]
    features: tuple[Feature, ...]
    words: tuple[str, ...]
    """The words that patterns name, folded."""
    registers: tuple[str, ...]
    inherited: tuple[str, ...]
    """The registers and features that a new node takes from its parent."""
    packets: tuple[Packet, ...]
    start: tuple[str, ...]
    fragment: str | None
    """The label that holds the pieces of a sentence that did not come together."""
    rules: tuple[Rule, ...]
    """In their total order: by priority, then as written, imports first."""
    fallback: str | None = None
    """The model for what the rules do not cover: a bundled name, or a path from the grammar."""

    @property
    def places(self) -> tuple[str, ...]:
        return CELLS + NODES + self.registers

    @property
    def templates(self) -> list[Template]:
        return [Template(rule, n) for rule in self.rules for n in range(len(rule.patterns))]

    @property
    def inherited_values(self) -> list[str]:
        return [v for f in self.features if f.name in self.inherited for v in f.values]
