"""What the fault scorer can say of a token: the kind of fault there, and how to correct it."""

from __future__ import annotations

from typing import Literal, NamedTuple

TENSED = frozenset(["VBD", "VBP", "VBZ", "MD"])
"""The tags of a finite verb."""


class Label(NamedTuple):
    kind: str
    width: int = 1
    """The tokens to replace. With none, something is missing before the token."""
    text: str = ""
    how: Literal["word", "form", "ending", "swap", "unknown"] = "word"
    """`text` is the new word, or the tag of the new form, or `old>new`."""


KEEP = Label("")
