"""The options of `cdpc lint`."""

from __future__ import annotations

from typing import NamedTuple


class Choices(NamedTuple):
    output_format: str = "text"
    input_format: str | None = None
    ignore: tuple[str, ...] = ()
    diff: bool = False
    fix: bool = False
