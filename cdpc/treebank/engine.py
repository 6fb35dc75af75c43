"""Tagging and parsing batches of sentences with a treebank net."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.tree_batch import Labels, Tokens, TreeBatch
from cdpc.native.jit import compiled
from cdpc.native.signatures import blank
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.treebank.dependency_parser import DependencyParser, Encoded
from cdpc.treebank.kernel.decider import new_decider, short_names
from cdpc.treebank.kernel.embedding import Embedder, Key
from cdpc.treebank.kernel.encoder import encode, gaps
from cdpc.treebank.kernel.moves import FIRST_PHRASE, most_moves, new_state
from cdpc.treebank.kernel.products import new_products
from cdpc.treebank.kernel.running import Reading, parse_sentences
from cdpc.treebank.matrices import layer_matrices, output_matrix
from cdpc.treebank.model import LAYERS, Model
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.tree import Tree

_WORDS_A_BATCH = 8_000


class LazyOutputs:
    """The outputs other than brackets, worked out for a whole batch when the first is read."""

    def __init__(self, engine: Engine, encoded: Encoded) -> None:
        self._source = (engine, encoded) if engine.labels.relations else None
        self._found: list[Dependencies] = []

    def dependencies(self, number: int) -> Dependencies | None:
        """None from a net without dependencies, and for a sentence with no tokens."""
        if source := self._source:
            engine, encoded = source
            self._found = engine.dependency_parser.run(encoded)
            self._source = None
        return self._found[number] if self._found and self._found[number].heads else None


Parse = tuple[Tree | None, Array, LazyOutputs, int]
"""A sentence's tree, if it has tokens; the probability of the moves made at each token; and its
batch's other outputs, with its number among them."""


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
        self.labels, self._model = labels, model
        self._names = Labels([""] * FIRST_PHRASE + labels.phrases + labels.tags)
        self._tag_numbers = {tag: number for number, tag in enumerate(labels.tags)}
        first_weights = arrays["input0"] * arrays["factors0"][:, 0].ravel()
        self._embedder = Embedder(model.vocabulary, arrays["embeddings"], first_weights)
        self._layers = [layer_matrices(arrays, layer) for layer in range(LAYERS)]
        self._matrices = (
            output_matrix(arrays["tags"], *arrays["tag_factors"]),
            output_matrix(arrays["gaps"], arrays["gap_scales"], 0),
        )
        self._decider_weights = arrays["moves"].astype(np.float32), *short_names(arrays["names"])
        self._lock = threading.Lock()

    @cached_property
    def dependency_parser(self) -> DependencyParser:
        return DependencyParser(self._model)

    def run(self, sentences: Sequence[Sentence]) -> Iterator[Parse]:
        lengths = [len(sentence.tokens) for sentence in sentences]
        for stretch in runs(lengths, _WORDS_A_BATCH):
            yield from self._run_batch(sentences[stretch])

    def _run_batch(self, sentences: Sequence[Sentence]) -> Iterator[Parse]:
        tokens = Tokens(sentences)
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
        trees = TreeBatch(batch, self._names, tokens)
        others = LazyOutputs(self, Encoded(tokens.all, starts, outputs, tags))
        spans = pairwise(starts.tolist())
        for number, (tree, (start, end)) in enumerate(zip(trees.each(), spans, strict=True)):
            yield tree, certainties[start:end], others, number

    def _pinned(
        self, sentences: Sequence[Sentence], tokens: list[str], starts: Array
    ) -> tuple[list[Key], Array]:
        """What to embed for each token, and the name of its pinned tag or NONE."""
        keys: list[Key] = list(tokens)
        names = np.full(len(tokens), at.NONE, np.int64)
        for number in [n for n, sentence in enumerate(sentences) if sentence.pins]:
            for token, pin in enumerate(sentences[number].pins or (), int(starts[number])):
                if pin in self._tag_numbers:  # a grammar that falls back on it may have others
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
