"""Sparing an editor the work that its last compile has done already."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """The last result of each piece of work, with the inputs that it came from."""

    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[object, Any]] = {}

    def result(self, work: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        if work not in self._last or self._last[work][0] != inputs:
            self._last[work] = inputs, compute()
        return self._last[work][1]
