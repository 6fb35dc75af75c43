"""Dependencies, UPOS and lemmas, from the encoder's output for a batch."""

from __future__ import annotations

from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.tree_batch import Tokens
from cdpc.native.jit import compiled
from cdpc.treebank.kernel.arcs import attach_sentences, new_arcs
from cdpc.treebank.kernel.encoder import ZERO, read_above
from cdpc.treebank.kernel.products import new_products
from cdpc.treebank.lemmas import lemma_of
from cdpc.treebank.matrices import ENCODED_ZERO, layer_matrices, output_matrix
from cdpc.treebank.model import LAYERS, Model
from cdpc.trees.dependencies import Dependencies

_LEMMAS_REMEMBERED = 30_000


class Encoded(NamedTuple):
    """A batch as the encoder and the tagger left it: all that a further output needs."""

    tokens: Tokens
    states: Array
    tags: Array
    """Each token's, by number."""
    longest: int


class DependencyParser:
    def __init__(self, model: Model) -> None:
        self._model, arrays = model, model.arrays
        self._layer, self._units = layer_matrices(arrays, LAYERS), arrays[f"loop{LAYERS}"].shape[1]
        zeros = np.repeat([ENCODED_ZERO, ZERO], [len(arrays["tags"]), 2 * self._units])
        scales, bias = arrays["arc_factors"]
        self._matrix = output_matrix(arrays["arcs"], scales, bias, zeros)
        self._lemma = lru_cache(_LEMMAS_REMEMBERED)(partial(lemma_of, model.lemmas))

    def run(self, batch: Encoded, tags: list[str]) -> list[Dependencies | None]:
        """None for a sentence with no tokens."""
        heads, relations, upos = self._model.labels.of_arcs(self._answers(batch))
        lemmas = self._model.lemmas and list(map(self._lemma, batch.tokens.all, tags, upos))
        return [
            Dependencies(heads[i:j], relations[i:j], upos[i:j], lemmas[i:j] if lemmas else None)
            if i < j
            else None
            for i, j in pairwise(batch.tokens.starts.tolist())
        ]

    def _answers(self, batch: Encoded) -> Array:
        arrays, starts, longest = self._model.arrays, batch.tokens.starts, batch.longest
        own = read_above(self._layer, self._units, starts, batch.states)
        arcs = new_arcs(
            arrays["distances"], arrays["relations"], len(self._model.labels.upos), longest
        )
        states, outputs = np.hstack([batch.states, own]), new_products(longest, self._matrix)
        answers = np.empty((len(batch.tags), 3), np.int32)
        compiled(attach_sentences)(arcs, states, self._matrix, outputs, starts, answers)
        return answers
