"""From the files that a user names to corpus for training."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cdpc.errors import CdpcError
from cdpc.treebank.training.conventions import penn_trees, penn_words
from cdpc.treebank.training.examples import Corpus
from cdpc.treebank.training.reading import read_dependencies, read_trees
from cdpc.treebank.training.word_classes import wordnet_classes
from cdpc.trees.penn import FaultHandler
from cdpc.trees.tree import Tree

_HELD_OUT_EVERY, _MOST_HELD_OUT = 20, 300


class Sources(NamedTuple):
    treebanks: Sequence[Path]
    dev: Sequence[Path] = ()
    silver: Sequence[Path] = ()
    dependencies: Sequence[Path] = ()
    wordnet: Path | None = None
    penn: bool = False
    """Whether to convert to the conventions of Penn Treebank II."""


def read_corpus(
    sources: Sources, on_fault: FaultHandler | None = None
) -> tuple[Corpus, Sequence[Tree]]:
    """What to train on, and the trees to score on: the same ones if there are too few to spare."""

    def trees_of(paths: Sequence[Path]) -> list[Tree]:
        trees = read_trees(paths, on_fault)
        return list(penn_trees(trees)) if sources.penn else trees

    trees, dev, silver = map(trees_of, (sources.treebanks, sources.dev, sources.silver))
    if not trees:
        raise CdpcError("no tree is left to train on once markup is removed")
    if not dev:
        trees, dev = hold_out(trees)
    sentences = read_dependencies(sources.dependencies)
    if sources.penn:
        sentences = list(map(penn_words, sentences))
    classes = {} if sources.wordnet is None else wordnet_classes(sources.wordnet)
    return Corpus(trees, silver, sentences, classes), dev or trees


def hold_out(trees: Sequence[Tree]) -> tuple[list[Tree], list[Tree]]:
    """Trees to train on, and evenly spaced ones to score on: none if there are under 20."""
    every = max(_HELD_OUT_EVERY, math.ceil(len(trees) / _MOST_HELD_OUT))
    kept = [tree for number, tree in enumerate(trees, 1) if number % every]
    return kept, list(trees[every - 1 :: every])
