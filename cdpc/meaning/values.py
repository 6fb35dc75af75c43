"""Working out meanings from the parts of phrases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from cdpc.program.phrases import Meaning

ABSENT: Any = object()

Part = tuple[str, Any]
"""A name and a meaning."""


def copied(value: Any) -> Any:
    """So that a caller who changes one result changes no other."""
    return deepcopy(value) if isinstance(value, (dict, list)) else value


def evaluate(meaning: Meaning, parts: Sequence[Part], context: Mapping[str, Any]) -> Any:
    """JSON data, or ABSENT."""
    return _value(meaning, dict(parts), parts, context)


def _value(
    meaning: Meaning, last: dict[str, Any], parts: Sequence[Part], context: Mapping[str, Any]
) -> Any:
    op, operand = meaning
    if op == "part":
        return last.get(operand, ABSENT)
    if op == "constant":
        return operand
    if op == "object":
        fields = {}
        for key, member, is_spread in operand:
            value = _value(member, last, parts, context)
            if is_spread and isinstance(value, dict):
                fields.update(value)
            elif value is not ABSENT:
                fields[key] = value
        return fields
    if op == "list":
        return list(_members(operand, last, parts, context))
    if op == "context":
        return ABSENT if context.get(operand) is None else copied(context[operand])
    values = (_value(option, last, parts, context) for option in operand)
    return next((value for value in values if value is not ABSENT), ABSENT)


def _members(
    members: list[Any], last: dict[str, Any], parts: Sequence[Part], context: Mapping[str, Any]
) -> Iterator[Any]:
    for each, member, is_spread in members:
        chosen = [part for part in parts if part[0] == each] if each else [None]
        for part in chosen:
            if part is None:
                value = _value(member, last, parts, context)
            else:
                value = _value(member, last | {each: part[1]}, parts, context)
            if is_spread and isinstance(value, list):
                yield from value
            elif value is not ABSENT:
                yield value


def implied(meant: Sequence[Part], words: Any) -> Any:
    """The meaning of a phrase that states none, given those of its parts that have one."""
    if len(meant) == 1:
        return meant[0][1]
    by_name: dict[str, list[Any]] = {}
    for name, value in meant:
        by_name.setdefault(name, []).append(value)
    return {name: own[0] if len(own) == 1 else own for name, own in by_name.items()} or words
