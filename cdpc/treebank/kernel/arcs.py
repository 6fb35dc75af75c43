"""From what the net says of each word to a dependency tree with one root.

A word looks for its head within `REACH` words, so time and memory are linear in the sentence.
Shapes: N words, and `SIZE` numbers in each of a word's four vectors.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import entry, inlined, kernel
from cdpc.native.vectors import LANES, larger, load, store, total
from cdpc.treebank.kernel.products import Matrix, best_of, multiply
from cdpc.trees.dependencies import ROOT

REACH = 96
SIZE = 3 * LANES
QUERY, KEY, AS_DEPENDENT, AS_HEAD, FIRST_UPOS = range(0, 5 * SIZE, SIZE)
"""Columns of a word's outputs. An arc scores its dependent's query times its head's key, and its
relation is read from the sum of the other two vectors. A word that heads itself is the root."""
HEAD, RELATION, UPOS = range(3)
"""Columns of the answers. The root's head and relation are both `ROOT`."""
_LOWEST = np.float32(-1e30)


class Arcs(NamedTuple):
    distances: Array1[np.float32]
    """(2 REACH + 1): what is added to an arc's score, by where its head lies."""
    relations: Array2[np.float32]
    """(relations, SIZE + 1), with the bias last."""
    upos_count: int
    scores: Array2[np.float32]
    """(N, 2 REACH + 1). This and the rest are scratch."""
    groups: Array1[np.int64]
    """(N): a union-find forest of the words that arcs have joined."""
    hidden: Array1[np.float32]


def new_arcs(distances: Array, relations: Array, upos_count: int, longest: int) -> Arcs:
    scores, groups = np.empty((longest, len(distances)), np.float32), np.empty(longest, np.int64)
    weights = distances.astype(np.float32), relations.astype(np.float32)
    return Arcs(*weights, upos_count, scores, groups, np.empty(SIZE, np.float32))


@inlined
def _product(a: Array, a_start: int, b: Array, b_start: int) -> np.float32:
    sums = load(a, a_start) * load(b, b_start)
    for unit in range(LANES, SIZE, LANES):
        sums = sums + load(a, a_start + unit) * load(b, b_start + unit)
    return total(sums)


@kernel
def _score_arcs(a: Arcs, outputs: Array, answers: Array) -> int:
    """Give each word its best head, and return the word that gains most by being the root."""
    root, most = 0, _LOWEST
    for word in range(len(answers)):
        best = _LOWEST
        for head in range(max(word - REACH, 0), min(word + REACH + 1, len(answers))):
            place = REACH + head - word
            score = _product(outputs[word], QUERY, outputs[head], KEY) + a.distances[place]
            a.scores[word, place] = score
            if head != word and (score > best or best == _LOWEST):
                best, answers[word, HEAD] = score, head
        if a.scores[word, REACH] - best > most:
            root, most = word, a.scores[word, REACH] - best
    return root


@inlined
def _group(groups: Array, word: int) -> int:
    while groups[word] != word:
        groups[word] = groups[groups[word]]
        word = groups[word]
    return word


@kernel
def _break_cycle(a: Arcs, heads: Array, last: int, root: int) -> int:
    """Move the arc that loses least out of the cycle that `last` closes. Returns its new head."""
    word = last
    moved, target, best = last, root, _LOWEST
    for _ in range(REACH):
        kept = a.scores[word, REACH + heads[word, HEAD] - word]
        for head in range(max(word - REACH, 0), min(word + REACH + 1, len(heads))):
            gain = a.scores[word, REACH + head - word] - kept
            if gain > best and _group(a.groups, head) != last:
                moved, target, best = word, head, gain
        word = heads[word, HEAD]
        if word == last:
            break
    heads[moved, HEAD] = target
    return target


@kernel
def _best_relation(a: Arcs, dependent: Array, head: Array) -> int:
    for unit in range(0, SIZE, LANES):
        levels = load(dependent, AS_DEPENDENT + unit) + load(head, AS_HEAD + unit)
        store(a.hidden, unit, larger(levels, 0))
    found, best = 0, _LOWEST
    for relation in range(len(a.relations)):
        score = _product(a.hidden, 0, a.relations[relation], 0) + a.relations[relation, SIZE]
        if score > best:
            found, best = relation, score
    return found


@kernel
def find_arcs(a: Arcs, outputs: Array, answers: Array) -> None:
    """Fill in the answers of one sentence, which has words."""
    root = _score_arcs(a, outputs, answers)
    for word in range(len(answers)):
        a.groups[word] = word
    for word in range(len(answers)):
        if word != root:
            head = answers[word, HEAD]
            if _group(a.groups, head) == word:
                head = _break_cycle(a, answers, word, root)
            a.groups[word] = _group(a.groups, head)
    answers[root, HEAD] = answers[root, RELATION] = ROOT
    for word in range(len(answers)):
        if word != root:
            answers[word, RELATION] = _best_relation(a, outputs[word], outputs[answers[word, HEAD]])
        answers[word, UPOS] = best_of(outputs[word][FIRST_UPOS:], a.upos_count)


@entry
def attach_sentences(
    a: Arcs,
    states: Array2[np.uint8],
    matrix: Matrix,
    outputs: Array2[np.float32],
    starts: Array1[np.int64],
    answers: Array2[np.int32],
) -> None:
    """`states` has the encoder's rows. `outputs` is scratch, for the longest sentence."""
    for number in range(len(starts) - 1):
        first, end = starts[number], starts[number + 1]
        if first < end:
            multiply(states[first + number + 1 :], matrix, outputs, end - first)
            find_arcs(a, outputs, answers[first:end])
