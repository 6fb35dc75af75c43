"""Fitting the weights of each choice on the way down to a role, by logistic regression."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np

from cdpc.arrays import Array
from cdpc.errors import CdpcError
from cdpc.native.jit import compiled
from cdpc.net.optimisers import adam
from cdpc.progress import Advance, Progress, silent
from cdpc.treebank.roles.features import list_features
from cdpc.treebank.roles.gold import RootRoles
from cdpc.treebank.roles.hashing import Weights, weights_of
from cdpc.treebank.roles.nodes import (
    EDGE,
    END,
    FIRST_CHILD,
    RIGHT,
    START,
    TOP,
    Table,
    blank_table,
    read_nodes,
)
from cdpc.treebank.roles.ranker import RoleModel
from cdpc.trees.tree import Tree

_STEPS, _RATE, _MOMENTUM = 80, 0.25, 0.8
_SHRINKAGE = 1.0
_LEAST_WEIGHT = 0.03


class Choices:
    """Sets of options with their features, of which some are right."""

    def __init__(self) -> None:
        self._features: list[Array] = []
        self._option_counts: list[int] = []
        self._right: list[bool] = []

    def add(self, table: Table, words: Collection[int], verb: int) -> None:
        """The choices that lead to any of these words; with none, the choice of none."""
        nodes, pending = table.nodes.tolist(), [TOP]
        while pending:
            node, right = pending.pop(), {}
            child = nodes[node][FIRST_CHILD]
            while child:
                right[child] = any(nodes[child][START] <= w < nodes[child][END] for w in words)
                child = nodes[child][RIGHT]
            pending += filter(right.get, right)
            if node == TOP:
                right[TOP] = not words
            if not all(right.values()):
                for option in right:
                    count = compiled(list_features)(table, option, verb)
                    self._features.append(table.features[:count].copy())
                self._option_counts.append(len(right))
                self._right += right.values()

    def fit(self, advance: Advance) -> Weights:
        """Descent on all choices at once, so there is nothing random."""
        keys, features = np.unique(np.concatenate(self._features), return_inverse=True)
        sizes, counts = np.array(list(map(len, self._features))), np.array(self._option_counts)
        right = np.array(self._right)
        weights, means, squares = np.zeros((3, len(keys)))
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
        kept = np.abs(weights) >= _LEAST_WEIGHT
        return weights_of(keys[kept], weights[kept])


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
        if tree and roles and compiled(read_nodes)(table := blank_table(tree)):
            verbs.add(table, roles.verbs, EDGE)
            subjects.add(table, roles.subject, table.words[roles.verbs[0]] if roles.verbs else EDGE)
            usable += bool(roles.subject and roles.verbs)
    if not usable:
        raise CdpcError("no sentence has both a parse and a root with a subject and a verb")
    advance = progress("fitting", 2 * _STEPS)
    return RoleModel(subjects.fit(advance), verbs.fit(advance))
