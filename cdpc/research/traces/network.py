"""The net: one layer from the input bits to the steps that were seen, masked by legality."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence

# Below this many words times bits, loading compiled code costs more than it saves.
_MOST_PLAIN_WORK = 100_000


class Network(NamedTuple):
    steps: Array
    """[outputs]: the template that each output stands for."""
    weights: Array
    """[bits, outputs]."""
    bias: Array


class Legality:
    """Which steps the machine can carry out. It reads their preconditions, not their patterns."""

    def __init__(self, grammar: CompiledGrammar, steps: Array) -> None:
        wants = np.zeros((grammar.bit_count, len(steps)), np.float32)
        for output, step in enumerate(steps):
            for bit, wanted in grammar.encoding.legal[step].items():
                wants[bit, output] = 1 if wanted else -1
        self._bits = np.flatnonzero(wants.any(axis=1))
        self._wants = wants[self._bits]
        self._best = self._wants.clip(min=0).sum(axis=0)

    def mask(self, bits: Array) -> Array:
        """[..., outputs], from [..., bits]."""
        return np.asarray(bits[..., self._bits] @ self._wants == self._best)


def softmax(scores: Array, allowed: Array) -> Array:
    """Along the last axis, in which at least one must be allowed."""
    scores = np.where(allowed, scores, -np.inf)
    # The floor keeps the arithmetic clear of denormal numbers, which are slow.
    odds = np.exp((scores - scores.max(axis=-1, keepdims=True)).clip(min=-30)) * allowed
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def action_numbers(grammar: CompiledGrammar) -> Array:
    """For each template, a number that it shares with those that act alike."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(t.rule.actions, len(numbers)) for t in grammar.templates])


def rule_numbers(grammar: CompiledGrammar) -> Array:
    """For each template, the number of its rule."""
    sizes = [len(rule.patterns) for rule in grammar.program.rules]
    return np.repeat(np.arange(len(sizes)), sizes)


def is_worth_compiling(grammar: CompiledGrammar, sentences: Sequence[Sentence]) -> bool:
    words = sum(len(sentence.tokens) for sentence in sentences)
    return words * grammar.bit_count > _MOST_PLAIN_WORK
