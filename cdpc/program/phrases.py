"""A grammar's patterns and meanings as data. Each generated parser with patterns holds a copy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

Meaning = Any
"""An expression, which is one of

    ["constant", VALUE], ["part", NAME], ["context", KEY], ["or", [MEANING, ...]],
    ["object", [[KEY, MEANING, whether to spread it], ...]],
    ["list", [[the NAME of the parts to go through or None, MEANING, whether to spread it], ...]]
"""

CONTINUES = "(more)"
"""Marks a token that is no symbol of its own: it is skipped, or goes on with a word."""
EMBEDDED = "(embedded)"
"""Marks the first token of a phrase that written rules are to find ready made."""


def opening_mark(phrase: str) -> str:
    return f"<{phrase}"


def inner_mark(phrase: str) -> str:
    """Marks each token of a phrase but the first."""
    return f"+{phrase}"


class Edge(NamedTuple):
    symbol: str
    """A phrase's name, or a word in quotes."""
    target: int
    spaced: bool
    """Whether it must start where a word does."""
    name: str
    """What meanings call the part."""


class State(NamedTuple):
    edges: list[Edge]
    endings: list[tuple[int, bool]]
    """The alternatives that may end here, in order, each with whether a word must end too."""


class ContextTest(NamedTuple):
    key: str
    values: Sequence[Any] | None
    """None stands for any value."""
    wanted: bool


class Option(NamedTuple):
    """One alternative of a pattern."""

    tests: list[ContextTest]
    meaning: Meaning | None
    examples: list[str]
    line: int


OptionKey = tuple[str, int]
"""A pattern, and the number of one of its alternatives."""


class Phrase(NamedTuple):
    kind: str
    """pattern, list, number, text, or built: a word of the lexicon or a phrase that rules build."""
    label: str
    states: list[State]
    """A pattern's automaton. No edge leads to the first state, and nothing ends there."""
    options: list[Option]
    data: Any = None
    """A list's entries, a number's range, whether a text is verbatim, or a built one's packet."""


class Phrases(NamedTuple):
    by_name: dict[str, Phrase]
    """Each comes after those that it uses."""
    words: dict[str, str]
    """The spelling of each word in quotes."""
    starts: list[str]
    has_start_packets: bool
    embedded: list[str]
    """Those that written rules test for."""
    rule_meanings: dict[str, Meaning]
    language: str
    spacing: str
    skipped: list[str]
    skips_any: bool
    kept: list[str]
    """The strings of `keep`, and the language's negations."""
    preferred: list[str]
    glued: list[str]
    """The kinds of phrase that some pattern lets start inside a word or, for text, end there."""


def read_phrases(data: list[Any]) -> Phrases:
    """From JSON data, in which each tuple is a list."""
    by_name = {name: _phrase(*fields) for name, fields in data[0].items()}
    return Phrases(by_name, *data[1:])


def _phrase(kind: str, label: str, states: list[Any], options: list[Any], data: Any) -> Phrase:
    return Phrase(
        kind,
        label,
        [State(list(map(Edge._make, edges)), endings) for edges, endings in states],
        [Option(list(map(ContextTest._make, tests)), *rest) for tests, *rest in options],
        data,
    )
