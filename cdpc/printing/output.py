"""What to print, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

PIPE_WIDTH = 80
"""Of drawings that go to no terminal, so that saved output is the same everywhere."""


class Style(NamedTuple):
    output_format: str
    roles: str | None = None
    is_earley: bool = False
    best: int | None = None
    all: bool = False
    probability: bool = False
    surprisal: bool = False
    chart: bool = False

    @property
    def is_listing(self) -> bool:
        return bool(self.best or self.all)


class Output(NamedTuple):
    write: Callable[[str], object]
    warn_about: Callable[[int | None, str], None]
    """Takes a sentence's number, or None, and a message."""
    width: Callable[[], int] = lambda: PIPE_WIDTH

    def write_lines(self, lines: Iterable[str]) -> None:
        self.write("".join([f"{line}\n" for line in lines]))

    def write_line(self, line: str) -> None:
        self.write(f"{line}\n")

    def warn(self, message: str) -> None:
        self.warn_about(None, message)
