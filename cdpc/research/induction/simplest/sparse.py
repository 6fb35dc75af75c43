"""Inside-outside for a small grammar whose symbols may each be both a phrase and a word.

The search runs it some million times on short sentences, so it is compiled and skips zeros.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.native.jit import compiled, kernel


class Table(NamedTuple):
    """Weights or counts of rules. The last axis is the left side."""

    root: np.ndarray
    binary: np.ndarray
    """By left child, right child and parent."""
    lexical: np.ndarray
    """By class of words, and parent."""


class Sample(NamedTuple):
    """Different sentences, as classes of words."""

    words: np.ndarray
    starts: np.ndarray
    repeats: np.ndarray


class Expectation(NamedTuple):
    counts: Table
    probabilities: np.ndarray
    """Of each sentence."""
    edges: np.ndarray
    """How many phrases each class of words begins, and how many it ends."""
    left_words: float
    """The summed widths of all left children, which is least in right-branching trees."""


class _Rules(NamedTuple):
    """The binary rules that have weight, by left child, so that an absent child skips them all."""

    firsts: np.ndarray
    rights: np.ndarray
    parents: np.ndarray
    values: np.ndarray
    slopes: np.ndarray
    """Gets the gradient by each value."""


class _Chart(NamedTuple):
    """By start, end and symbol, with room for the longest sentence."""

    inside: np.ndarray
    outside: np.ndarray


def expect(weights: Table, sample: Sample) -> Expectation:
    symbols, longest = len(weights.root), np.diff(sample.starts).max(initial=0)
    lefts, rights, parents = used = np.nonzero(weights.binary)
    columns = np.searchsorted(lefts, np.arange(symbols + 1)), rights, parents
    unsigned = [column.astype(np.uint32) for column in columns]
    rules = _Rules._make([*unsigned, weights.binary[used], np.zeros(len(lefts))])
    chart = _Chart(*np.empty((2, longest, longest + 1, symbols)))
    gradient = Table(*(np.zeros(part.shape) for part in weights))
    probabilities, edges = np.zeros(len(sample.repeats)), np.zeros((2, len(weights.lexical)))
    given = Table(*map(np.ascontiguousarray, weights)), rules, sample, chart
    left_words = compiled(_add_sentences)(*given, gradient, probabilities, edges)
    gradient.binary[used] = rules.slopes
    return Expectation(
        Table(*map(np.multiply, weights, gradient)), probabilities, edges, left_words
    )


def length_probabilities(weights: Table, longest: int) -> np.ndarray:
    """The probability of each length of sentence, from 0."""
    inside = np.zeros((longest + 1, len(weights.root)))
    inside[1] = weights.lexical.sum(0)
    binary = weights.binary.reshape(-1, len(weights.root))
    for width in range(2, longest + 1):
        inside[width] = (inside[1:width].T @ inside[width - 1 : 0 : -1]).ravel() @ binary
    return inside @ weights.root


@kernel
def _add_sentences(
    weights: Table,
    rules: _Rules,
    sample: Sample,
    chart: _Chart,
    gradient: Table,
    probabilities: np.ndarray,
    edges: np.ndarray,
) -> float:
    left_words = 0.0
    for number, repeats in enumerate(sample.repeats):
        words = sample.words[sample.starts[number] : sample.starts[number + 1]]
        _inside(weights.lexical, rules, words, chart.inside)
        for symbol, root in enumerate(weights.root):
            probabilities[number] += chart.inside[0, len(words), symbol] * root
        if probabilities[number] > 0:
            factor = repeats / probabilities[number]
            left_words += _outside(weights.root, factor, rules, len(words), chart)
            _add_ends(words, chart, factor, gradient, edges)
    return left_words


@kernel
def _clear(values: np.ndarray, length: int) -> None:
    for i in range(length):
        for j in range(i + 1, length + 1):
            for symbol in range(values.shape[2]):
                values[i, j, symbol] = 0


@kernel
def _inside(lexical: np.ndarray, rules: _Rules, words: np.ndarray, inside: np.ndarray) -> None:
    firsts, rights, parents, values = rules.firsts, rules.rights, rules.parents, rules.values
    length, symbols = len(words), lexical.shape[1]
    _clear(inside, length)
    for i in range(length - 1, -1, -1):
        for symbol in range(symbols):
            inside[i, i + 1, symbol] = lexical[words[i], symbol]
        # [B, i, k]  [C, k, j]  A -> B C  =>  [A, i, j]
        for k in range(i + 1, length):
            for left in range(symbols):
                value = inside[i, k, left]
                if value > 0:
                    for rule in range(firsts[left], firsts[left + 1]):
                        weight, right, parent = value * values[rule], rights[rule], parents[rule]
                        for j in range(np.uint32(k + 1), np.uint32(length + 1)):
                            inside[i, j, parent] += weight * inside[k, j, right]


@kernel
def _outside(root: np.ndarray, factor: float, rules: _Rules, length: int, chart: _Chart) -> float:
    """The steps of `_inside` in reverse. Returns the summed widths of the left children."""
    firsts, rights, parents, values = rules.firsts, rules.rights, rules.parents, rules.values
    inside, outside, symbols, left_words = chart.inside, chart.outside, len(root), 0.0
    _clear(outside, length)
    for symbol in range(symbols):
        outside[0, length, symbol] = factor * root[symbol]
    for i in range(length):
        for k in range(length - 1, i, -1):
            for left in range(symbols):
                value = inside[i, k, left]
                if value > 0:
                    for rule in range(firsts[left], firsts[left + 1]):
                        weight, right, parent = value * values[rule], rights[rule], parents[rule]
                        around = 0.0
                        for j in range(np.uint32(k + 1), np.uint32(length + 1)):
                            around += outside[i, j, parent] * inside[k, j, right]
                            outside[k, j, right] += outside[i, j, parent] * weight
                        outside[i, k, left] += around * values[rule]
                        rules.slopes[rule] += around * value
                        left_words += around * weight * (k - i)
    return left_words


@kernel
def _add_ends(
    words: np.ndarray, chart: _Chart, factor: float, gradient: Table, edges: np.ndarray
) -> None:
    """The gradient at the root and the words, and the phrases that each word begins and ends."""
    inside, outside = chart.inside, chart.outside
    for symbol in range(len(gradient.root)):
        gradient.root[symbol] += factor * inside[0, len(words), symbol]
        for i, word in enumerate(words):
            gradient.lexical[word, symbol] += outside[i, i + 1, symbol]
            for j in range(i + 2, len(words) + 1):
                uses = inside[i, j, symbol] * outside[i, j, symbol]
                edges[0, word] += uses
                edges[1, words[j - 1]] += uses
