"""Word features: the hidden units of a restricted Boltzmann machine on spelling and context."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np

from cdpc.earley.learned import shape
from cdpc.research.induction.corpus import Corpus
from cdpc.research.induction.rbm import Rbm

_FEATURES = 96
_NEIGHBOURS = 200
"""The commonest words are told apart as neighbours, and the rest are one."""
_NEIGHBOUR_DRAWS = 5
_SPELLING_VALUES = 100
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    shape,
    lambda word: word[-1:].lower(),
    lambda word: word[-2:].lower(),
    lambda word: word[-3:].lower(),
)
_BATCH = 64
_STEPS_A_TERMINAL = 10
_MOST_STEPS = 2000


def learn_features(corpus: Corpus, random: np.random.Generator) -> np.ndarray:
    """The hidden units' activations for each terminal, centred and scaled."""
    spellings = [_spelling_group(corpus, aspect) for aspect in _SPELLINGS]
    rbm = Rbm([*_neighbour_groups(corpus), *spellings], _FEATURES, random)
    weights = np.sqrt(corpus.frequencies + 1)
    steps = min(_MOST_STEPS, _STEPS_A_TERMINAL * len(weights))
    for items in random.choice(len(weights), (steps, _BATCH), p=weights / weights.sum()):
        rbm.learn(items)
    features = rbm.hidden(rbm.visible)
    features -= features.mean(0)
    return features / (features.std() + 1e-6)


def _neighbour_groups(corpus: Corpus) -> list[np.ndarray]:
    words, opens, closes = corpus.running_words()
    other = min(_NEIGHBOURS, len(corpus.terminals))
    groups = []
    for shift, is_at_edge in (1, opens), (-1, closes):
        neighbours = np.where(is_at_edge, other + 1, np.roll(np.minimum(words, other), shift))
        counts = np.zeros((len(corpus.terminals), other + 2))
        np.add.at(counts, (words, neighbours), 1)
        groups.append(_NEIGHBOUR_DRAWS * _shares(counts))
    return groups


def _spelling_group(corpus: Corpus, aspect: Callable[[str], str]) -> np.ndarray:
    values = Counter(aspect(word) for forms in corpus.forms for word in forms)
    units = {value: unit for unit, (value, _) in enumerate(values.most_common(_SPELLING_VALUES))}
    counts = np.zeros((len(corpus.terminals), len(units) + 1))
    for terminal, forms in enumerate(corpus.forms):
        for word, count in forms.items():
            counts[terminal, units.get(aspect(word), -1)] += count
    return _shares(counts)


def _shares(counts: np.ndarray) -> np.ndarray:
    """Rows that sum to 1. A terminal that was never seen gets the average."""
    smoothed = counts + 0.1 * counts.sum(0) / counts.sum()
    return smoothed / smoothed.sum(1, keepdims=True)
