"""A forest's parses in order of weight, each found only when it is asked for.

This is the lazy algorithm of Huang and Chiang (2005), with a stack in place of recursion. It
holds for cyclic forests too, since it descends only into parts of a derivation that it has.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import attrs

from cdpc.earley.chart import ChartTooLarge
from cdpc.earley.forest import MAX_TREE_NODES, TREE_TOO_LARGE, Edge, Forest, Item


class _Derivation(NamedTuple):
    loss: float
    """How far it falls short of its item's best."""
    serial: int
    edge: Edge
    ranks: tuple[int, ...]
    """Which derivation it takes of each of the edge's parts."""


@attrs.define
class _Ranking:
    best_score: float
    found: list[_Derivation]
    candidates: list[_Derivation]
    is_exhausted: bool = False


def ranked_rules(forest: Forest) -> Iterator[list[int]]:
    """The rules of each parse, parents first and left to right; the best parse first."""
    ranker = _Ranker(forest)
    for rank in count():
        yield ranker.rules(forest.root, rank)
        if not ranker.extend(forest.root):
            return


class _Ranker:
    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._rankings: dict[Item, _Ranking] = {}
        self._serials = count()

    def rules(self, item: Item, rank: int) -> list[int]:
        rules = []
        pending = [(item, rank)]
        while pending:
            item, rank = pending.pop()
            _, _, edge, ranks = self._ranking(item).found[rank]
            if edge.rule is not None:
                rules.append(edge.rule)
                if len(rules) > MAX_TREE_NODES:
                    raise ChartTooLarge(TREE_TOO_LARGE)
            pending += zip(edge.parts[::-1], ranks[::-1], strict=True)
        return rules

    def extend(self, item: Item) -> bool:
        """Find an item's next derivation, if it has one."""
        pending = [self._ranking(item)]
        while pending:
            ranking = pending[-1]
            wanted = list(self._neighbours(ranking.found[-1]))
            unready = [p for p, rank, _ in wanted if rank == len(p.found) and not p.is_exhausted]
            if unready:
                pending.append(unready[0])
                continue
            for part, rank, ranks in wanted:
                if rank < len(part.found):
                    candidate = self._derive(ranking.best_score, ranking.found[-1].edge, ranks)
                    heapq.heappush(ranking.candidates, candidate)
            if ranking.candidates:
                ranking.found.append(heapq.heappop(ranking.candidates))
            else:
                ranking.is_exhausted = True
            pending.pop()
        return not self._ranking(item).is_exhausted

    def _neighbours(self, last: _Derivation) -> Iterator[tuple[_Ranking, int, tuple[int, ...]]]:
        """Each part whose rank may rise, its new rank, and all the ranks after that.

        The first part's rises only while the second's is 0, so no pair is reached twice.
        """
        ranks = last.ranks
        for place, part in enumerate(last.edge.parts):
            if not any(ranks[place + 1 :]):
                rank = ranks[place] + 1
                yield self._ranking(part), rank, (*ranks[:place], rank, *ranks[place + 1 :])

    def _ranking(self, item: Item) -> _Ranking:
        ranking = self._rankings.get(item)
        if ranking is None:
            edges = self._forest.edges(item)
            best = max(edge.score for edge in edges)
            first, *rest = sorted(self._derive(best, e, (0,) * len(e.parts)) for e in edges)
            ranking = self._rankings[item] = _Ranking(best, [first], rest)
        return ranking

    def _derive(self, best_score: float, edge: Edge, ranks: tuple[int, ...]) -> _Derivation:
        loss = best_score - edge.score
        for part, rank in zip(edge.parts, ranks, strict=True):
            if rank:
                loss += self._rankings[part].found[rank].loss
        return _Derivation(loss, next(self._serials), edge, ranks)
