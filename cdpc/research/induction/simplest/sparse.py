"""Inside-outside for a small grammar whose symbols may each be both a phrase and a word.

The search runs it some million times on short sentences, so it is compiled and skips zeros.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.native.numba_cache import cached_njit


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


def expect(weights: Table, sample: Sample) -> Expectation:
    gradient = Table(*map(np.zeros_like, weights))
    edges = np.zeros((2, len(weights.lexical)))
    probabilities, left_words = _add_sentences(weights, sample, gradient, edges)
    counts = Table(*map(np.multiply, weights, gradient))
    return Expectation(counts, probabilities, edges, left_words)


def length_probabilities(weights: Table, longest: int) -> np.ndarray:
    """The probability of each length of sentence, from 0."""
    inside = np.zeros((longest + 1, len(weights.root)))
    inside[1] = weights.lexical.sum(0)
    binary = weights.binary.reshape(-1, len(weights.root))
    for width in range(2, longest + 1):
        inside[width] = (inside[1:width].T @ inside[width - 1 : 0 : -1]).ravel() @ binary
    return inside @ weights.root


@cached_njit()
def _add_sentences(
    weights: Table, sample: Sample, gradient: Table, edges: np.ndarray
) -> tuple[np.ndarray, float]:
    # Rules come in order of their left child, so a child that is absent skips them all.
    lefts, rights, parents = np.nonzero(weights.binary)
    firsts = np.searchsorted(lefts, np.arange(len(weights.root) + 1))
    rules = firsts.astype(np.uint32), rights.astype(np.uint32), parents.astype(np.uint32)
    values = np.empty(len(lefts))
    for rule in range(len(lefts)):
        values[rule] = weights.binary[lefts[rule], rights[rule], parents[rule]]
    slopes = np.zeros(len(lefts))
    probabilities, left_words = np.zeros(len(sample.repeats)), 0.0
    for number, repeats in enumerate(sample.repeats):
        words = sample.words[sample.starts[number] : sample.starts[number + 1]]
        inside = _inside(weights.lexical, rules, values, words)
        probabilities[number] = (inside[0, -1] * weights.root).sum()
        if probabilities[number] > 0:
            factor = repeats / probabilities[number]
            outside, widths = _outside(factor * weights.root, rules, values, inside, slopes)
            left_words += widths
            _add_ends(words, inside, outside, factor, gradient, edges)
    for rule in range(len(lefts)):
        gradient.binary[lefts[rule], rights[rule], parents[rule]] = slopes[rule]
    return probabilities, left_words


@cached_njit()
def _inside(
    lexical: np.ndarray, rules: tuple[np.ndarray, ...], values: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """By start, end and symbol."""
    firsts, rights, parents = rules
    length, symbols = len(words), lexical.shape[1]
    inside = np.zeros((length, length + 1, symbols))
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
    return inside


@cached_njit()
def _outside(
    root: np.ndarray,
    rules: tuple[np.ndarray, ...],
    values: np.ndarray,
    inside: np.ndarray,
    slopes: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The steps of `_inside` in reverse. Adds the gradient by each rule's weight to `slopes`."""
    firsts, rights, parents = rules
    length, _, symbols = inside.shape
    outside, left_words = np.zeros_like(inside), 0.0
    for symbol in range(symbols):
        outside[0, length, symbol] = root[symbol]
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
                        slopes[rule] += around * value
                        left_words += around * weight * (k - i)
    return outside, left_words


@cached_njit()
def _add_ends(
    words: np.ndarray,
    inside: np.ndarray,
    outside: np.ndarray,
    factor: float,
    gradient: Table,
    edges: np.ndarray,
) -> None:
    """The gradient at the root and the words, and the phrases that each word begins and ends."""
    for symbol in range(len(gradient.root)):
        gradient.root[symbol] += factor * inside[0, -1, symbol]
        for i, word in enumerate(words):
            gradient.lexical[word, symbol] += outside[i, i + 1, symbol]
            for j in range(i + 2, len(words) + 1):
                uses = inside[i, j, symbol] * outside[i, j, symbol]
                edges[0, word] += uses
                edges[1, words[j - 1]] += uses
