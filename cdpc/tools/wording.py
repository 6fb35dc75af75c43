"""Small helpers for the tools' reports."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> list[str]:
    """Names on indented lines."""
    return textwrap.wrap(
        ", ".join(names),
        WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_on_hyphens=False,
        break_long_words=False,
    )


def marked(tokens: Sequence[str], position: int, context: int = 6) -> str:
    """The words around one, which stands in double brackets."""
    start, end = max(0, position - context), position + context + 1
    words = [*tokens[start:position], f"[[{tokens[position]}]]", *tokens[position + 1 : end]]
    return " ".join(["..."] * (start > 0) + words + ["..."] * (end < len(tokens)))
