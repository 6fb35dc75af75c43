"""The main loop: tagging and parsing each encoded sentence."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.machine.kernel.nodes import write_nodes
from cdpc.native.jit import entry, kernel
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State
from cdpc.treebank.kernel.decider import Decider, look, weigh
from cdpc.treebank.kernel.moves import make, start
from cdpc.treebank.kernel.products import Matrix, best_of, multiply


class Reading(NamedTuple):
    """The encoder's output for a batch, and how to read it."""

    at_gaps: Array2[np.uint8]
    gap_matrix: Matrix
    gap_levels: Array2[np.float32]
    """The decider's `gaps`: scratch, with room for the longest sentence."""
    tallest: int
    certainties: Array1[np.float64]
    """Gets, for each token, the probability of the moves made while it ended the first cell."""


@entry
def tag_sentences(
    states: Array2[np.uint8],
    matrix: Matrix,
    scores: Array2[np.float32],
    count: int,
    starts: Array1[np.int64],
    tags: Array1[np.int64],
) -> None:
    """Give each word whose tag is NONE one of `count`. `scores` has room for any sentence."""
    for number in range(len(starts) - 1):
        first, end = starts[number], starts[number + 1]
        multiply(states[first + number + 1 :], matrix, scores, end - first)
        for word in range(first, end):
            if tags[word] == at.NONE:
                tags[word] = best_of(scores[word - first], count)


@kernel
def _parse(s: State, d: Decider, r: Reading, row: int, tags: Array, certainties: Array) -> None:
    if len(tags):
        multiply(r.at_gaps[row - 1 :], r.gap_matrix, r.gap_levels, len(tags) + 1)
    start(s, tags)
    certainties[:] = 1
    while len(tags) and not s.counters[at.FINISHED]:
        look(s, d, 1)
        move = weigh(s, d, r.tallest)
        certainties[s.items[s.counters[at.HEAD], at.END]] *= d.odds[move]
        make(s, move)


@entry
def parse_sentences(s: State, d: Decider, r: Reading, batch: Batch) -> None:
    """`classes` holds the tags' names. `nodes` has room for the items of every sentence."""
    for number in range(len(batch.starts) - 1):
        first, end = batch.starts[number], batch.starts[number + 1]
        _parse(s, d, r, first + number + 1, batch.classes[first:end], r.certainties[first:end])
        write_nodes(s, batch, number)
