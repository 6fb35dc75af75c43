"""Templates and the net's outputs in one form: a highest value, and tests that lower it."""

from __future__ import annotations

import attrs
import numpy as np

from cdpc.arrays import Array, ranges
from cdpc.program import layout as at
from cdpc.program.layout import Tables

OWNER, BIT, VALUE, LOSS = range(4)


@attrs.frozen(eq=False)
class Outputs:
    """From the highest to the lowest."""

    templates: Array
    highest: Array
    packets: Array
    """The packet that must be in play for the output to pass the repairs' cap, or NONE."""
    tests: Array
    """Output, bit, the value that suits the output, and what the output loses otherwise."""

    def __add__(self, other: Outputs) -> Outputs:
        """Both, with the other's outputs numbered after these."""
        moved = attrs.evolve(other, tests=other.tests + np.array([len(self.highest), 0, 0, 0]))
        pairs = zip(attrs.astuple(self), attrs.astuple(moved), strict=True)
        return Outputs(*map(np.concatenate, pairs))


def rule_outputs(g: Tables) -> Outputs:
    """An earlier template is higher, and one failed test takes all its value."""
    numbers = np.arange(len(g.templates))
    highest = at.REPAIR_CAP + len(numbers) - numbers
    tests = _fatal_literals(g, g.templates[:, [at.TESTS_START, at.TESTS_END]], highest)
    return Outputs(numbers, highest, g.templates[:, at.PACKET], tests)


def net_outputs(g: Tables, highest: Array, losses: Array) -> Outputs:
    """From the weights alone, but for the preconditions: an illegal output loses all it has.

    `losses` has rows as in `Outputs.tests`, by template.
    """
    templates = np.argsort(-highest, kind="stable")
    highest, losses = highest[templates], losses.copy()
    losses[:, OWNER] = np.argsort(templates)[losses[:, OWNER]]
    is_gate = (g.bits[losses[:, BIT], 0] == at.IN_PLAY) & (losses[:, VALUE] == 1)
    is_gate &= highest[losses[:, OWNER]] - losses[:, LOSS] <= at.REPAIR_CAP
    gated, first = np.unique(losses[is_gate, OWNER], return_index=True)
    gates, packets = np.flatnonzero(is_gate)[first], np.full(len(highest), at.NONE)
    packets[gated] = g.bits[losses[gates, BIT], 1]
    legal = _fatal_literals(g, g.templates[templates][:, [at.LEGAL_START, at.TESTS_END]], highest)
    tests = np.vstack([legal, np.delete(losses, gates, axis=0)])
    keys = (tests[:, OWNER] * len(g.bits) + tests[:, BIT]) * 2 + tests[:, VALUE]
    return Outputs(templates, highest, packets, tests[np.unique(keys, return_index=True)[1]])


def _fatal_literals(g: Tables, ends: Array, highest: Array) -> Array:
    owners, picked = ranges(*ends.T)
    return np.column_stack([owners, g.literals[picked], highest[owners]])
