"""The proof that a net takes the rules' step wherever a rule matches.

It covers every input vector, whatever the lexicon, and shows three things of the template outputs:

1. each is above the cap of the repair outputs everywhere on its template's cube;
2. each is below 0 everywhere else;
3. where two cubes meet, the earlier template's output is higher.

So the first matching template wins, and a repair wins exactly where none matches. A linear
function is least at a corner that its weights' signs give, so each claim is one exact sum. The sums
are of integers, as in the kernel, where 32-bit weights cannot overflow 64 bits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

import attrs

from cdpc.machine.net import Net, TemplateLayer
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import Cube
from cdpc.program.layout import REPAIR_CAP

Row = dict[int, int]


@attrs.frozen
class Counterexample:
    """An input vector at which one of the claims is false."""

    bits_on: frozenset[int]
    template: int
    matches: bool
    """Whether the template matches there, in which case its output is too low."""
    rival: int | None = None
    """The later template whose output is not lower."""

    def describe(self, grammar: CompiledGrammar) -> str:
        title = grammar.templates[self.template].title
        if self.rival is not None:
            rival = grammar.templates[self.rival].title.removeprefix("rule ")
            fault = f"{title} comes first, but {rival} is as strong"
        elif self.matches:
            fault = f"{title} matches, but its output is no stronger than a repair"
        else:
            fault = f"{title} does not match, but its output is not below 0"
        bits = [f"  {grammar.encoding.bits[bit]}" for bit in sorted(self.bits_on)]
        return "\n".join([f"{fault}, in the state with only these bits on:", *(bits or ["  none"])])


def prove(net: Net, grammar: CompiledGrammar) -> Counterexample | None:
    """None if the net agrees with the rules."""
    return next(counterexamples(net.templates, grammar.cubes), None)


def counterexamples(layer: TemplateLayer, cubes: Sequence[Cube]) -> Iterator[Counterexample]:
    rows, biases = layer.rows(), layer.bias.tolist()
    lows, highs = [], []
    for template, (row, bias, cube) in enumerate(zip(rows, biases, cubes, strict=True)):
        lows.append(bias + sum([w for bit, w in row.items() if cube.get(bit, w < 0)]))
        highs.append(bias + sum([w for bit, w in row.items() if cube.get(bit, w > 0)]))
        if lows[-1] <= REPAIR_CAP:
            yield Counterexample(_lowest_corner(row, cube), template, matches=True)
        outside = _highest_corner_outside(row, cube)
        if outside is not None and bias + _sum(row, outside) >= 0:
            yield Counterexample(outside, template, matches=False)
    highest_from = list(accumulate(reversed(highs), max))[::-1]
    for first in range(len(cubes) - 1):
        if lows[first] > highest_from[first + 1]:
            continue  # its band lies above all later ones
        for later in range(first + 1, len(cubes)):
            if all(cubes[first].get(bit, on) == on for bit, on in cubes[later].items()):
                lead = _difference(rows[first], rows[later])
                corner = _lowest_corner(lead, cubes[first] | cubes[later])
                if biases[first] - biases[later] + _sum(lead, corner) <= 0:
                    yield Counterexample(corner, first, matches=True, rival=later)


def _sum(row: Row, bits_on: frozenset[int]) -> int:
    return sum(row.get(bit, 0) for bit in bits_on)


def _difference(row: Row, other: Row) -> Row:
    return {bit: row.get(bit, 0) - other.get(bit, 0) for bit in row.keys() | other.keys()}


def _lowest_corner(row: Row, cube: Cube) -> frozenset[int]:
    corner = {bit: weight < 0 for bit, weight in row.items()} | cube
    return frozenset(bit for bit, on in corner.items() if on)


def _highest_corner_outside(row: Row, cube: Cube) -> frozenset[int] | None:
    """The highest corner of all if it fails a test; else that with the cheapest bit flipped."""
    corner = frozenset([bit for bit, weight in row.items() if weight > 0])
    if any((bit in corner) != on for bit, on in cube.items()):
        return corner
    return corner ^ {min(cube, key=lambda bit: abs(row.get(bit, 0)))} if cube else None
