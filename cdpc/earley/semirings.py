"""The ways of weighing a forest. One parser serves them all (Goodman 1999).

Every value is a float, and `ABSENT` is the zero of every semiring, so that a residue of 0 is
still an item of the chart.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from cdpc.native.jit import inlined

ABSENT = -math.inf

BEST, LOG_SUM, COUNT, RESIDUE = range(4)

MAX_MODULUS = 2**50
"""Below this, a float quotient of a product by the modulus is off by at most one."""

_NEGLIGIBLE_BITS = 54
_LOG_ALMOST_ONE = -1e-12
"""Weights that were meant to sum to 1 may fall this far short by rounding."""


class Semiring(NamedTuple):
    """`BEST` and `LOG_SUM` hold base-2 logarithms, which cannot underflow.

    `COUNT` holds NaN for infinitely many, since infinity is what a mere overflow gives.
    `RESIDUE` holds a count modulo `modulus`.
    """

    kind: int
    modulus: float = 0.0

    @property
    def one(self) -> float:
        return 0.0 if self.kind in (BEST, LOG_SUM) else 1.0

    @property
    def unbounded(self) -> float:
        """A sum that diverges. Residues are taken only where no such sum is used."""
        return {COUNT: math.nan, RESIDUE: 1.0}.get(self.kind, math.inf)

    def plus(self, a: float, b: float) -> float:
        return a if b == ABSENT else plus(self, a, b)

    def times(self, a: float, b: float) -> float:
        if a == ABSENT or b == ABSENT:
            return ABSENT
        if self.kind == RESIDUE:  # numpy warns of the overflow that `_modular_product` relies on
            return float(int(a) * int(b) % int(self.modulus))
        return times(self, a, b)

    def star(self, a: float) -> float:
        """1 + a + a·a + ..., the weight of going round a cycle any number of times."""
        if a == ABSENT or (self.kind == BEST and a < 0):
            return self.one
        if self.kind == LOG_SUM and a < _LOG_ALMOST_ONE:
            return -math.log2(-math.expm1(a * math.log(2)))
        return self.unbounded

    def sum(self, values: Iterable[float]) -> float:
        return reduce(self.plus, values, ABSENT)

    def product(self, values: Iterable[float]) -> float:
        return reduce(self.times, values, self.one)


@inlined
def plus(semiring: Semiring, a: float, b: float) -> float:
    """Only `a` may be absent."""
    if semiring.kind == BEST:
        return a if a > b else b
    if semiring.kind == LOG_SUM:
        gap = abs(a - b)
        return max(a, b) + (math.log2(1 + math.exp2(-gap)) if gap < _NEGLIGIBLE_BITS else 0.0)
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
