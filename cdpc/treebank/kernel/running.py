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

    at_words: Array2[np.uint8]
    at_gaps: Array2[np.uint8]
    tag_matrix: Matrix
    gap_matrix: Matrix
    tag_scores: Array2[np.float32]
    """This and the next are scratch, with room for the longest sentence."""
    gap_levels: Array2[np.float32]
    """The decider's `gaps`."""
    first_tag: int
    tag_count: int
    tallest: int
    certainties: Array1[np.float64]
    """Gets, for each token, the probability of the moves made while it ended the first cell."""


@kernel
def _tag(r: Reading, row: int, tags: Array) -> None:
    """Name the words that have no pin."""
    multiply(r.at_words[row:], r.tag_matrix, r.tag_scores, len(tags))
    for token in range(len(tags)):
        if tags[token] == at.NONE:
            tags[token] = r.first_tag + best_of(r.tag_scores[token], r.tag_count)


@kernel
def _parse(s: State, d: Decider, r: Reading, row: int, tags: Array, certainties: Array) -> None:
    if len(tags):
        _tag(r, row, tags)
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
    """`classes` holds pinned tags, or NONE. `nodes` has room for the items of every sentence."""
    for number in range(len(batch.starts) - 1):
        first, end = batch.starts[number], batch.starts[number + 1]
        _parse(s, d, r, first + number + 1, batch.classes[first:end], r.certainties[first:end])
        write_nodes(s, batch, number)
