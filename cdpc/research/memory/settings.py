"""What a user may choose. Importing this costs nothing."""

from __future__ import annotations

import attrs

MEMORIES = ("raam", "recurrent", "words")
GENERATED_SENTENCES = 5000
"""How many sentences to learn from when none is given."""
MOST_WORDS = 200
"""In a training sentence, since a batch is padded to its longest."""


@attrs.frozen
class Settings:
    width: int = 128
    updates: int | None = None
    """The most that are made. None lets the amount of text decide."""
    seed: int = 0
