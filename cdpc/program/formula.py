"""Boolean descriptions of one reading.

A reading is a set of atoms: its tag or label, its features, and the kinds spelled below.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Literal

import attrs

EMPTY = "empty"
"""The one atom of a place that holds nothing."""
PHRASE = "phrase"
"""On every constituent, as opposed to a word."""
FILLED = "filled"
"""On a constituent that has a child."""
SHIFTED = "shifted"
"""On an open node that was created at the 2nd or 3rd cell."""
BUILT_IN = (EMPTY, PHRASE, FILLED, SHIFTED)


def word_atom(word: str) -> str:
    return f'"{word}"'


def is_word_atom(name: str) -> bool:
    return name.startswith('"')


def has_atom(category: str) -> str:
    return f"has {category}"


def packet_atom(packet: str) -> str:
    return f"packet {packet}"


def is_packet_atom(name: str) -> bool:
    return name.startswith(packet_atom(""))


@attrs.frozen(cache_hash=True)
class Formula:
    op: Literal["is", "not", "all", "any"]
    parts: tuple[Formula, ...] = ()
    atom: str = ""

    def holds(self, reading: Container[str]) -> bool:
        if self.op == "is":
            return self.atom in reading
        if self.op == "not":
            return not self.parts[0].holds(reading)
        combine = all if self.op == "all" else any
        return combine(part.holds(reading) for part in self.parts)

    def atoms(self) -> Iterator[str]:
        if self.op == "is":
            yield self.atom
        for part in self.parts:
            yield from part.atoms()

    def required_words(self) -> list[str]:
        """Quoted words of which a reading must be one; none if other words may do."""
        if self.op in ("is", "not"):
            return [self.atom] if is_word_atom(self.atom) else []
        lists = [part.required_words() for part in self.parts]
        if self.op == "all":
            return min(filter(None, lists), key=len, default=[])
        return list(dict.fromkeys(chain.from_iterable(lists))) if all(lists) else []

    def __str__(self) -> str:
        if self.op == "is":
            return self.atom
        parts = [f"({p})" if p.op in ("all", "any") else str(p) for p in self.parts]
        if self.op == "not":
            return f"not {parts[0]}"
        return (", " if self.op == "all" else " | ").join(parts)


@lru_cache(maxsize=4096)  # shared atoms hash and compare far more quickly
def atom(name: str) -> Formula:
    return Formula("is", atom=name)


def negation(formula: Formula) -> Formula:
    return formula.parts[0] if formula.op == "not" else Formula("not", (formula,))


def all_of(parts: Iterable[Formula]) -> Formula:
    return _flattened("all", parts)


def any_of(parts: Iterable[Formula]) -> Formula:
    return _flattened("any", parts)


def _flattened(op: Literal["all", "any"], parts: Iterable[Formula]) -> Formula:
    flat = (inner for part in parts for inner in (part.parts if part.op == op else (part,)))
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else Formula(op, distinct)
