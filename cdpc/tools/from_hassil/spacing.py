"""Moving spaces to where a reader expects them, without changing what a template matches.

hassil's writers put spaces inside brackets: `[die ]Lampe[ <hier>]`. Spaces in a row count as one,
so where every match has a space, one may be written, and the spaces beside it may go.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import evolve

from cdpc.meaning.templates import SPACE, Group, Part, RuleReference, Text, leaves
from cdpc.tools.from_hassil.resolving import Grammar, Slot


class _Edges(NamedTuple):
    """Whether a part may be empty, and whether it otherwise always starts and ends with a space."""

    may_be_empty: bool
    starts: bool
    ends: bool


def tidied(grammar: Grammar) -> Grammar:
    tidier = _Tidier(grammar.rules)
    sentences = {
        block: [tidier.group(group, True, True) for group in groups]
        for block, groups in grammar.sentences.items()
    }
    rules = {name: tidier.rule(name) for name in reversed(grammar.rules)}  # after all its uses
    return evolve(grammar, sentences=sentences, rules=dict(reversed(rules.items())))


class _Tidier:
    """`left` and `right` say whether a space is written on that side of a part."""

    def __init__(self, rules: dict[str, Group]) -> None:
        self._rules = rules
        self._sides = dict.fromkeys(rules, (True, True))
        self._rule_edges: dict[str, _Edges] = {}
        for name, body in rules.items():
            self._rule_edges[name] = self._edges(body)

    def rule(self, name: str) -> Group:
        return self.group(self._rules[name], *self._sides[name])

    def group(self, group: Group, left: bool, right: bool) -> Group:
        if group.any_order:
            left = right = True
        sequences = tuple(self._sequence(one, left, right) for one in group.sequences)
        (inner, *more), *others = sequences
        if isinstance(inner, Group) and not more and not others:
            return evolve(inner, optional=inner.optional or group.optional)
        return evolve(group, sequences=sequences)

    def _sequence(self, sequence: tuple[Part, ...], left: bool, right: bool) -> tuple[Part, ...]:
        parts = list(_flattened(sequence))
        edges = list(map(self._edges, parts))
        before = _spaced(left, ((e.may_be_empty, e.ends) for e in edges))
        after = _spaced(right, ((e.may_be_empty, e.starts) for e in reversed(edges)))[::-1]
        inner = [
            before[gap] or after[gap] or _is_number(parts[gap - 1]) for gap in range(1, len(parts))
        ]
        gaps = [left, *inner, right]
        found: list[Part] = []
        for place, part in enumerate(parts):
            if _is_blank(part) and (gaps[place] or gaps[place + 1]):
                gaps[place + 1] = True
                if not found and not left:
                    found.append(SPACE)
                continue
            if gaps[place] and found and found[-1] != SPACE:
                found.append(SPACE)
            found.append(self._part(part, gaps[place], gaps[place + 1]))
        if not found or (gaps[-1] and not right and found[-1] != SPACE):
            found.append(SPACE)
        return tuple(found)

    def _part(self, part: Part, left: bool, right: bool) -> Part:
        if isinstance(part, RuleReference):
            was_left, was_right = self._sides[part.name]
            self._sides[part.name] = was_left and left, was_right and right
        return self.group(part, left, right) if isinstance(part, Group) else part

    def _edges(self, part: Part) -> _Edges:
        if isinstance(part, RuleReference):
            return self._rule_edges[part.name]
        if isinstance(part, Text):
            return _Edges(False, part.text[0].isspace(), part.text[-1].isspace())
        if not isinstance(part, Group):
            return _Edges(False, False, False)
        if part.any_order:
            return _Edges(part.optional, True, True)
        rows = [list(map(self._edges, sequence)) for sequence in part.sequences]
        return _Edges(
            part.optional or any(all(e.may_be_empty for e in row) for row in rows),
            all(_spaced(True, ((e.may_be_empty, e.starts) for e in row[::-1]))[-1] for row in rows),
            all(_spaced(True, ((e.may_be_empty, e.ends) for e in row))[-1] for row in rows),
        )


def _spaced(outside: bool, parts: Iterable[tuple[bool, bool]]) -> list[bool]:
    """Before the parts and after each: whether every match has just passed a space."""
    found = [outside]
    for may_be_empty, leaves_a_space in parts:
        found.append(leaves_a_space and (found[-1] or not may_be_empty))
    return found


def _flattened(sequence: tuple[Part, ...]) -> Iterator[Part]:
    """With each space a part of its own, and no brackets that do nothing."""
    for part in sequence:
        if isinstance(part, Text):
            pieces = re.findall(r"\s+|\S+", part.text)
            yield from (SPACE if piece.isspace() else Text(piece) for piece in pieces)
        elif isinstance(part, Group) and len(part.sequences) == 1 and not part.optional:
            yield from _flattened(part.sequences[0])
        else:
            yield part


def _is_blank(part: Part) -> bool:
    return all(isinstance(leaf, Text) and leaf.text.isspace() for leaf in leaves(part))


def _is_number(part: Part) -> bool:
    """No space is needed after a number, so one may always be written."""
    return isinstance(part, Slot) and part.is_number
