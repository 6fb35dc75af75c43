"""Sending a parser to another process: its class and what it was built from, never a path."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import threading
from functools import lru_cache
from typing import Any

import attrs

_SETTING_TYPES = (str, int, float, type(None))


@attrs.frozen
class _Recipe:
    kind: type[Shippable]
    arguments: bytes = attrs.field(hash=False)  # comparing megabytes is quicker than hashing them


class Shippable:
    """Pickles as its constructor's arguments, since engines hold locks, caches and scratch space.

    Public attributes that are strings or numbers go along, so a setting changed later is kept.
    """

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]
    _recipe: _Recipe | None = None

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        made = super().__new__(cls)
        made._arguments = arguments, options
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        self._recipe = self._recipe or _Recipe(type(self), pickle.dumps(self._arguments))
        return _rebuild, (self._recipe,), self._settings()

    def _settings(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name[0] != "_" and isinstance(value, _SETTING_TYPES)
        }


def _rebuild(recipe: _Recipe) -> Shippable:
    copy = recipe.kind.__new__(recipe.kind)
    vars(copy).update(vars(_built(recipe, threading.get_ident())))
    return copy


@lru_cache(maxsize=os.cpu_count() or 1)
def _built(recipe: _Recipe, thread: int) -> Shippable:
    """Cached, as a pool sends the parser with every task; by thread, as an engine has a lock."""
    arguments, options = pickle.loads(recipe.arguments)
    built = recipe.kind(*arguments, **options)
    built._recipe = recipe
    return built


def content_digest(value: object) -> str:
    """The same in every process for equal parsers and plain values, which a pickle is not."""
    stream = io.BytesIO()
    pickler = _CanonicalPickler(stream, protocol=5)
    pickler.fast = True  # no memo, so it does not matter which equal objects are one object
    pickler.dump(value)
    return hashlib.sha256(stream.getbuffer()).hexdigest()


class _CanonicalPickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(content_digest, value))
        if isinstance(value, Shippable):
            return type(value).__qualname__, value._arguments, value._settings()
        return None
