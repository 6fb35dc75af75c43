"""How training reports its progress, without knowing about terminals."""

from __future__ import annotations

from collections.abc import Callable

Advance = Callable[[int], None]
Progress = Callable[[str, int], Advance]
"""Starts a stage with a name and a number of units, and returns what to call as units are done."""


def silent(stage: str, total: int) -> Advance:
    return lambda done: None
