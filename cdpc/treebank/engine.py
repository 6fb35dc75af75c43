"""Tagging and parsing batches of sentences with a treebank net."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.tree_batch import Labels, Tokens, TreeBatch
from cdpc.native.jit import compiled
from cdpc.native.signatures import blank
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.treebank.dependency_parser import DependencyParser, Encoded
from cdpc.treebank.kernel.decider import new_decider, short_names, with_scratch
from cdpc.treebank.kernel.embedding import Embedder, Key
from cdpc.treebank.kernel.encoder import encode, gaps
from cdpc.treebank.kernel.moves import FIRST_PHRASE, most_moves, new_state
from cdpc.treebank.kernel.products import new_products
from cdpc.treebank.kernel.running import Reading, parse_sentences, tag_sentences
from cdpc.treebank.matrices import layer_matrices, output_matrix
from cdpc.treebank.model import LAYERS, Model
from cdpc.trees.dependencies import Dependencies
from cdpc.trees.tree import Tree

_WORDS_A_BATCH = 8_000


class Brackets(NamedTuple):
    trees: list[Tree | None]
    certainties: Array
    """For each token, the probability of the moves made at it."""


class Parses:
    """A tagged batch. Its trees and its dependencies are each worked out when the first is read.

    They are not cached properties, whose lock in Python 3.11 would make all threads take turns.
    """

    def __init__(self, engine: Engine, encoded: Encoded) -> None:
        self._engine, self._encoded = engine, encoded
        self._starts: list[int] = encoded.tokens.starts.tolist()
        self._tags: list[str] = engine.tag_names[encoded.tags].tolist()
        self._brackets: Brackets | None = None
        self._dependencies: list[Dependencies | None] | None = None

    def _parsed(self) -> Brackets:
        self._brackets = self._brackets or self._engine.brackets(self._encoded)
        return self._brackets

    def tags(self, number: int) -> list[str]:
        return self._tags[self._starts[number] : self._starts[number + 1]]

    def tree(self, number: int) -> Tree | None:
        """None for a sentence with no tokens."""
        return self._parsed().trees[number]

    def certainties(self, number: int) -> Array:
        return self._parsed().certainties[self._starts[number] : self._starts[number + 1]]

    def dependencies(self, number: int) -> Dependencies | None:
        """None from a net without dependencies, and for a sentence with no tokens."""
        if self._dependencies is None and self._engine.labels.relations:
            self._dependencies = self._engine.dependency_parser.run(self._encoded, self._tags)
        return self._dependencies[number] if self._dependencies else None


Parse = tuple[Parses, int]
"""A sentence's batch, and its number in that."""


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
        self.tag_names = np.array(labels.tags, object)
        self._tag_numbers = {tag: number for number, tag in enumerate(labels.tags)}
        first_weights = arrays["input0"] * arrays["factors0"][:, 0].ravel()
        self._embedder = Embedder(model.vocabulary, arrays["embeddings"], first_weights)
        self._layers = [layer_matrices(arrays, layer) for layer in range(LAYERS)]
        self._tag_matrix = output_matrix(arrays["tags"], *arrays["tag_factors"])
        self._gap_matrix = output_matrix(arrays["gaps"], arrays["gap_scales"], 0)
        weights = arrays["moves"].astype(np.float32), *short_names(arrays["names"])
        self._decider = new_decider(new_products(1, self._gap_matrix), *weights)
        self._lock = threading.Lock()

    @cached_property
    def dependency_parser(self) -> DependencyParser:
        return DependencyParser(self._model)

    def run(self, sentences: Sequence[Sentence]) -> Iterator[Parse]:
        lengths = [len(sentence.tokens) for sentence in sentences]
        for stretch in runs(lengths, _WORDS_A_BATCH):
            batch = sentences[stretch]
            yield from zip(repeat(Parses(self, self._tagged(batch))), range(len(batch)))

    def _tagged(self, sentences: Sequence[Sentence]) -> Encoded:
        tokens = Tokens(sentences)
        starts, longest = tokens.starts, max(map(len, tokens.by_sentence))
        keys, tags = self._pinned(sentences, tokens.all, starts)
        with self._lock:
            sources = self._embedder.sources(keys)
            states = encode(self._layers, starts, sources, self._embedder.given)
        scores, count = new_products(longest, self._tag_matrix), len(self.tag_names)
        compiled(tag_sentences)(states, self._tag_matrix, scores, count, starts, tags)
        return Encoded(tokens, states, tags, longest)

    def _pinned(
        self, sentences: Sequence[Sentence], tokens: list[str], starts: Array
    ) -> tuple[list[Key], Array]:
        """What to embed for each token, and the number of its pinned tag or NONE."""
        keys: list[Key] = list(tokens)
        tags = np.full(len(tokens), at.NONE, np.int64)
        for number in [n for n, sentence in enumerate(sentences) if sentence.pins]:
            for token, pin in enumerate(sentences[number].pins or (), int(starts[number])):
                if pin in self._tag_numbers:  # a grammar that falls back on it may have others
                    keys[token] = tokens[token], self._tag_numbers[pin]
                    tags[token] = self._tag_numbers[pin]
        return keys, tags

    def brackets(self, encoded: Encoded) -> Brackets:
        (tokens, states, tags, longest), tallest = encoded, self.labels.tallest
        rows = at.FIRST_WORD + most_moves(len(tags), tallest)
        batch = blank(at.Batch)._replace(
            classes=self.labels.first_tag + tags,
            starts=tokens.starts,
            nodes=np.empty((rows, self._names.columns), np.int32),
            node_starts=np.zeros_like(tokens.starts),
        )
        gap_levels, certainties = new_products(longest + 1, self._gap_matrix), np.empty(len(tags))
        reading = Reading(gaps(states), self._gap_matrix, gap_levels, tallest, certainties)
        decider = with_scratch(self._decider, gap_levels)
        compiled(parse_sentences)(new_state(longest, tallest), decider, reading, batch)
        return Brackets(list(TreeBatch(batch, self._names, tokens).each()), certainties)
