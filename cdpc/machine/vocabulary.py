"""Turning tokens into word classes for the kernel. Words with the same readings share a class."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter

import numpy as np

from cdpc.arrays import Array
from cdpc.errors import CdpcError
from cdpc.machine.kernel.words import PIECE_BYTES, VALUES, Words, find_words
from cdpc.machine.tree_batch import Tokens
from cdpc.native.jit import compiled
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import word_atom
from cdpc.program.lexicon import MATCHED_TAGS, Reading, opens_sentence
from cdpc.text.sentence import Sentence
from cdpc.text.spelling import fold

_ROOM, _SLOTS = 2**19, 2**18
"""For some 100,000 words, and then all are forgotten, so that memory stays flat."""
_MOST_PINNED, _LONGEST_PINNED = 50_000, 40
_USUAL_CLASS, _INITIAL_CLASS, _OPENS = range(VALUES)


def _no_words(room: int) -> Words:
    words = Words(np.zeros(_SLOTS, np.int32), np.empty(room, np.int64))
    words.records[0] = 1
    return words


_NO_ROOM = _no_words(1)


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
        self._rows: dict[Reading, tuple[int, ...]] = {}
        self._words = _NO_ROOM
        self._pinned_class = lru_cache(_MOST_PINNED)(self.word_class)

    def class_of(self, readings: Sequence[Reading]) -> int:
        key = tuple(readings)
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = self._add(key)
        return number

    def _add(self, readings: tuple[Reading, ...]) -> int:
        """The class counts only once it is whole, so that an interrupt does no harm."""
        atoms, number, first = self.grammar.atoms, len(self.classes), self._reading_count
        self._reading_count += len(readings)
        self.entries = _with_rows(self.entries, number + 1)
        self.readings = _with_rows(self.readings, self._reading_count)
        self.reading_tags = _with_rows(self.reading_tags, self._reading_count)
        self.entries[number] = first, len(readings)
        for row, reading in enumerate(readings, start=first):
            if reading not in self._rows:
                self._rows[reading] = atoms.pack(filter(atoms.number.__contains__, reading))
            self.readings[row] = self._rows[reading]
            self.reading_tags[row] = atoms.number.get(reading[0], at.SKIPPED_NAME)
        self.classes.append(readings)
        return number

    def word_class(self, token: str, initial: bool = False, pin: str | None = None) -> int:
        lexicon = self.grammar.lexicon
        if pin is not None and " " not in pin and pin not in lexicon.bare:
            raise CdpcError(f"grammar {self.grammar.name} has no tag {pin}")
        readings = lexicon.readings(token, initial, pin)
        name = word_atom(fold(token))
        if name in self.grammar.atoms.number and readings[0][0] not in MATCHED_TAGS:
            readings = [(*reading, name) for reading in readings]
        return self.class_of(readings)

    def _values(self, token: str) -> tuple[int, int, bool]:
        """A token's class in mid-sentence, its class at the start, and whether a start follows."""
        usual = self.word_class(token)
        initial = usual if token.islower() else self.word_class(token, initial=True)
        return usual, initial, opens_sentence(token)

    def _records(self, tokens: Tokens) -> Array:
        """Where each token's values start in the records of the words."""
        text = np.frombuffer(tokens.text.encode("utf-8", "surrogatepass"), np.uint8)
        words = self._words
        room = 1 + (VALUES + 1) * tokens.count + len(text) // PIECE_BYTES
        if words.records.item(0) + room > len(words.records):
            words = _no_words(max(2 * room, _ROOM))
        found = np.empty((2, tokens.count), np.int64)
        self._words = _NO_ROOM  # an interrupt must not leave words that have no values
        if new := compiled(find_words)(words, text, found):
            positions = found[1, :new]
            values = [self._values(tokens.all[position]) for position in positions.tolist()]
            words.records[found[0, positions, None] + np.arange(VALUES)] = values
        self._words = words
        return found[0]

    def classify(self, sentences: Sequence[Sentence], tokens: Tokens) -> Array:
        """The class of each of the sentences' tokens."""
        starts, records = self._records(tokens), self._words.records
        columns = np.empty(tokens.count + 1, np.int64)
        columns[1:] = records[_OPENS:][starts]  # 0 and 1 are the columns of the two classes
        columns[tokens.starts] = _INITIAL_CLASS
        classes = records[starts + columns[:-1]]
        for number in compress(count(), map(attrgetter("pins"), sentences)):
            pairs = zip(sentences[number].tokens, sentences[number].pins or (), strict=True)
            for position, (token, pin) in enumerate(pairs, start=tokens.starts.item(number)):
                if pin is not None:
                    find = self._pinned_class if len(token) <= _LONGEST_PINNED else self.word_class
                    classes[position] = find(token, False, pin)
        return classes
