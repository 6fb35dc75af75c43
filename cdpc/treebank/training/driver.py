"""The training loop: batches, the schedule, and a score after each epoch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cdpc.progress import Progress, silent
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import Engine, runs
from cdpc.treebank.model import Model
from cdpc.treebank.training.examples import DEPENDENCIES, Corpus, Example, build_dataset
from cdpc.treebank.training.network import Gradients, Network
from cdpc.treebank.training.optimiser import Adam
from cdpc.treebank.training.rounding import rounded_arrays
from cdpc.treebank.training.settings import Settings
from cdpc.trees.scoring import Totals, score
from cdpc.trees.tree import Tree

_WARM_UP = 0.03
_LEAST_BATCHES = 40
"""In an epoch. A small treebank gets small batches, or it would have too few updates."""
_LENGTH_JITTER = 0.25


class Epoch(NamedTuple):
    number: int
    model: Model
    totals: Totals
    """Of this model on the development trees."""


def evaluate(model: Model, trees: Sequence[Tree]) -> Totals:
    totals = Totals()
    parses = Engine(model).run([Sentence(tree.words()) for tree in trees])
    for tree, (parsed, _) in zip(trees, parses, strict=True):
        totals.add(score(tree, parsed))
    return totals


def train(
    corpus: Corpus, dev: Sequence[Tree], settings: Settings, progress: Progress = silent
) -> Iterator[Epoch]:
    """The model after each epoch. The rate falls to zero, so the last is the one to keep."""
    dataset, random = build_dataset(corpus), np.random.default_rng(settings.seed)
    network = Network(dataset, settings, random)
    adam = Adam(network.parameters, settings.decay)
    advance = progress("training", 1000 * settings.epochs)
    for epoch in range(settings.epochs):
        batches = _batches(dataset.examples, settings, random)
        for number, batch in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / settings.epochs
            gradients = network.gradients(batch, settings.exploration if epoch else 0)
            _update(adam, gradients, settings.rate * min(done / _WARM_UP, 1 - done))
            advance(1000 * (number + 1) // len(batches) - 1000 * number // len(batches))
        arrays = rounded_arrays(network.parameters, len(dataset.labels.tags))
        model = Model(dataset.labels, dataset.vocabulary, arrays)
        yield Epoch(epoch + 1, model, evaluate(model, dev))


def _update(adam: Adam, gradients: Gradients, rate: float) -> None:
    for name, gradient in gradients.arrays.items():
        adam.update(
            name, gradient, rate, gradients.embedding_rows if name == "embeddings" else None
        )


def _batches(
    examples: Sequence[Example], settings: Settings, random: np.random.Generator
) -> list[list[Example]]:
    """In random order. Each has sentences of about one length, longest first."""
    chosen = [
        example
        for example, chance in zip(examples, random.random(len(examples)), strict=True)
        if example.kind != DEPENDENCIES or chance < settings.dependency_share
    ]
    lengths = np.array([len(example.words) for example in chosen])
    order = np.argsort(lengths * random.lognormal(0, _LENGTH_JITTER, len(lengths)))
    size = min(settings.batch_words, int(lengths.sum()) // _LEAST_BATCHES)
    batches = [
        sorted((chosen[number] for number in order[run]), key=lambda example: -len(example.words))
        for run in runs(lengths[order].tolist(), size)
    ]
    return [batches[number] for number in random.permutation(len(batches))]
