"""Finding the roles with learned weights: a choice of child at each phrase, from the top down."""

from __future__ import annotations

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.errors import InputError
from cdpc.native.jit import compiled, kernel, scalar_entry
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.treebank.roles.features import list_features
from cdpc.treebank.roles.hashing import Weights, hash_lines, slot, weights_of
from cdpc.treebank.roles.nodes import (
    EDGE,
    FIRST_CHILD,
    RIGHT,
    START,
    TOP,
    Table,
    blank_table,
    read_nodes,
)
from cdpc.trees.roles import Roles
from cdpc.trees.tree import Tree

_KIND, _FORMAT_VERSION = "role model", 2
SURE_OF_NONE = 0.7
"""A role is left empty only at this probability: a guess serves better than no answer."""
RUNNER_UP_SHARE = 0.5
"""Further words are listed while they are at least this likely, relative to the best."""
MOST_LISTED = 3


class RoleModel(NamedTuple):
    subject: Weights
    verb: Weights

    def find(self, tree: Tree) -> Roles:
        table = blank_table(tree)
        size, found = len(table.nodes), np.empty((2, MOST_LISTED), np.int64)
        search = _Search(np.empty(size, np.int64), np.empty(size))
        subjects, verbs = compiled(_find_roles)(table, self, search, found)
        return Roles(found[0, :subjects].tolist(), found[1, :verbs].tolist())


class _Search(NamedTuple):
    queue: Array1[np.int64]
    costs: Array1[np.float64]
    """By node: -log of the probability of all the choices down to it."""


@scalar_entry
def _find_roles(
    table: Table, model: RoleModel, search: _Search, found: Array2[np.int64]
) -> tuple[int, int]:
    if not read_nodes(table):
        return 0, 0
    verbs = _best_words(table, model.verb, search, EDGE, found[1])
    verb = table.words[found[1, 0]] if verbs else EDGE
    return _best_words(table, model.subject, search, verb, found[0]), verbs


@kernel
def _best_words(table: Table, weights: Weights, search: _Search, verb: int, found: Array) -> int:
    """Best-first search, since a cost only grows on the way down. Returns how many it found."""
    count, waiting, limit = 0, 1, math.inf
    search.queue[0], search.costs[TOP] = TOP, 0.0
    while waiting and count < MOST_LISTED:
        node, waiting = _pop_cheapest(search, waiting), waiting - 1
        if search.costs[node] > limit:
            break
        start, child = waiting, table.nodes[node, FIRST_CHILD]
        if not child:
            found[count], count = table.nodes[node, START], count + 1
            limit = min(limit, search.costs[node] - math.log(RUNNER_UP_SHARE))
            continue
        while child:
            search.queue[waiting], waiting, child = child, waiting + 1, table.nodes[child, RIGHT]
        children = search.queue[start:waiting]
        if _set_costs(table, weights, search.costs, node, children, verb) > SURE_OF_NONE:
            return 0
    return count


@kernel
def _pop_cheapest(search: _Search, waiting: int) -> int:
    """Of equals, the one that has waited longest."""
    queue, best = search.queue, 0
    for place in range(1, waiting):
        if search.costs[queue[place]] < search.costs[queue[best]]:
            best = place
    node = queue[best]
    for place in range(best, waiting - 1):
        queue[place] = queue[place + 1]
    return node


@kernel
def _set_costs(
    table: Table, weights: Weights, costs: Array, node: int, children: Array, verb: int
) -> float:
    """A softmax over the children. Returns the probability that no word has the role."""
    absence = highest = _score(table, weights, node, verb) if node == TOP else -math.inf
    for child in children:
        costs[child] = (
            _score(table, weights, child, verb) if len(children) > 1 or node == TOP else 0.0
        )
        highest = max(highest, costs[child])
    odds = math.exp(absence - highest)
    for child in children:
        odds += math.exp(costs[child] - highest)
    total = highest + math.log(odds)
    for child in children:
        costs[child] = costs[node] + (total - costs[child])
    return math.exp(absence - total)


@kernel
def _score(table: Table, weights: Weights, choice: int, verb: int) -> float:
    total = 0.0
    for key in table.features[: list_features(table, choice, verb)]:
        total += weights.values[slot(weights, key)]
    return total


def write_role_model(path: Path, model: RoleModel, notice: str = "") -> None:
    arrays = {}
    for role, (keys, values) in model._asdict().items():
        arrays[f"{role}_keys"] = keys[keys != 0]
        arrays[f"{role}_weights"] = values[keys != 0].astype(np.float16)
    write_tensors(path, _KIND, _FORMAT_VERSION, {"notice": notice}, arrays)


def read_role_model(path: Path) -> RoleModel:
    _, arrays = read_tensors(path, _KIND, _FORMAT_VERSION, oldest=1)
    try:
        return RoleModel(*(_read_weights(arrays, role) for role in RoleModel._fields))
    except (ValueError, LookupError):
        raise InputError(path, None, f"this {_KIND} is damaged") from None


def _read_weights(arrays: dict[str, Array], role: str) -> Weights:
    values = np.asarray_chkfinite(arrays[f"{role}_weights"]).ravel()
    if (keys := arrays.get(f"{role}_keys")) is None:  # format 1 spells each feature on a line
        lines = (arrays[f"{role}_features"].tobytes().decode().lower() + "\n").lstrip("\n").encode()
        keys = np.zeros(lines.count(b"\n"), np.int64)
        compiled(hash_lines)(np.frombuffer(lines, np.uint8), keys)
    return weights_of(keys.reshape(values.shape), values)
