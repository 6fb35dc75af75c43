"""Reaching rules that no example fires, by editing word strings near where the rules stop."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from cdpc.proof.words import WordSampler

_KEPT_PER_ENDING = 8
_WINDOW = 3


class Frontier:
    """Rejected strings, filed by their last steps, so that each way of sticking is followed up."""

    def __init__(self, sampler: WordSampler, random: Random) -> None:
        self.sampler, self.random = sampler, random
        self._stuck = defaultdict[tuple[int, ...], list[tuple[Sequence[str], int]]](list)
        self._endings: list[tuple[int, ...]] = []
        self.add((), 0, ())

    @property
    def size(self) -> int:
        return len(self._endings)

    def add(self, tokens: Sequence[str], taken: int, steps: Sequence[int]) -> None:
        ending = tuple(steps[-2:])
        if ending not in self._stuck:
            self._endings.append(ending)
        kept = self._stuck[ending]
        if len(kept) < _KEPT_PER_ENDING:
            kept.append((tokens, taken))
        elif taken <= min(count for _, count in kept) + _WINDOW:
            kept[self.random.randrange(1, len(kept))] = tokens, taken

    def extend(self) -> list[str]:
        """A stuck string with other words in the window, and perhaps nothing after them."""
        random = self.random
        # Newer endings have been tried less.
        ending = self._endings[int(len(self._endings) * random.random() ** 0.5)]
        tokens, taken = random.choice(self._stuck[ending])
        position = taken + random.choice((0, 0, 1, 2))
        rest = tokens[position + random.randrange(2) :] if random.random() < 0.5 else ()
        return [*tokens[:position], *self._words(random.randrange(_WINDOW + 1)), *rest]

    def edit(self, tokens: Sequence[str]) -> list[str]:
        """An accepted sentence with a few words put in, taken out or changed."""
        edited, random = list(tokens), self.random
        for _ in range(random.choice((1, 1, 2))):
            position = random.randrange(len(edited) + 1)
            edited[position : position + random.randrange(2)] = self._words(random.randrange(3))
        return edited

    def _words(self, count: int) -> list[str]:
        return [self.sampler.any_word(self.random) for _ in range(count)]
