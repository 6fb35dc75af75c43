"""The net's size, and how it is trained. Importing this costs nothing."""

from __future__ import annotations

from typing import NamedTuple


class Settings(NamedTuple):
    epochs: int = 30
    seed: int = 0
    width: int = 128
    """Of a word's embedding."""
    units: int = 96
    """In each direction of each layer of the encoder."""
    hidden: int = 160
    """In the decider; a multiple of 32."""
    batch_words: int = 600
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
    dependency_share: float = 0.6
    """How much of the dependency treebanks each epoch sees."""
    tag_weight: float = 0.7
    relation_weight: float = 0.5
