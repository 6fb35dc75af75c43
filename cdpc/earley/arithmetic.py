"""The operations of `cdpc.earley.semirings`, compiled."""

from __future__ import annotations

import math

import numpy as np

from cdpc.earley.semirings import ABSENT, BEST, COUNT, LOG_SUM, RESIDUE, Semiring
from cdpc.earley.weights import Steps
from cdpc.native.jit import inlined, kernel

MAX_MODULUS = 2**50
"""Below this, a float quotient of a product by the modulus is off by at most one."""

_NEGLIGIBLE_BITS = 54


@inlined
def plus(semiring: Semiring, a: float, b: float) -> float:
    """Only `a` may be absent."""
    if semiring.kind == BEST:
        return a if a > b else b
    if semiring.kind == LOG_SUM:
        gap = abs(a - b)
        return max(a, b) + (math.log2(1 + np.exp2(-gap)) if gap < _NEGLIGIBLE_BITS else 0.0)
    total = b if a == ABSENT else a + b
    if semiring.kind == RESIDUE and total >= semiring.modulus:
        return total - semiring.modulus
    return total


@inlined
def times(semiring: Semiring, a: float, b: float) -> float:
    """Neither may be absent."""
    if semiring.kind == RESIDUE:
        return _modular_product(a, b, semiring.modulus)
    return a * b if semiring.kind == COUNT else a + b


@inlined
def _modular_product(a: float, b: float, modulus: float) -> float:
    """Both products overflow 64 bits, but their small difference survives."""
    product = np.uint64(np.int64(a)) * np.uint64(np.int64(b))
    multiple = np.uint64(np.int64(a * b / modulus)) * np.uint64(np.int64(modulus))
    rest = float(np.int64(product - multiple))
    rest += modulus if rest < 0 else 0.0
    return rest - modulus if rest >= modulus else rest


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
