"""The scorer's vocabulary: the common part of a parser's, and what a lexicon knows of each word."""

from __future__ import annotations

from collections import Counter

import numpy as np

from cdpc.arrays import Array
from cdpc.checker.spelling import Speller
from cdpc.program.lexicon import Lexicon
from cdpc.treebank.words import CLASS_COLUMNS, COLUMNS, FORM_COLUMN, Vocabulary, feature_columns

_MOST_VALUES = (13_000, 60, 400, 1_200, 1_200, 300, 0, 120, *[500] * CLASS_COLUMNS)
"""In each column, so that the file stays small."""
_REPLACED_CLASS = 3
"""A verb's topic says little about faults. The lexicon's readings take its place."""
_FEATURES = frozenset(["mass", "human", "mostly-transitive"])
_LEAST_COUNT, _TRUSTED_COUNT = 2, 6


def new_vocabulary(old: Vocabulary, counts: Counter[str], lexicon: Lexicon) -> Vocabulary:
    """Values come commonest first. Its classes list every word that is known to be one."""
    listed, classes = {*old.classes, *map(str.lower, lexicon.entries)}, {}
    for form in sorted(listed | _more_words(listed, counts)):
        names = list(old.classes.get(form, [""] * CLASS_COLUMNS))
        names[_REPLACED_CLASS] = _readings(lexicon, form)
        classes[form] = tuple(names)
    values = []
    for column, most in zip(feature_columns(counts, classes), _MOST_VALUES, strict=True):
        totals: Counter[str] = Counter()
        for value, count in zip(column, counts.values(), strict=True):
            totals[value] += count
        values.append([value for value, count in totals.most_common(most) if count >= _LEAST_COUNT])
    return Vocabulary(values, classes)


def _more_words(listed: set[str], counts: Counter[str]) -> set[str]:
    """Those that recur in the text, without the misspellings that do."""
    speller = Speller(listed, [word for word, _ in counts.most_common(_MOST_VALUES[FORM_COLUMN])])
    seen = {word: count for word, count in counts.items() if count >= _LEAST_COUNT}
    return {
        word.lower()
        for word, count in seen.items()
        if word.isalpha() and (count >= _TRUSTED_COUNT or not speller.corrections(word.lower()))
    }


def _readings(lexicon: Lexicon, form: str) -> str:
    readings = lexicon.entry(form)
    features = {feature for reading in readings for feature in reading} & _FEATURES
    return " ".join(sorted({reading[0] for reading in readings} | features))


def first_embeddings(new: Vocabulary, old: Vocabulary, table: Array) -> Array:
    """Rows for `new`. Each of its forms sums to what it did in the old table."""
    found = np.zeros((new.unpinned + 1, table.shape[1]), np.float32)
    words = list(new.classes)
    rows, old_rows = new.rows(words), old.rows(words)
    for column in set(range(COLUMNS)) - {COLUMNS - CLASS_COLUMNS + _REPLACED_CLASS}:
        found[rows[:, column]] = table[old_rows[:, column]]
    found[:COLUMNS], found[-1] = table[:COLUMNS], table[old.unpinned]
    shapes = COLUMNS - CLASS_COLUMNS - 1
    capitalised = [
        word for form in new.values[FORM_COLUMN] for word in (form.upper(), form.title())
    ]
    found[new.rows(capitalised)[:, shapes]] = table[old.rows(capitalised)[:, shapes]]
    forms = new.values[FORM_COLUMN]
    rows = new.rows(forms)
    found[rows[:, FORM_COLUMN]] += table[old.rows(forms)].sum(axis=1) - found[rows].sum(axis=1)
    return found
