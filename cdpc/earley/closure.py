"""Sums over all paths of a weighted graph, cycles included.

Sparse Gaussian elimination turns the graph into a list of steps. Run on a vector, they add to
each entry all that flows into it by any path. Only cycles cause fill-in, so a long chain of
unary rules costs no more than its length.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1
from cdpc.earley.semirings import ABSENT, Semiring, plus, times
from cdpc.earley.trie import Lists, pack
from cdpc.graphs import components
from cdpc.native.jit import inlined, kernel

Graph = dict[int, dict[int, float]]
"""The weight of each edge, by source and then target."""


class Step(NamedTuple):
    """Multiply the source's entry by `factor`, then add a multiple of it to each target's."""

    source: int
    factor: float
    targets: dict[int, float]


def add_edge(graph: Graph, source: int, target: int, weight: float, semiring: Semiring) -> None:
    edges = graph.setdefault(source, {})
    edges[target] = semiring.plus(edges.get(target, ABSENT), weight)


def closure_steps(graph: Graph, semiring: Semiring) -> list[Step]:
    steps = []
    for component in reversed(list(components(graph))):
        members = set(component)
        inner: Graph = {node: {} for node in component}
        outer: Graph = {node: {} for node in component}
        for node in component:
            for target, weight in graph.get(node, {}).items():
                (inner if target in members else outer)[node][target] = weight
        forward = _eliminate(inner, outer, semiring)
        steps += forward
        steps += [Step(step.source, semiring.one, outer[step.source]) for step in forward[::-1]]
    return [step for step in steps if step.targets or step.factor != semiring.one]


def _eliminate(graph: Graph, backward: Graph, semiring: Semiring) -> list[Step]:
    """Remove the nodes one by one, least connected first; `backward` gains the edges into each."""
    sources = defaultdict(set)
    for node, edges in graph.items():
        for target in edges:
            sources[target].add(node)
    queue = sorted((0, node) for node in graph)
    steps = []
    while queue:
        _, node = heapq.heappop(queue)
        fill_in = len(graph[node]) * len(sources[node])
        if queue and fill_in > queue[0][0]:
            heapq.heappush(queue, (fill_in, node))
            continue
        targets = graph.pop(node)
        loops = semiring.star(targets.pop(node, ABSENT))
        for target in targets:
            sources[target].discard(node)
        for source in sorted(sources.pop(node) - {node}):
            into = backward[source][node] = semiring.times(graph[source].pop(node), loops)
            for target, weight in targets.items():
                add_edge(graph, source, target, semiring.times(into, weight), semiring)
                sources[target].add(source)
        steps.append(Step(node, loops, targets))
    return steps


def run_steps(steps: list[Step], values: dict[int, float], semiring: Semiring) -> None:
    """Close a vector in place."""
    for source, factor, targets in steps:
        value = values[source] = semiring.times(values[source], factor)
        for target, weight in targets.items():
            values[target] = semiring.plus(values[target], semiring.times(value, weight))


class Steps(NamedTuple):
    """A list of `Step`, as the compiled code reads them."""

    sources: Array1[np.uint32]
    factors: Array1[np.float64]
    targets: Lists
    weights: Array1[np.float64]


def pack_steps(steps: list[Step]) -> Steps:
    return Steps(
        np.array([step.source for step in steps], np.uint32),
        np.array([step.factor for step in steps], float),
        pack([step.targets for step in steps]),
        np.array([weight for step in steps for weight in step.targets.values()], float),
    )


@kernel
def close(
    semiring: Semiring, steps: Steps, values: np.ndarray, present: np.ndarray, count: int
) -> int:
    """Run closure steps. `present[:count]` lists the entries with a value; returns its new size."""
    starts, targets = steps.targets
    for step in range(len(steps.sources)):
        source = steps.sources[step]
        if values[source] == ABSENT:
            continue
        value = values[source] = times(semiring, values[source], steps.factors[step])
        for edge in range(starts[step], starts[step + 1]):
            flow = times(semiring, value, steps.weights[edge])
            count = accumulate(semiring, values, present, count, targets[edge], flow)
    return count


@inlined
def accumulate(
    semiring: Semiring, values: np.ndarray, present: np.ndarray, count: int, key: int, value: float
) -> int:
    """Add to an entry of a sparse vector, and return how many entries it has."""
    if values[key] == ABSENT:
        values[key] = value
        present[count] = key
        return count + 1
    values[key] = plus(semiring, values[key], value)
    return count
