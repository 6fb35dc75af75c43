"""The words of the training sentences, and the rows of the embedding table that they call for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.treebank.training.annotations import Annotation, numbered
from cdpc.treebank.words import COLUMNS, FORM_COLUMN, Vocabulary, WordClasses, feature_columns

_LEAST_COUNT = 2
"""Values seen less often are left out, so that the rows for unknown ones are trained."""


class KnownWords(NamedTuple):
    vocabulary: Vocabulary
    numbers: dict[str, int]
    """Each distinct word's place in the two arrays."""
    rows: Array
    form_counts: Array
    """How often its plain form occurs."""


def known_words(examples: Sequence[Annotation], classes: WordClasses) -> KnownWords:
    counts = Counter(word for known in examples for word in known.words)
    columns: list[Counter[str]] = [Counter() for _ in range(COLUMNS)]
    features = feature_columns(counts, classes)
    for column, values in zip(columns, features, strict=True):
        for value, count in zip(values, counts.values(), strict=True):
            column[value] += count
    kept = [sorted(v for v, count in column.items() if count >= _LEAST_COUNT) for column in columns]
    form_counts = np.array([columns[FORM_COLUMN][form] for form in features[FORM_COLUMN]])
    vocabulary = Vocabulary(kept, classes)
    return KnownWords(vocabulary, numbered(counts), vocabulary.rows(counts), form_counts)
