"""Small helpers for the tools' reports."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

WIDTH = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> list[str]:
    """Names on indented lines, none of them broken."""
    lines = textwrap.wrap(
        ", ".join(name.replace(" ", "\0") for name in names),
        WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace("\0", " ") for line in lines]


def shortened(names: Sequence[str], most: int | None) -> str:
    rest = f" and {len(names) - most:,} more" if most and len(names) > most else ""
    return ", ".join(names[:most]) + rest


def place_name(file: str | Path, line: int) -> str:
    """`file:line`, from the working folder where the file lies under it."""
    path, here = Path(file), Path.cwd()
    return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{line}"


def marked(tokens: Sequence[str], position: int, context: int = 6) -> str:
    """The words around one, which stands in double brackets. They are empty at the end."""
    start, end = max(0, position - context), position + context + 1
    word = tokens[position] if position < len(tokens) else ""
    words = [*tokens[start:position], f"[[{word}]]", *tokens[position + 1 : end]]
    return " ".join(["..."] * (start > 0) + words + ["..."] * (end < len(tokens)))
