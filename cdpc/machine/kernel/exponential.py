"""The exponential of lanes, by arithmetic alone, so that it is the same on every processor."""

from __future__ import annotations

from cdpc.native.jit import inlined
from cdpc.native.vectors import Lanes


@inlined
def exponential(x: Lanes) -> Lanes:
    """From -16 to 0, good to 1 in 1,000: the series at x / 64, squared six times."""
    x = x * (1 / 64)
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(6):
        y = y * y
    return y
