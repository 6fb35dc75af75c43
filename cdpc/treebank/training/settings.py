"""The net's size, and how it is trained. Importing this costs nothing."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Settings(NamedTuple):
    epochs: int = 30
    seed: int = 0
    width: int = 128
    """Of a word's embedding."""
    vector_scale: float = 0.2
    """Of the teacher's word vectors, from which the forms' embeddings start."""
    units: int = 96
    """In each direction of each layer of the encoder."""
    dependency_units: int = 128
    """The same, in the layer that only dependencies need."""
    hidden: int = 160
    """In the decider; a multiple of 32."""
    batch_words: int = 1_000
    rate: float = 0.005
    decay: float = 0.03
    dropout: float = 0.25
    word_dropout: float = 1.0
    """A form seen n times is hidden with probability this / (this + n)."""
    pinned: float = 0.06
    """The share of sentences that show some of their tags, so that pins guide the encoder."""
    exploration: float = 0.7
    """The share of steps at which the net follows its own choice, after the first epoch."""
    silver_weight: float = 0.5
    dependency_weight: float = 0.6
    """Of what dependencies say about brackets, where there is no tree."""
    tag_weight: float = 0.7
    arc_weight: float = 0.5


class Teaching(NamedTuple):
    teacher: str | None = None
    """A pretrained encoder's Hugging Face name, or its folder."""
    teacher_epochs: int = 3
    text_words: int | None = None
    """How much of the text to label, if not all."""
    int8: bool = False
    """Whether to label with 8-bit products, which are quicker and a little less accurate."""
    work: Path | None = None
    """Where the stages keep their results, if not in the user's cache."""
