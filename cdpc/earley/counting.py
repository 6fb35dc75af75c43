"""Exact parse counts of any size, from charts of floats."""

from __future__ import annotations

import math
from collections.abc import Callable

from cdpc.earley.semirings import ABSENT, COUNT, LOG_SUM, MAX_MODULUS, RESIDUE, Semiring
from cdpc.errors import CdpcError

MAX_COUNT_BITS = 100_000
"""Nested empty rules can square a count with each line of the grammar."""

_EXACT_FLOATS = 2**53


def count_parses(total: Callable[[Semiring], float]) -> int | None:
    """The number of parses, or None if it is infinite.

    `total` sums the forest in a semiring in which each rule weighs one. A count too large for a
    float to hold exactly is rebuilt from its residues, by the Chinese remainder theorem.
    """
    estimate = total(Semiring(COUNT))
    if math.isnan(estimate):
        return None
    if estimate < _EXACT_FLOATS:
        return 0 if estimate == ABSENT else int(estimate)
    bits = math.log2(estimate) if math.isfinite(estimate) else total(Semiring(LOG_SUM))
    if bits > MAX_COUNT_BITS:
        raise CdpcError(f"the number of parses has over {MAX_COUNT_BITS:,} bits; it is not counted")
    count, product, modulus = 0, 1, MAX_MODULUS
    while product.bit_length() < bits + 2:
        modulus -= 1
        if math.gcd(modulus, product) == 1:
            residue = int(total(Semiring(RESIDUE, float(modulus))))
            count += product * ((residue - count) * pow(product, -1, modulus) % modulus)
            product *= modulus
    return count
