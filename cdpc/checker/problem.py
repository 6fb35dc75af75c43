"""What is reported about a fault."""

from __future__ import annotations

import attrs


@attrs.frozen
class Problem:
    """A step at which no rule matched."""

    token: int
    rule: str | None
    message: str
