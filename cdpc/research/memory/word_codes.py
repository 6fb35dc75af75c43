"""A word as input units: what the lexicon says of it, or guesses from its spelling."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading
from cdpc.research.memory.buffer import AtomUnits
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import SKIPPED_LABEL


def spelling(grammar: CompiledGrammar, category: str | None) -> str:
    found = (c.spelling for c in grammar.program.categories if c.name == category)
    return next(found, SKIPPED_LABEL)


def all_tags(grammar: CompiledGrammar) -> list[str]:
    """The grammar's tags, and that of a word with no reading."""
    return sorted({*grammar.lexicon.bare, SKIPPED_LABEL})


class WordCodes:
    """A code has the atoms of any reading, of every reading and of the first; then an end unit."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._tags = engine, all_tags(engine.grammar)
        self._units = AtomUnits(engine.grammar)
        self._known: dict[tuple[Reading, ...], tuple[Array, Array]] = {}

    def of(self, sentence: Sentence) -> tuple[Array, Array]:
        """For each word and for the end: packed units, and which of `all_tags` it can have."""
        codes, tags = zip(*map(self._of_word, self._engine.word_readings(sentence)), strict=True)
        end = np.zeros_like(codes[0])
        end[-1] = 1
        return np.array([*codes, end]), np.array([*tags, np.zeros_like(tags[0])])

    def _of_word(self, readings: tuple[Reading, ...]) -> tuple[Array, Array]:
        if readings not in self._known:
            units = list(map(self._units.of, readings))
            joined = np.bitwise_or.reduce(units), np.bitwise_and.reduce(units), units[0]
            code = np.concatenate([*joined, np.zeros(8, np.uint8)])
            tags = [spelling(self._engine.grammar, reading[0]) for reading in readings]
            self._known[readings] = code, np.isin(self._tags, tags)
        return self._known[readings]
