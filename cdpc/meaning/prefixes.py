"""Finding which of many strings stand at a place in a text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


class PrefixTable(Generic[T]):
    """Does a trie's job by binary search, which is far quicker to build.

    A string that starts the text also starts every string that sorts between the two. So the
    answers are among the prefixes of the last string that does not sort after the text.
    """

    def __init__(self, values: Mapping[str, T]) -> None:
        self._strings = sorted(values)
        self._longest = max(map(len, values), default=0)
        self._prefixes: list[list[tuple[str, T]]] = [[]]
        for string in self._strings:
            shorter = [pair for pair in self._prefixes[-1] if string.startswith(pair[0])]
            self._prefixes.append([*shorter, (string, values[string])])

    def at(self, text: str, start: int) -> list[tuple[int, T]]:
        """The end and value of each string that stands at `start`, shortest first."""
        rest = text[start : start + self._longest]
        found = []
        for string, value in self._prefixes[bisect_right(self._strings, rest)]:
            if not rest.startswith(string):
                break
            found.append((start + len(string), value))
        return found
