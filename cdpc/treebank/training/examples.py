"""Sentences as arrays to train on, and the labels and vocabulary that they call for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.text.conllu import Word
from cdpc.treebank.model import Labels
from cdpc.treebank.training.dependencies import span_flags
from cdpc.treebank.words import COLUMNS, FORM_COLUMN, Vocabulary, WordClasses, feature_columns
from cdpc.trees.tree import Tree

GOLD, SILVER, DEPENDENCIES = range(3)
UNKNOWN = -1
_LEAST_COUNT = 2
_NO_BRACKETS, _NO_FLAGS = np.zeros((0, 3), np.int64), np.zeros(0, np.uint8)


@attrs.frozen
class Corpus:
    """Everything to learn from."""

    trees: Sequence[Tree]
    silver: Sequence[Tree] = ()
    """Trees that a parser made, which count for less."""
    dependencies: Sequence[Sequence[Word]] = ()
    classes: WordClasses = attrs.Factory(dict)


class Example(NamedTuple):
    kind: int
    words: Array
    """Rows of `Dataset.word_rows`."""
    tags: Array
    relations: Array
    brackets: Array
    """Start, end and phrase; by start, and then from the inside out."""
    flags: Array
    """In place of brackets, `span_flags`, flattened."""


class Dataset(NamedTuple):
    labels: Labels
    vocabulary: Vocabulary
    examples: list[Example]
    word_rows: Array
    """The embedding rows of each distinct word."""
    form_counts: Array
    """How often each distinct word's plain form occurs."""
    relation_count: int


def brackets_of(tree: Tree) -> list[tuple[int, int, str]]:
    """Each phrase's start, end and label; by start, and then from the inside out."""
    found, position = [], 0
    pending: list[Tree | str | tuple[int, str]] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple):
            found.append((node[0], position, node[1]))
        elif isinstance(node, str) or isinstance(node.children[0], str):
            position += 1
        else:
            pending += [(position, node.label), *reversed(node.children)]
    return sorted(found, key=lambda bracket: bracket[0])


def build_dataset(corpus: Corpus) -> Dataset:
    trees = [*corpus.trees, *corpus.silver]
    tagged, brackets = [tree.tagged_words() for tree in trees], list(map(brackets_of, trees))
    labels = _labels(tagged, brackets)
    counts = Counter(word for pairs in tagged for word, _ in pairs)
    counts.update(word.form for words in corpus.dependencies for word in words)
    vocabulary, form_counts = _vocabulary(counts, corpus.classes)
    numbering = _Numbering(counts, labels)
    kinds = [GOLD] * len(corpus.trees) + [SILVER] * len(corpus.silver)
    examples = [
        *map(numbering.from_tree, kinds, tagged, brackets),
        *map(numbering.from_dependencies, corpus.dependencies),
    ]
    word_rows = vocabulary.rows(counts)
    return Dataset(labels, vocabulary, examples, word_rows, form_counts, len(numbering.relations))


def _labels(
    tagged: list[list[tuple[str, str]]], brackets: list[list[tuple[int, int, str]]]
) -> Labels:
    return Labels(
        phrases=sorted({label for found in brackets for _, _, label in found}),
        tags=sorted({tag for pairs in tagged for _, tag in pairs}),
        tallest=max(max(Counter(b[:2] for b in found).values()) for found in brackets),
    )


def _vocabulary(counts: Mapping[str, int], classes: WordClasses) -> tuple[Vocabulary, Array]:
    """Values seen once are left out, so that the rows for unknown ones are trained."""
    columns: list[Counter[str]] = [Counter() for _ in range(COLUMNS)]
    features = feature_columns(counts, classes)
    for column, values in zip(columns, features, strict=True):
        for value, count in zip(values, counts.values(), strict=True):
            column[value] += count
    known = [
        sorted(v for v, count in column.items() if count >= _LEAST_COUNT) for column in columns
    ]
    form_counts = np.array([columns[FORM_COLUMN][form] for form in features[FORM_COLUMN]])
    return Vocabulary(known, classes), form_counts


class _Numbering:
    def __init__(self, words: Mapping[str, int], labels: Labels) -> None:
        self.words, self.tags, self.phrases = (
            {name: number for number, name in enumerate(names)}
            for names in (words, labels.tags, labels.phrases)
        )
        self.relations: dict[tuple[str, bool], int] = {}

    def from_tree(
        self, kind: int, tagged: list[tuple[str, str]], brackets: list[tuple[int, int, str]]
    ) -> Example:
        return Example(
            kind,
            words=np.array([self.words[word] for word, _ in tagged]),
            tags=np.array([self.tags[tag] for _, tag in tagged]),
            relations=np.full(len(tagged), UNKNOWN),
            brackets=np.array([(i, j, self.phrases[label]) for i, j, label in brackets]),
            flags=_NO_FLAGS,
        )

    def from_dependencies(self, words: Sequence[Word]) -> Example:
        arcs = [(word.relation, (word.head or 0) > place) for place, word in enumerate(words)]
        return Example(
            DEPENDENCIES,
            words=np.array([self.words[word.form] for word in words]),
            tags=np.array([self.tags.get(word.xpos, UNKNOWN) for word in words]),
            relations=np.array([self.relations.setdefault(a, len(self.relations)) for a in arcs]),
            brackets=_NO_BRACKETS,
            flags=span_flags(words).reshape(-1),
        )
