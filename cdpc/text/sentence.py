"""The unit of input that every parser takes."""

from __future__ import annotations

from collections.abc import Sequence

import attrs


@attrs.define
class Sentence:
    """Tokens, none empty or holding white space. A blank input line has no tokens."""

    tokens: Sequence[str]
    pins: Sequence[str | None] | None = None
    """The tag that each token must take, where the input fixed it."""
    offsets: Sequence[tuple[int, int]] | None = None
    """Where each token starts and ends in raw text, in characters."""
