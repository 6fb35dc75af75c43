"""Running the fault scorer, on the kernels of the treebank net."""

from __future__ import annotations

import math
import threading
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array2
from cdpc.checker.labels import Label
from cdpc.checker.model import FaultModel
from cdpc.native.jit import compiled, entry
from cdpc.treebank.engine import runs
from cdpc.treebank.kernel.embedding import Embedder
from cdpc.treebank.kernel.encoder import ZERO, encode, read_above
from cdpc.treebank.kernel.products import TILE_ROWS, Matrix, multiply, new_products
from cdpc.treebank.matrices import ENCODED_ZERO, layer_matrices, output_matrix
from cdpc.treebank.model import LAYERS

_WORDS_A_BATCH, _ROWS_TOGETHER = 4_000, 256
_LEAST_LISTED = 0.01
_FAR_BEHIND = math.log(_LEAST_LISTED) - 0.01
"""A label whose score is so far below that of no fault cannot be listed, even by rounding."""


class Scores(NamedTuple):
    scorer: Scorer
    states: Array
    """A row for each token, and then spare ones."""
    length: int
    labels: list[tuple[float, int, Label]]
    """Those that are at all likely, each after its probability and its token."""

    @property
    def faults(self) -> Array:
        """For each token, the probability of a fault there. Few sentences are asked for it."""
        odds = map(_odds, self.scorer.outputs(self.states, self.length))
        return np.concatenate([np.empty(0, np.float32), *(1 - o[:, 0] / o.sum(1) for o in odds)])


@entry
def _multiply(states: Array2[np.uint8], matrix: Matrix, out: Array2[np.float32]) -> None:
    multiply(states, matrix, out, len(out))


class Scorer:
    def __init__(self, model: FaultModel) -> None:
        arrays, self._labels = model.arrays, model.labels
        first_weights = arrays["input0"] * arrays["factors0"][:, 0].ravel()
        self._embedder = Embedder(model.vocabulary, arrays["embeddings"], first_weights)
        self._layers = [layer_matrices(arrays, layer) for layer in range(LAYERS + 1)]
        shared, self._units = arrays["loop0"].shape[1], arrays[f"loop{LAYERS}"].shape[1]
        zeros = np.repeat([ENCODED_ZERO, ZERO], [2 * shared, 2 * self._units])
        scales, bias = arrays["fault_factors"]
        self._matrix = output_matrix(arrays["faults"], scales, bias, zeros)
        self._lock = threading.Lock()

    def run(self, sentences: Sequence[Sequence[str]]) -> Iterator[Scores]:
        for stretch in runs(list(map(len, sentences)), _WORDS_A_BATCH):
            yield from self._run_batch(sentences[stretch])

    def _run_batch(self, sentences: Sequence[Sequence[str]]) -> Iterator[Scores]:
        starts = np.array([0, *accumulate(map(len, sentences))], np.int64)
        with self._lock:
            sources = self._embedder.sources(list(chain.from_iterable(sentences)))
            states = encode(self._layers, starts, sources, self._embedder.given)
        states = np.hstack([states, read_above(self._layers[LAYERS], self._units, starts, states)])
        listed: list[list[tuple[float, int, Label]]] = [[] for _ in sentences]
        # A blank row lies before each sentence, and after the last.
        firsts = [start + number for number, start in enumerate(starts.tolist(), 1)]
        for row, label, probability in self._likely(states, firsts[-1] - 1):
            number = bisect(firsts, row) - 1
            if row and row < firsts[number + 1] - 1:
                listed[number].append((probability, row - firsts[number], self._labels[label]))
        for first, tokens, labels in zip(firsts, sentences, listed, strict=False):
            yield Scores(self, states[first:], len(tokens), labels)

    def outputs(self, states: Array, count: int) -> Iterator[Array]:
        """The labels' scores for so many rows, a few at a time. Each part overwrites the last."""
        out = new_products(min(count, _ROWS_TOGETHER), self._matrix)
        for first in range(0, count, _ROWS_TOGETHER):
            size = min(_ROWS_TOGETHER, count - first)
            compiled(_multiply)(states[first:], self._matrix, out[: size + -size % TILE_ROWS])
            yield out[:size, : len(self._labels)]

    def _likely(self, states: Array, count: int) -> Iterator[tuple[int, int, float]]:
        """The row, number and probability of each label that is at all likely."""
        doubted, scores = [], []
        for part in self.outputs(states, count):
            doubted.append(part[:, 1:].max(axis=1, initial=-np.inf) - part[:, 0] > _FAR_BEHIND)
            scores.append(part[doubted[-1]])
        odds = _odds(np.concatenate(scores))
        totals = odds.sum(axis=1)
        is_listed = odds[:, 1:] > _LEAST_LISTED * totals[:, None]
        rows, labels = np.unravel_index(np.flatnonzero(is_listed), is_listed.shape)
        chances = odds[rows, labels + 1] / totals[rows]
        rows = np.concatenate(doubted).nonzero()[0][rows]
        return zip(rows.tolist(), (labels + 1).tolist(), chances.tolist(), strict=True)


def _odds(scores: Array) -> Array:
    return np.exp(scores - scores.max(axis=1, keepdims=True))
