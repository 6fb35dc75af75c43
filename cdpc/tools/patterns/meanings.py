"""Showing and comparing meanings."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from cdpc.meaning.values import ABSENT


class Change(NamedTuple):
    path: str
    """Such as `slots.area` or `[0].size`; empty for the whole meaning."""
    old: Any
    """ABSENT if there is no such key or member."""
    new: Any


def shown(meaning: Any) -> str:
    return json.dumps(meaning, ensure_ascii=False)


def changes(old: Any, new: Any, path: str = "") -> Iterator[Change]:
    """As in JSON, the order of keys is free, 1 is 1.0, and `true` is no number."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{path}.{key}" if path else key
            yield from changes(old.get(key, ABSENT), new.get(key, ABSENT), inner)
    elif isinstance(old, list) and isinstance(new, list):
        for number, (before, now) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            yield from changes(before, now, f"{path}[{number}]")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield Change(path, old, new)


def differ(old: Any, new: Any) -> bool:
    return any(changes(old, new))


def change_lines(old: Any, new: Any) -> Iterator[str]:
    """`-` for each old value that differs, and `+` for each new one."""
    for path, *values in changes(old, new):
        for sign, value in zip("-+", values, strict=True):
            if value is not ABSENT:
                yield f"{sign} {path}: {shown(value)}" if path else f"{sign} {shown(value)}"
