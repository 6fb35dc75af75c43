"""What is reported about a fault."""

from __future__ import annotations

from typing import Any

import attrs

NO_RULE, UNKNOWN_WORD, LIMIT = "no-rule", "unknown-word", "limit"
"""The kinds that say only why a grammar's parse stopped."""


@attrs.frozen
class Problem:
    """A fault or, without a fallback, a step at which no rule matched."""

    token: int
    rule: str | None
    message: str
    end: int = attrs.field(default=attrs.Factory(lambda self: self.token + 1, takes_self=True))
    """The position after its last token; equal to `token` where a word is missing."""
    kind: str = NO_RULE
    replacement: str | None = None
    """The text for those tokens: empty to delete them, and None if there is no sure one."""

    def as_json(self) -> dict[str, Any]:
        names = "token", "end", "kind", "rule", "message", "replacement"
        return {name: getattr(self, name) for name in names}
