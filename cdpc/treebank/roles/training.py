"""Fitting the weights of each choice on the way down to a role, by logistic regression."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count

import numpy as np

from cdpc.arrays import Array
from cdpc.errors import CdpcError
from cdpc.net.optimisers import adam
from cdpc.progress import Advance, Progress, silent
from cdpc.treebank.roles.features import Outline
from cdpc.treebank.roles.gold import RootRoles
from cdpc.treebank.roles.ranker import RoleModel
from cdpc.trees.tree import Tree

_STEPS, _RATE, _MOMENTUM = 80, 0.25, 0.8
_SHRINKAGE = 1.0
_LEAST_WEIGHT = 0.03


class Choices:
    """Sets of options with their features, of which some are right."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._features: list[int] = []
        self._feature_counts: list[int] = []
        self._option_counts: list[int] = []
        self._right: list[bool] = []

    def add(self, outline: Outline, words: Collection[int], verb: int | None) -> None:
        """The choices that lead to any of these words; with none, the choice of none."""
        pending = [outline.top]
        while pending:
            way = pending.pop()
            right = [any(outline.holds(c, word) for word in words) for c in way.phrase.children]
            pending += [outline.down(way, index) for index, is_so in enumerate(right) if is_so]
            right += [not words] if way is outline.top else []
            if not all(right):
                options = outline.options(way, verb)
                self._features += [self._numbers[name] for option in options for name in option]
                self._feature_counts += map(len, options)
                self._option_counts.append(len(options))
                self._right += right

    def fit(self, advance: Advance) -> dict[str, float]:
        """Descent on all choices at once, so there is nothing random."""
        features, right = np.array(self._features), np.array(self._right)
        sizes, counts = np.array(self._feature_counts), np.array(self._option_counts)
        weights, means, squares = np.zeros((3, len(self._numbers)))
        starts = np.cumsum(sizes) - sizes
        for done in range(1, _STEPS + 1):
            scores = np.add.reduceat(weights[features], starts)
            errors = _softmax(scores, counts) - _softmax(np.where(right, scores, -np.inf), counts)
            slopes = np.bincount(features, np.repeat(errors, sizes)) + _SHRINKAGE * weights
            # The problem is convex, so old gradients count as much as new ones.
            rate, smoothing = _RATE / done**0.5, 1 - 1 / done
            means, squares, step = adam(means, squares, slopes, rate, _MOMENTUM, smoothing)
            weights -= step
            advance(1)
        pairs = zip(self._numbers, weights.tolist(), strict=True)
        return {name: weight for name, weight in pairs if abs(weight) >= _LEAST_WEIGHT}


def _softmax(scores: Array, counts: Array) -> Array:
    starts = np.cumsum(counts) - counts
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), counts))
    return odds / np.repeat(np.add.reduceat(odds, starts), counts)


def learn_roles(
    examples: Iterable[tuple[Tree | None, RootRoles | None]], progress: Progress = silent
) -> RoleModel:
    """From a parser's trees with the true roles. An example that lacks either is passed over."""
    subjects, verbs, usable = Choices(), Choices(), 0
    for tree, roles in examples:
        if tree is not None and roles is not None:
            outline = Outline(tree)
            verbs.add(outline, roles.verbs, None)
            subjects.add(outline, roles.subject, roles.verbs[0] if roles.verbs else None)
            usable += bool(roles.subject and roles.verbs)
    if not usable:
        raise CdpcError("no sentence has both a parse and a root with a subject and a verb")
    advance = progress("fitting", 2 * _STEPS)
    return RoleModel(subjects.fit(advance), verbs.fit(advance))
