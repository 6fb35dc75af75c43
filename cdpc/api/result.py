"""What every parser returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


@attrs.frozen
class Problem:
    """A step at which no rule matched."""

    token: int
    rule: str | None
    message: str


class Result:
    """One sentence's analysis. A field that does not apply is None.

    Parsers subclass it to work out the costly fields only when they are read.
    """

    def __init__(self, sentence: Sentence, tree: Tree | None) -> None:
        self.sentence = sentence
        self.tree = tree

    @property
    def tokens(self) -> list[str]:
        """The words as given."""
        return list(self.sentence.tokens)

    @property
    def tags(self) -> list[str] | None:
        """The tag chosen for each token."""
        return None if self.tree is None else [tag for _, tag in self.tree.tagged_words()]

    @property
    def grammatical(self) -> bool | None:
        """Whether the rules alone parse the sentence, whichever decider ran."""
        return None

    @property
    def problems(self) -> Sequence[Problem] | None:
        """The steps at which no rule matched, in order."""
        return None

    @property
    def strength(self) -> float | None:
        """The net's average strength."""
        return None

    @property
    def word_strengths(self) -> list[float] | None:
        """The net's strength at each token."""
        return None

    @property
    def subjects(self) -> list[int] | None:
        """Positions of the main clause's subject heads, best first."""
        return None

    @property
    def verbs(self) -> list[int] | None:
        """Positions of the main clause's main verbs, best first."""
        return None

    @property
    def parses(self) -> int | None:
        """Earley: the number of parses, or None if it is infinite."""
        return None

    @property
    def log2_probability(self) -> float | None:
        """Earley: the log probability of the best parse."""
        return None

    def details(self) -> str | None:
        """Extra text for a person, such as what was built before a parse failed."""
        return None

    def as_json(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        problems = self.problems
        return {
            "tokens": self.tokens,
            "tags": self.tags,
            "tree": None if self.tree is None else str(self.tree),
            "grammatical": self.grammatical,
            "problems": None if problems is None else [attrs.asdict(p) for p in problems],
            "strength": self.strength,
            "word_strengths": self.word_strengths,
            "subjects": self.subjects,
            "verbs": self.verbs,
            "parses": self.parses,
            "log2_probability": self.log2_probability,
        }

    def __repr__(self) -> str:
        return f"<Result {self.tree or 'without a tree'}>"
