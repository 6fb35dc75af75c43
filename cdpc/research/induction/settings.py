"""The choices and limits of induction, apart from torch so that `--help` can state them."""

from __future__ import annotations

import attrs

BRANCHINGS = ("auto", "right", "left", "none")
LEAST_SENTENCES = 20
MOST_TOKENS = 20_000_000
LONGEST_TRAINED = 30
"""Words. The time that a sentence takes grows with the cube of its length."""


@attrs.frozen
class Settings:
    seed: int = 0
    features: bool = True
    """Whether a restricted Boltzmann machine's word features feed the network."""
    phrases: int = 24
    tags: int = 48
    epochs: int = 6
    """The most that one start may take."""
    starts: int | None = None
    """How many times to train from random weights. None suits it to the size of the text."""
    branching: str = "auto"
    """One of `BRANCHINGS`: the side on which phrases are expected to nest."""
    simplify: bool = True
    """Whether a formal language also gets a search for its simplest grammar."""

    def options(self) -> str:
        """As they are given to `cdpc induce`."""
        given = {name: value for name, value in attrs.asdict(self).items() if value is not None}
        return " ".join(map(_option, given, given.values()))


def _option(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {value}"
