"""Lists of names that are given at run time: reading and checking them."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from attrs import field, frozen

from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text
from cdpc.meaning.normalising import has_word, normalise
from cdpc.meaning.templates import TemplateError, expansions, is_template, parse_template

LONGEST_NAME = 500
"""In characters. It bounds the work at each place in a sentence, however the names overlap."""
MOST_FORMS = 1000

_KEYS = ("in", "out", "context", "metadata")  # hassil's metadata is no part of a meaning
_SHAPE = 'a string, or an object such as {"in": "dark blue", "out": "navy"}'


class EntryError(CdpcError):
    """An entry of a list is malformed."""


@frozen
class Entry:
    text: str
    value: Any = None
    """None stands for the words as the sentence has them."""
    context: Mapping[str, Any] = field(factory=dict)
    forms: tuple[str, ...] = field(eq=False, init=False)
    """The normalised texts that it matches."""

    @forms.default
    def _forms(self) -> tuple[str, ...]:
        """A name such as "Lamp (old)" matches as it stands, and also as a hassil template."""
        if len(self.text) > LONGEST_NAME:
            raise EntryError(f"a name may have {LONGEST_NAME} characters")
        texts = [self.text]
        if is_template(self.text):
            with suppress(TemplateError):
                texts[:0] = islice(expansions(parse_template(self.text)), MOST_FORMS + 1)
        if len(texts) > MOST_FORMS + 1:
            raise EntryError(f"a name may have {MOST_FORMS:,} forms")
        return tuple(map(normalise, filter(has_word, texts)))


def name_lists(data: object, source: str | Path = "lists") -> dict[str, tuple[Entry, ...]]:
    """From `{"NAME": [ENTRY, ...], ...}`. Values are copied, so `data` may change later."""
    if not isinstance(data, Mapping):
        cause = f'expected an object such as {{"color": ["red"]}}, not {reprlib.repr(data)}'
        raise InputError(source, None, cause)
    return {name: _entries(name, entries, source) for name, entries in data.items()}


def plain_context(context: object) -> dict[str, Any]:
    """A checked copy."""
    if not isinstance(context, Mapping):
        raise CdpcError(
            f'a context is an object such as {{"area": "hall"}}, not {reprlib.repr(context)}'
        )
    return dict(_plain(dict(context), "context"))


def read_lists(path: Path, read: Callable[[Path], str] = read_text) -> dict[str, list[Any]]:
    """The checked content of a JSON file of lists."""
    try:
        data = json.loads(read(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg} at column {error.colno}"
        raise InputError(path, error.lineno, cause) from None
    except (ValueError, RecursionError) as error:
        raise InputError(path, None, str(error)) from None
    name_lists(data, path)
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON's reader would keep only the last of two lists with one name."""
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"{name!r} is given twice in one object")
        members[name] = value
    return members


def _entries(name: object, items: object, source: str | Path) -> tuple[Entry, ...]:
    if not isinstance(name, str):
        raise InputError(source, None, f"the name of a list must be a string, not {name!r}")
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        cause = f"list {name!r} must be an array of entries, not {reprlib.repr(items)}"
        raise InputError(source, None, cause)
    entries = []
    for number, item in enumerate(items, 1):
        try:
            entries.append(_entry(item))
        except EntryError as error:
            cause = f"list {name!r}, entry {number} ({reprlib.repr(item)}): {error}"
            raise InputError(source, None, cause) from None
    return tuple(entries)


def _entry(item: object) -> Entry:
    entry = Entry(item, item) if isinstance(item, str) else _from_object(item)
    if not entry.forms:
        raise EntryError("the name is empty, or only punctuation")
    return entry


def _from_object(item: object) -> Entry:
    if not isinstance(item, Mapping):
        raise EntryError(f"an entry must be {_SHAPE}")
    for key in item:
        if key not in _KEYS:
            raise EntryError(f'{key!r} is not one of "in", "out" and "context"')
    if not isinstance(item.get("in"), str):
        raise EntryError('"in" must be a string: the words of the name')
    context = item.get("context")
    if context is not None and not isinstance(context, Mapping):
        raise EntryError('"context" must be an object')
    return Entry(item["in"], _plain(item.get("out"), "out"), _plain(dict(context or {}), "context"))


def _plain(value: object, key: str) -> Any:
    """A copy of JSON data."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dict) and {*map(type, value), *map(type, value.values())} <= {str}:
        return dict(value)  # the usual context, made quick
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise EntryError(f'"{key}" must be JSON data: {error}') from None
