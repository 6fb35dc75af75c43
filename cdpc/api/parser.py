"""What all parsers have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cdpc.api.result import Result
from cdpc.text.sentence import Sentence


class Parser(ABC):
    @abstractmethod
    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        """One result for each sentence, in order."""
