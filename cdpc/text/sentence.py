"""The unit of input that every parser takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import attrs


class Written(NamedTuple):
    """A token as the text has it, which may stand for several words, as `zum` does for `zu dem`."""

    text: str
    words: int
    has_space_after: bool


@attrs.define
class Sentence:
    """Tokens, none empty or holding white space. A blank input line has no tokens."""

    tokens: Sequence[str]
    pins: Sequence[str | None] | None = None
    """The tag that each token must take, where the input fixed it."""
    offsets: Sequence[tuple[int, int]] | None = None
    """Where each token starts and ends in raw text, in characters."""
    written: Sequence[Written | None] | None = attrs.field(default=None, eq=False, repr=False)
    """From CoNLL-U: each word's `written`, so that it can be printed as it came."""
