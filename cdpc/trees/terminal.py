"""Making the user's words safe to print, and measuring them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

# Control codes, the marks that reorder text on screen, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control codes spelled out as in JSON, so that a terminal cannot obey them."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def columns(text: str) -> int:
    """How many terminal columns printable text takes."""
    return len(text) if text.isascii() else _cell_len()(text)


@cache
def _cell_len() -> Callable[[str], int]:
    from rich.cells import cell_len

    return cell_len


def aligned(rows: Iterable[Sequence[str]], names: int = 1) -> str:
    """A table whose first columns hold names, flush left, and whose others are flush right."""
    cells = [list(map(printable, row)) for row in rows]
    for number, column in enumerate(zip(*cells, strict=True)):
        width = max(map(columns, column))
        for row, cell in zip(cells, column, strict=True):
            gap = " " * (width - columns(cell))
            row[number] = cell + gap if number < names else gap + cell
    return "\n".join(map("  ".join, cells))
