"""Annealed search for the grammar that describes a sample most briefly, itself included."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.research.induction.simplest import moves
from cdpc.research.induction.simplest.sparse import (
    Expectation,
    Sample,
    Table,
    expect,
    length_probabilities,
)

_RULE_COST = 8.0
"""Nats, about what it takes to name three symbols."""
_TEMPERATURE = 4.0
_FIRST_PHRASES = 8
_KEPT = 12
_MOST_STEPS = 30
_LEAST_GAIN = 0.5
_LEAST_COUNT = 0.3
_MOST_WORK = 2e10
"""In one walk. It bounds the time, and unlike a clock gives the same result on each run."""


class TieCosts(NamedTuple):
    """Small costs, for the average sentence, that choose among grammars of one size and fit."""

    edges: np.ndarray
    """For beginning a phrase with each class of words, and for ending one."""
    left_word: float


class Candidate(NamedTuple):
    cost: float
    counts: Table
    work: float
    """Rules times splits, spent on fitting it."""


def probabilities(counts: Table) -> Table:
    totals = np.maximum(moves.totals(counts), 1e-30)
    root = counts.root / max(counts.root.sum(), 1e-30)
    return Table(root, counts.binary / totals, counts.lexical / totals)


class Search:
    def __init__(self, sample: Sample, ties: TieCosts) -> None:
        self._sample, self._ties = sample, ties
        self._classes = ties.edges.shape[1]
        self._splits = float((np.diff(sample.starts) ** 3).sum() / 6)
        # A sentence with no parse costs two rules, and each of its words is coded uniformly.
        self._least = np.exp(-2 * _RULE_COST) / (self._classes + 1.0) ** np.diff(sample.starts)

    def walk(self, tries: int, random: np.random.Generator) -> list[Candidate]:
        """The best few grammars met on a walk from a random one."""
        size = self._classes
        words = Table(np.zeros(size), np.zeros((size, size, size)), np.eye(size))
        current = self.refit(moves.with_noise(moves.with_more(words, _FIRST_PHRASES), random))
        met, work = {round(current.cost, 1): current}, current.work
        for _ in range(tries):
            move = moves.MOVES[random.integers(len(moves.MOVES))]
            limit = current.cost + random.exponential(_TEMPERATURE)
            proposal = self.refit(move(current.counts, random), limit)
            met[round(proposal.cost, 1)] = proposal
            if proposal.cost < limit:
                current = proposal
            if (work := work + proposal.work) > _MOST_WORK:
                break
        return [met[cost] for cost in sorted(met)[:_KEPT]]

    def refit(self, counts: Table, limit: float = np.inf) -> Candidate:
        """Expectation maximisation, dropping rules as they fall out of use."""
        last, work = np.inf, 0.0
        for step in range(_MOST_STEPS):
            weights = probabilities(counts)
            expected = expect(weights, self._sample)
            work += self._splits * np.count_nonzero(weights.binary)
            least = _LEAST_COUNT * min(1, (step + 1) / 10) ** 2
            counts = Table(*(np.where(array > least, array, 0) for array in expected.counts))
            if not counts.root.any():
                return Candidate(np.inf, counts, work)
            counts = moves.without_unused(counts)
            cost = self._data_cost(weights, expected) + _RULE_COST * sum(
                map(np.count_nonzero, counts)
            )
            gain, last = abs(last - cost), cost
            if gain < _LEAST_GAIN or cost - gain * (_MOST_STEPS - step) > limit:
                break
        return Candidate(float(cost), counts, work)

    def _data_cost(self, weights: Table, expected: Expectation) -> float:
        """The likelihood is conditional on a length within the range of the sample."""
        lengths, repeats = np.diff(self._sample.starts), self._sample.repeats
        in_range = length_probabilities(weights, lengths.max())[lengths.min() :].sum()
        likelihoods = expected.probabilities / max(in_range, 1e-300)
        data = -repeats @ np.log(np.where(likelihoods > 0, likelihoods, self._least))
        ties = np.vdot(self._ties.edges, expected.edges)
        ties += self._ties.left_word * expected.left_words
        return float(data + ties / repeats.sum())
