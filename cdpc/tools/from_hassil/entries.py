"""A value of a hassil list as entries of a grammar's list, each of which is one short string."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import count, islice

from cdpc.meaning.lists import LONGEST_NAME, MOST_FORMS
from cdpc.meaning.templates import (
    DEEPEST,
    Group,
    ListReference,
    Part,
    RuleReference,
    Text,
    expansions,
    orders,
)
from cdpc.tools.from_hassil import literals
from cdpc.tools.from_hassil.intents import ListValue, Template

MOST_PARTS, MOST_ENTRIES = 100_000, 100


def entries(value: ListValue, rules: Mapping[str, Template]) -> list[str]:
    whole = _written_out(value.template, rules)
    pieces = list(islice(_pieces((whole,)), MOST_ENTRIES + 1))
    if len(pieces) > MOST_ENTRIES:
        raise value.template.place.fault("this value has too many forms; make it a rule")
    return [_entry(piece, value) for piece in pieces]


def _entry(parts: tuple[Part, ...], value: ListValue) -> str:
    entry, out = literals.words(*parts), literals.constant(value.out)
    # With no value, several forms mean the words as typed, and one form means itself.
    has_one_form = len(set(islice(expansions(Group((parts,))), MOST_FORMS))) == 1
    if out != (entry if has_one_form else "null"):
        entry += f" => {out}"
    return f"{entry} with {literals.constant(value.context)}" if value.context else entry


def _written_out(template: Template, rules: Mapping[str, Template]) -> Part:
    """With no rules, and no parts in any order."""
    place, parts = template.place, count()

    def written(part: Part, depth: int) -> Part:
        if depth > DEEPEST or next(parts) > MOST_PARTS:
            raise place.fault("this value is too large or deep, with its rules written out")
        if isinstance(part, ListReference):
            raise place.fault(f"a list's value cannot use the list {{{part.text}}}")
        if isinstance(part, RuleReference):
            if part.name not in rules:
                raise place.fault(f"there is no expansion rule <{part.name}>")
            return written(rules[part.name].group, depth)
        if isinstance(part, Text):
            return part
        sequences = orders(part) if part.any_order else part.sequences
        return Group(
            tuple(tuple(written(p, depth + 1) for p in s) for s in sequences), part.optional
        )

    return written(template.group, 0)


def _pieces(parts: tuple[Part, ...]) -> Iterator[tuple[Part, ...]]:
    """The sequence, split at its first choices until each piece is within a list's limits."""
    forms = sum(1 for _ in islice(expansions(Group((parts,))), MOST_FORMS + 1))
    groups = [(place, part) for place, part in enumerate(parts) if isinstance(part, Group)]
    if not groups or (forms <= MOST_FORMS and len(literals.words(*parts)) <= LONGEST_NAME):
        yield parts
        return
    place, group = groups[0]
    for choice in [*group.sequences, *[()] * group.optional]:
        yield from _pieces((*parts[:place], *choice, *parts[place + 1 :]))
