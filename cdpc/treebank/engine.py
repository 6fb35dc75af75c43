"""Tagging and parsing batches of sentences with a treebank net."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.tree_batch import Labels, Tokens, TreeBatch
from cdpc.native.jit import compiled
from cdpc.native.signatures import blank
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.treebank.kernel.decider import new_decider, short_names
from cdpc.treebank.kernel.embedding import Embedder, Key
from cdpc.treebank.kernel.encoder import STEP, ZERO, encode, gaps, layer_matrix
from cdpc.treebank.kernel.moves import FIRST_PHRASE, most_moves, new_state
from cdpc.treebank.kernel.products import Matrix, new_matrix, new_products
from cdpc.treebank.kernel.running import Reading, parse_sentences
from cdpc.treebank.model import LAYERS, LEVELS, Model
from cdpc.trees.tree import Tree

_WORDS_A_BATCH = 8_000

Parse = tuple[Tree | None, Array]
"""A sentence's tree, if it has tokens, and the probability of the moves made at each token."""


def runs(lengths: Sequence[int], most: int) -> Iterator[slice]:
    """Consecutive stretches, each ending once it has `most` words."""
    first = total = 0
    for number, length in enumerate(lengths, 1):
        total += length
        if total >= most or number == len(lengths):
            yield slice(first, number)
            first, total = number, 0


class Engine:
    def __init__(self, model: Model) -> None:
        labels, arrays = model.labels, model.arrays
        self.labels = labels
        self._names = Labels([""] * FIRST_PHRASE + labels.phrases + labels.tags)
        self._tag_numbers = {tag: number for number, tag in enumerate(labels.tags)}
        first_weights = arrays["input0"] * arrays["factors0"][:, 0].ravel()
        self._embedder = Embedder(model.vocabulary, arrays["embeddings"], first_weights)
        self._layers = [_layer_matrices(arrays, layer) for layer in range(LAYERS)]
        self._matrices = (
            _output_matrix(arrays["tags"], *arrays["tag_factors"]),
            _output_matrix(arrays["gaps"], arrays["gap_scales"], 0),
        )
        self._decider_weights = arrays["moves"].astype(np.float32), *short_names(arrays["names"])
        self._lock = threading.Lock()

    def run(self, sentences: Sequence[Sentence]) -> Iterator[Parse]:
        lengths = [len(sentence.tokens) for sentence in sentences]
        for stretch in runs(lengths, _WORDS_A_BATCH):
            tokens = Tokens(sentences[stretch])
            trees, certainties = self._run_batch(sentences[stretch], tokens)
            spans = pairwise(tokens.starts.tolist())
            for tree, (start, end) in zip(trees.each(), spans, strict=True):
                yield tree, certainties[start:end]

    def _run_batch(self, sentences: Sequence[Sentence], tokens: Tokens) -> tuple[TreeBatch, Array]:
        starts = tokens.starts
        keys, tags = self._pinned(sentences, tokens.all, starts)
        with self._lock:
            sources = self._embedder.sources(keys)
            outputs = encode(self._layers, starts, sources, self._embedder.given)
        rows = at.FIRST_WORD + most_moves(len(tags), self.labels.tallest)
        nodes, node_starts = np.empty((rows, self._names.columns), np.int32), np.zeros_like(starts)
        batch = blank(at.Batch)._replace(
            classes=tags, starts=starts, nodes=nodes, node_starts=node_starts
        )
        certainties = self._parse(outputs, batch)
        return TreeBatch(batch, self._names, tokens), certainties

    def _pinned(
        self, sentences: Sequence[Sentence], tokens: list[str], starts: Array
    ) -> tuple[list[Key], Array]:
        """What to embed for each token, and the name of its pinned tag or NONE."""
        keys: list[Key] = list(tokens)
        names = np.full(len(tokens), at.NONE, np.int64)
        for number in [n for n, sentence in enumerate(sentences) if sentence.pins]:
            for token, pin in enumerate(sentences[number].pins or (), int(starts[number])):
                if pin is not None:
                    keys[token] = tokens[token], self._tag_numbers[pin]
                    names[token] = self.labels.first_tag + self._tag_numbers[pin]
        return keys, names

    def _parse(self, outputs: Array, batch: at.Batch) -> Array:
        labels, longest = self.labels, int(np.diff(batch.starts).max())
        tag_scores, gap_levels = (new_products(longest + 1, matrix) for matrix in self._matrices)
        scratch, certainties = (tag_scores, gap_levels), np.empty(len(batch.classes))
        sizes = labels.first_tag, len(labels.tags), labels.tallest
        reading = Reading(outputs, gaps(outputs), *self._matrices, *scratch, *sizes, certainties)
        decider = new_decider(gap_levels, *self._decider_weights)
        compiled(parse_sentences)(new_state(longest, labels.tallest), decider, reading, batch)
        return certainties


def _layer_matrices(arrays: dict[str, Array], layer: int) -> list[Matrix]:
    parts = np.hsplit(arrays[f"input{layer}"], 2), arrays[f"loop{layer}"], arrays[f"factors{layer}"]
    return [
        layer_matrix(loop * loop_scales * LEVELS, inputs * scales * LEVELS if layer else None, bias)
        for inputs, loop, (scales, loop_scales, bias) in zip(*parts, strict=True)
    ]


def _output_matrix(weights: Array, scales: Array, bias: Array | float) -> Matrix:
    """For the sum of the layers' states."""
    return new_matrix(weights * scales * LEVELS * STEP, bias, LAYERS * ZERO)
