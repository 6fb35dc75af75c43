"""The ways of weighing a forest. One parser serves them all (Goodman 1999).

Every value is a float, and `ABSENT` is the zero of every semiring, so that a residue of 0 is
still an item of the chart. `cdpc.earley.arithmetic` has the compiled form of these operations.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

ABSENT = -math.inf

BEST, LOG_SUM, COUNT, RESIDUE = range(4)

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
        if a == ABSENT or b == ABSENT:
            return b if a == ABSENT else a
        if self.kind == BEST:
            return max(a, b)
        if self.kind == LOG_SUM:
            return a + 1 if a == b else max(a, b) + math.log2(1 + 2.0 ** -abs(a - b))
        return a + b if self.kind == COUNT else (a + b) % self.modulus

    def times(self, a: float, b: float) -> float:
        if a == ABSENT or b == ABSENT:
            return ABSENT
        if self.kind == RESIDUE:
            return float(int(a) * int(b) % int(self.modulus))
        return a * b if self.kind == COUNT else a + b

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
