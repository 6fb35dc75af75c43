"""Writing a user's text and data so that the grammar language reads them back unchanged."""

from __future__ import annotations

import json
import re
from decimal import Decimal
from typing import Any

from cdpc.meaning.templates import Group, Part, Text

_NAME = re.compile(r"[^\W\d][\w-]*")
_KEYWORDS = {"where", "example", "from", "true", "false", "null", "context", "not", "or", "for"}


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text not in _KEYWORDS


def name_like(text: str) -> str:
    """The text if it is a name, or else a name that looks like it."""
    name = re.sub(r"[^\w-]+", "_", text).strip("-") or "_"
    if name in _KEYWORDS:
        return f"{name}_"
    return name if is_name(name) else f"_{name}"


def string(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return f'"{escaped}"'


def key(text: str) -> str:
    return text if is_name(text) else string(text)


def constant(value: Any) -> str:
    if isinstance(value, str):
        return string(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key(k)}: {constant(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(constant, value)) + "]"
    return f"{Decimal(repr(value)):f}" if isinstance(value, float) else json.dumps(value)


def words(*parts: Part) -> str:
    """The string that matches these parts, which hold no reference and no parts in any order."""
    return string("".join(map(_inside_string, parts)))


def _inside_string(part: Part) -> str:
    if isinstance(part, Text):
        return re.sub(r"[\\()\[\]|]", r"\\\g<0>", re.sub(r"\s+", " ", part.text))
    assert isinstance(part, Group)
    inside = "|".join("".join(map(_inside_string, sequence)) for sequence in part.sequences)
    if part.optional:
        return f"[{inside}]"
    return f"({inside})" if len(part.sequences) > 1 else inside
