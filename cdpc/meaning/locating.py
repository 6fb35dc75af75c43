"""Following each value of a meaning back to the words that gave it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import attrs

Path = tuple[str | int, ...]
Locate = Callable[[Any, int, int], Any]


@attrs.frozen(eq=False)
class _Scalar:
    """Stands for a constant, which has no identity of its own."""

    value: Any


class Locator:
    def __init__(self) -> None:
        self._places: dict[int, tuple[int, int, Any]] = {}
        """By identity. The value is kept, so that no other takes its identity."""

    def located(self, value: Any, start: int, end: int) -> Any:
        """What a phrase is to pass on as its meaning. The innermost phrase with a value counts."""
        if not isinstance(value, dict | list | _Scalar):
            value = _Scalar(value)
        self._places.setdefault(id(value), (start, end, value))
        return value

    def spans(
        self, value: Any, path: Path = (), around: tuple[int, int] = (0, 0)
    ) -> Iterator[tuple[Path, int, int]]:
        """A value that no phrase gave by itself has the span of the one that holds it."""
        start, end, *_ = self._places.get(id(value), around)
        yield path, start, end
        if isinstance(value, dict | list):
            for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self.spans(member, (*path, key), (start, end))
