"""Turning tokens into word classes for the kernel. Words with the same readings share a class."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import attrgetter
from struct import Struct

import numpy as np

from cdpc.arrays import Array
from cdpc.errors import CdpcError
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import word_atom
from cdpc.program.lexicon import MATCHED_TAGS, Reading, opens_sentence
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import fold

MOST_REMEMBERED = 100_000
LONGEST_REMEMBERED = 40

_CODE = Struct("3q")


class _Memo(dict[str, bytes]):
    """Bounded, so that memory stays flat when every word is new. A hit costs no Python call."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self.compute = compute

    def __missing__(self, token: str) -> bytes:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        value = self.compute(token)
        if len(token) <= LONGEST_REMEMBERED:
            self[token] = value
        return value


def _with_rows(array: Array, rows: int) -> Array:
    if rows <= len(array):
        return array
    larger = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class Vocabulary:
    def __init__(self, grammar: CompiledGrammar) -> None:
        self.grammar = grammar
        self.classes: list[tuple[Reading, ...]] = []
        self.entries = np.zeros((1, 2), np.int64)
        self.readings = np.zeros((1, grammar.atoms.blocks), np.int64)
        self.reading_tags = np.zeros(1, np.int64)
        self._reading_count = 0
        self._numbers: dict[tuple[Reading, ...], int] = {}
        self._rows: dict[Reading, int] = {}
        self._codes = _Memo(self._code)

    def class_of(self, readings: Sequence[Reading]) -> int:
        key = tuple(readings)
        if key not in self._numbers:
            self._numbers[key] = len(self.classes)
            self._add(key)
        return self._numbers[key]

    def _add(self, readings: tuple[Reading, ...]) -> None:
        atoms, first = self.grammar.atoms, self._reading_count
        self.classes.append(readings)
        self._reading_count += len(readings)
        self.entries = _with_rows(self.entries, len(self.classes))
        self.readings = _with_rows(self.readings, self._reading_count)
        self.reading_tags = _with_rows(self.reading_tags, self._reading_count)
        self.entries[len(self.classes) - 1] = first, len(readings)
        for row, reading in enumerate(readings, start=first):
            if (earlier := self._rows.setdefault(reading, row)) < row:
                self.readings[row] = self.readings[earlier]
            else:
                self.readings[row] = atoms.pack(name for name in reading if name in atoms.number)
            self.reading_tags[row] = atoms.number.get(reading[0], at.SKIPPED_NAME)

    def word_class(self, token: str, initial: bool = False, pin: str | None = None) -> int:
        lexicon = self.grammar.lexicon
        if pin is not None and " " not in pin and pin not in lexicon.bare:
            raise CdpcError(f"grammar {self.grammar.name} has no tag {pin}")
        readings = lexicon.readings(token, initial, pin)
        name = word_atom(fold(token))
        if name in self.grammar.atoms.number and readings[0][0] not in MATCHED_TAGS:
            readings = [(*reading, name) for reading in readings]
        return self.class_of(readings)

    def _code(self, token: str) -> bytes:
        """A token's class in mid-sentence, its class at the start, and whether a start follows."""
        usual = self.word_class(token)
        initial = usual if token.islower() else self.word_class(token, initial=True)
        return _CODE.pack(usual, initial, opens_sentence(token))  # quicker to join than integers

    def classify(self, sentences: Sequence[Sentence], tokens: list[str], starts: Array) -> Array:
        """The class of each of the sentences' tokens; `starts` says where each sentence begins."""
        # A blank code comes first, so that each token lies beside the flag of the one before it.
        joined = bytearray().join([bytes(_CODE.size), *map(self._codes.__getitem__, tokens)])
        codes = np.frombuffer(joined, np.int64)
        is_initial = codes[2::3]
        is_initial[starts] = 1
        classes = np.where(is_initial[:-1], codes[4::3], codes[3::3])
        for number in compress(count(), map(attrgetter("pins"), sentences)):
            for position, pin in enumerate(sentences[number].pins or (), start=int(starts[number])):
                if pin is not None:
                    classes[position] = self.word_class(tokens[position], pin=pin)
        return classes
