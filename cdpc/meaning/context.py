"""Contexts as integers, so that the search can carry and test them."""

from __future__ import annotations

from collections.abc import Container, Hashable, Mapping
from typing import Any

from cdpc.program.phrases import ContextTest, Phrase

CONTEXT_BITS = 63

_ABSENT, _OTHER = range(2)


def unwrapped(context: Mapping[str, Any]) -> dict[str, Any]:
    """As in hassil, an object may hold the value under "value"."""
    return {
        key: value.get("value", value) if isinstance(value, dict) else value
        for key, value in context.items()
    }


class ContextCode:
    """Each key that is tested has a field of bits, which numbers the values that tests name."""

    def __init__(self, phrases: Mapping[str, Phrase]) -> None:
        self._numbers: dict[str, dict[Any, int]] = {}
        for test in (t for p in phrases.values() for option in p.options for t in option.tests):
            numbers = self._numbers.setdefault(test.key, {})
            for value in test.values or ():
                numbers.setdefault(value, _OTHER + 1 + len(numbers))
        self.fields: dict[str, tuple[int, int]] = {}
        """Each key's shift, and its mask before shifting."""
        self.bits = 0
        for key, numbers in self._numbers.items():
            width = (_OTHER + len(numbers)).bit_length()
            self.fields[key] = self.bits, (1 << width) - 1
            self.bits += width

    def _number(self, key: str, value: Any) -> int:
        if value is None:
            return _ABSENT
        return self._numbers[key].get(value, _OTHER) if isinstance(value, Hashable) else _OTHER

    def overlay(self, context: Mapping[str, Any]) -> tuple[int, int]:
        """The bits that a context replaces, and those that it sets."""
        replaced = code = 0
        for key in context.keys() & self.fields:
            shift, mask = self.fields[key]
            replaced |= mask << shift
            code |= self._number(key, context[key]) << shift
        return replaced, code

    def outcomes(self, test: ContextTest, given: Mapping[str, Any]) -> list[bool]:
        """Whether the test holds for each number in its field, under the program's own context."""
        numbers = range(self.fields[test.key][1] + 1)
        named: Container[int] = numbers[_OTHER:]
        if test.values is not None:
            named = [self._numbers[test.key][value] for value in test.values]
        holds = [(number in named) == test.wanted for number in numbers]
        own = self._number(test.key, given.get(test.key))
        return holds if own == _ABSENT or holds[own] else [False] * len(holds)
