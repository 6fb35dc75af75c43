"""The whole input vector of a state, which the proved net never needs to compute."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.matching import write_bits
from cdpc.machine.stepper import Stepper
from cdpc.native.jit import by_reference, compiled
from cdpc.program.layout import State, Tables
from cdpc.text.sentence import Sentence

# Below this many words times bits, loading numba costs more than it saves.
_MOST_PLAIN_WORK = 100_000


def bit_reader(tables: Tables, sentences: Sequence[Sentence]) -> Callable[[Stepper], Array]:
    """`Stepper.bits`, compiled if these sentences are worth it."""
    words = sum(len(sentence.tokens) for sentence in sentences)
    return Stepper.bits if words * len(tables.bits) <= _MOST_PLAIN_WORK else compiled_bits


def compiled_bits(stepper: Stepper) -> Array:
    bits = np.zeros(len(stepper.tables.bits), np.uint8)
    compiled(_write_bits)(stepper.tables, stepper.state, bits)
    return bits


def _write_bits(g: Tables, s: State, bits: Array) -> None:
    write_bits(by_reference(g), by_reference(s), bits)
