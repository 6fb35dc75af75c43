"""What each word gives to the encoder's first layer. It is worked out once, and remembered."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import compiled, entry
from cdpc.treebank.kernel.encoder import GIVEN_STEP, ZERO, clipped
from cdpc.treebank.kernel.products import (
    TILE_ROWS,
    Matrix,
    multiply,
    new_inputs,
    new_matrix,
    new_products,
)
from cdpc.treebank.words import Vocabulary

MOST_REMEMBERED = 50_000
"""Past this many words all are forgotten, so that memory stays flat."""
_MOST_LETTERS = 2_000_000
_ZERO = 2 * ZERO
_MOST_GIVEN = np.float32(2**15 - 1)
_TOGETHER = 8 * TILE_ROWS

Key = str | tuple[str, int]
"""A word, with the number of its tag if it is pinned."""


@entry
def _sum_rows(table: Array2[np.int8], rows: Array2[np.int64], sums: Array2[np.int16]) -> None:
    """Add to each of `sums` the rows of the table that are listed for it."""
    for item in range(len(rows)):
        for row in rows[item]:
            total, more = sums[item], table[row]
            for unit in range(len(total)):
                total[unit] += more[unit]


@entry
def _give(
    inputs: Array2[np.uint8],
    steps: Array1[np.float32],
    matrix: Matrix,
    products: Array2[np.float32],
    given: Array2[np.int16],
) -> None:
    for first in range(0, len(given), _TOGETHER):
        count = min(_TOGETHER, len(given) - first)
        multiply(inputs[first:], matrix, products, count)
        for n in range(count):
            source, target, step = products[n], given[first + n], steps[first + n]
            for gate in range(len(target)):
                target[gate] = np.int32(clipped(np.rint(source[gate] * step), _MOST_GIVEN))


class Embedder:
    """`weights` (width, 6H) take a sum of the table's rows to both directions' gates."""

    def __init__(self, vocabulary: Vocabulary, table: Array, weights: Array) -> None:
        self._vocabulary, self._table = vocabulary, table
        self._matrix = new_matrix(weights / GIVEN_STEP, 0, _ZERO)
        self._rows: dict[Key, int] = {}
        self._letters = 0
        self.given = np.empty((0, 2, weights.shape[1] // 2), np.int16)

    def sources(self, keys: Sequence[Key]) -> Array:
        """Each one's row of `given`, which holds until the next call."""
        if len(self._rows) > MOST_REMEMBERED or self._letters > _MOST_LETTERS:
            self._rows, self._letters = {}, 0
        rows = np.fromiter(map(self._rows.get, keys, repeat(-1)), np.int64, len(keys))
        if unknown := list(map(keys.__getitem__, (rows < 0).nonzero()[0].tolist())):
            self._add(list(dict.fromkeys(unknown)))
            rows[rows < 0] = list(map(self._rows.__getitem__, unknown))
        return rows

    def _add(self, keys: list[Key]) -> None:
        first, end = len(self._rows), len(self._rows) + len(keys)
        if end > len(self.given):  # pages take no memory until they are written
            old, self.given = (
                self.given,
                np.empty((end + 2 * MOST_REMEMBERED, *self.given.shape[1:]), np.int16),
            )
            self.given[:first] = old[:first]
        words = [key if isinstance(key, str) else key[0] for key in keys]
        pins = np.array([0 if isinstance(key, str) else 1 + key[1] for key in keys])
        self._embed(words, pins, self.given[first:end].reshape(len(keys), -1))
        self._rows.update(zip(keys, range(first, end), strict=True))
        self._letters += sum(map(len, words))

    def _embed(self, words: list[str], pins: Array, given: Array) -> None:
        rows = np.column_stack([self._vocabulary.rows(words), self._vocabulary.unpinned + pins])
        sums = np.zeros((len(words), self._table.shape[1]), np.int16)
        compiled(_sum_rows)(self._table, rows, sums)
        steps = abs(sums).max(axis=1, initial=1) / np.float32(_ZERO)
        inputs = new_inputs(*sums.shape)
        inputs[: len(words)] = sums / steps[:, None] + np.float32(_ZERO + 0.5)
        compiled(_give)(inputs, steps, self._matrix, new_products(_TOGETHER, self._matrix), given)
