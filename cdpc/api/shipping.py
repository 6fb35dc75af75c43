"""Sending a parser to another process: its class and what it was built from, never a path."""

from __future__ import annotations

import hashlib
import io
import pickle
import threading
from typing import Any

_SETTING_TYPES = (str, int, float, type(None))
_latest = threading.local()


class Shippable:
    """Pickles as its constructor's arguments, since engines hold locks, caches and scratch space.

    Public attributes that are strings or numbers go along, so a setting changed later is kept.
    """

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]
    _packed: bytes | None = None

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        made = super().__new__(cls)
        made._arguments = arguments, options
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        if self._packed is None:
            self._packed = pickle.dumps(self._arguments)
        return _rebuild, (type(self), self._packed), self._settings()

    def _settings(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name[0] != "_" and isinstance(value, _SETTING_TYPES)
        }


def _rebuild(kind: type[Shippable], packed: bytes) -> Shippable:
    """A pool sends the parser with every task, so each thread keeps the last one that it built."""
    if getattr(_latest, "key", None) != (kind, packed):
        arguments, options = pickle.loads(packed)
        _latest.built = kind(*arguments, **options)
        _latest.built._packed, _latest.key = packed, (kind, packed)
    copy = kind.__new__(kind)
    vars(copy).update(vars(_latest.built))
    return copy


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
