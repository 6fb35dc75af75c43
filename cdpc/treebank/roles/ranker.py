"""Finding the roles with learned weights: a choice of child at each phrase, from the top down."""

from __future__ import annotations

import heapq
import math
from collections.abc import Mapping
from itertools import count, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cdpc.errors import InputError
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.treebank.roles.features import Outline, Way
from cdpc.trees.roles import Roles
from cdpc.trees.tree import Tree

_KIND, _FORMAT_VERSION = "role model", 1
SURE_OF_NONE = 0.7
"""A role is left empty only at this probability: a guess serves better than no answer."""
RUNNER_UP_SHARE = 0.5
"""Further words are listed while they are at least this likely, relative to the best."""
MOST_LISTED = 3

Weights = Mapping[str, float]


class RoleModel(NamedTuple):
    subject: Weights
    verb: Weights

    def find(self, tree: Tree) -> Roles:
        outline = Outline(tree)
        if not outline.words:
            return Roles([], [])
        verbs = best_words(outline, self.verb, None)
        return Roles(best_words(outline, self.subject, verbs[0] if verbs else None), verbs)


def best_words(outline: Outline, weights: Weights, verb: int | None) -> list[int]:
    """Best-first search: a way's cost, -log of its probability, only grows as it goes down."""
    found: list[int] = []
    ties, limit = count(), math.inf
    queue: list[tuple[float, int, Way]] = [(0.0, next(ties), outline.top)]
    while queue and queue[0][0] <= limit and len(found) < MOST_LISTED:
        cost, _, way = heapq.heappop(queue)
        if way.phrase.word:
            found.append(way.phrase.position)
            limit = min(limit, cost - math.log(RUNNER_UP_SHARE))
            continue
        costs = _costs(outline, way, weights, verb)
        if way is outline.top and costs.pop() < -math.log(SURE_OF_NONE):
            return []
        for index, more in enumerate(costs):
            heapq.heappush(queue, (cost + more, next(ties), outline.down(way, index)))
    return found


def _costs(outline: Outline, way: Way, weights: Weights, verb: int | None) -> list[float]:
    if len(way.phrase.children) == 1 and way is not outline.top:
        return [0.0]
    scores = [sum(map(weights.get, option, repeat(0.0))) for option in outline.options(way, verb)]
    highest = max(scores)
    total = highest + math.log(sum(math.exp(score - highest) for score in scores))
    return [total - score for score in scores]


def write_role_model(path: Path, model: RoleModel, notice: str = "") -> None:
    arrays = {}
    for role, weights in model._asdict().items():
        arrays[f"{role}_features"] = np.frombuffer("\n".join(weights).encode(), np.uint8)
        arrays[f"{role}_weights"] = np.array(list(weights.values()), np.float16)
    write_tensors(path, _KIND, _FORMAT_VERSION, {"notice": notice}, arrays)


def read_role_model(path: Path) -> RoleModel:
    _, arrays = read_tensors(path, _KIND, _FORMAT_VERSION)
    tables = []
    try:
        for role in RoleModel._fields:
            text = arrays[f"{role}_features"].tobytes().decode()
            weights = np.asarray_chkfinite(arrays[f"{role}_weights"]).reshape(-1).tolist()
            tables.append(dict(zip(text.split("\n") if text else [], weights, strict=True)))
    except (ValueError, LookupError):
        raise InputError(path, None, f"this {_KIND} is damaged") from None
    return RoleModel(*tables)
