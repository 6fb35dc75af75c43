"""Sizing tasks by time, since one parser is a thousand times as fast as another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

TASK_SECONDS = 0.1
"""Long enough to hide the cost of sending, and short enough for the workers to end together."""
_SMALLEST, _LARGEST = 256, 1 << 17


class Pace:
    def __init__(self) -> None:
        self.characters = 8 * _SMALLEST

    def slices(self, blocks: Iterable[str]) -> Iterator[str]:
        """The same text, in parts of the current size."""
        for block in blocks:
            start = 0
            while start < len(block):
                yield block[start : (start := start + self.characters)]

    def record(self, characters: int, seconds: float) -> None:
        """Adjust the size after a task, unless it was so small that overhead set its time."""
        if characters >= self.characters / 4:
            ideal = characters * TASK_SECONDS / max(seconds, 1e-6)
            bounded = min(max(ideal, self.characters / 2), self.characters * 2)
            self.characters = int(min(max(bounded, _SMALLEST), _LARGEST))
