"""Lowering meanings, and the constants that other declarations hold."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from typing import Any

from cdpc.language.diagnostics import fault, suggest
from cdpc.language.syntax import Leaf, Node
from cdpc.meaning.values import evaluate
from cdpc.program.phrases import Meaning

_WORDS = {"true": True, "false": False, "null": None}
_NUMBER = re.compile(r"[0-9]{1,30}(\.[0-9]+)?([eE]-?[0-9]+)?")


def lower_meaning(node: Node | Leaf, parts: Collection[str]) -> Meaning:
    """`parts` are the names that it may use."""
    if isinstance(node, Leaf):
        return ["constant", node.text]
    match node.kind:
        case "meaning":
            options = [lower_meaning(part, parts) for part in node.parts]
            return options[0] if len(options) == 1 else ["or", options]
        case "object":
            return ["object", [_member(part, parts) for part in node.parts]]
        case "array":
            return ["list", [_member(part, parts) for part in node.parts]]
        case "negative":
            return ["constant", -number(node.parts[0])]
    return _dotted(node, parts)


def _dotted(node: Node, parts: Collection[str]) -> Meaning:
    first, second = node.parts
    if first.text == "context" and second:
        return ["context", second.text]
    if first.text in _WORDS and not second:
        return ["constant", _WORDS[first.text]]
    if match := _NUMBER.fullmatch(f"{first.text}.{second.text}" if second else first.text):
        value = float(match[0]) if match[1] or match[2] else int(match[0])
        if not math.isfinite(value):
            raise fault("limit", node.span, "this number is too large", "write it as a string")
        return ["constant", value]
    if second:
        message = "a dot stands only in a number or after `context`"
        raise fault("syntax", node.span, message, f"write {second.text} alone to use that part")
    return _part(first, parts)


def _part(name: Leaf, parts: Collection[str]) -> Meaning:
    if name.text not in parts:
        remedy = suggest(name.text, parts, "name a part of this alternative, or quote a constant")
        raise fault("undeclared", name.span, f"there is no part {name.text} here", remedy)
    return ["part", name.text]


def _member(node: Node, parts: Collection[str]) -> list[Any]:
    first = node.parts[0]
    if node.kind == "spread":
        return [first.text, _part(first, parts), True]
    second = node.parts[1]
    if node.kind == "field":
        return [first.text, lower_meaning(second, parts) if second else _part(first, parts), False]
    meaning = lower_meaning(first, parts)
    repeated = _part(second, parts) if second else meaning
    return [repeated[1] if repeated[0] == "part" else None, meaning, False]


def constant(node: Node | Leaf) -> Any:
    """The value of a meaning that can use no part and no context."""
    meaning = lower_meaning(node, ())
    if _uses_context(meaning):
        raise fault("syntax", node.span, "there is no context here", "write a constant")
    return evaluate(meaning, [], {})


def _uses_context(meaning: Meaning) -> bool:
    op, operand = meaning
    if op in ("object", "list"):
        return any(_uses_context(member[1]) for member in operand)
    return op == "context" or (op == "or" and any(map(_uses_context, operand)))


def number(node: Node | Leaf, whole: bool = False) -> Any:
    value = constant(node)
    if type(value) not in ((int,) if whole else (int, float)):
        wanted = "a whole number" if whole else "a number"
        raise fault("syntax", node.span, f"this is not {wanted}", f"write {wanted} in digits")
    return value
