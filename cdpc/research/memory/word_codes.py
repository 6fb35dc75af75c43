"""A word as input units: what the lexicon says of it, or guesses from its spelling."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.memory.buffer import as_bytes
from cdpc.text.sentence import Sentence


def spelling(grammar: CompiledGrammar, name: int) -> str:
    start, end = grammar.tables.names[name]
    return str(grammar.tables.spellings[start:end].tobytes().decode())


def all_tags(grammar: CompiledGrammar) -> list[str]:
    """The grammar's tags, and that of a word with no reading."""
    return sorted({*grammar.lexicon.bare, spelling(grammar, at.SKIPPED_NAME)})


class WordCodes:
    """A code has the atoms of any reading, of every reading and of the first; then an end unit."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._tags = engine, all_tags(engine.grammar)
        self._known: dict[int, tuple[Array, Array]] = {}

    def of(self, sentence: Sentence) -> tuple[Array, Array]:
        """For each word and for the end: packed units, and which of `all_tags` it can have."""
        classes = self._engine.new_batch([sentence]).classes.tolist()
        codes, tags = zip(*map(self._of_class, classes), strict=True)
        end = np.zeros_like(codes[0])
        end[-1] = 1
        return np.array([*codes, end]), np.array([*tags, np.zeros_like(tags[0])])

    def _of_class(self, entry: int) -> tuple[Array, Array]:
        if entry not in self._known:
            vocabulary = self._engine.vocabulary
            first, count = vocabulary.entries[entry]
            readings = vocabulary.readings[first : first + count]
            joined = np.bitwise_or.reduce(readings), np.bitwise_and.reduce(readings), readings[0]
            code = as_bytes(np.concatenate([*joined, [0]]))
            names = vocabulary.reading_tags[first : first + count]
            tags = [spelling(vocabulary.grammar, name) for name in names]
            self._known[entry] = code, np.isin(self._tags, tags)
        return self._known[entry]
