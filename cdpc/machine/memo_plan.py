"""What the kernel's memo needs to know of a grammar and its net."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.layout import Array, Tables, Weights


def plan_memo(g: Tables, net: Weights) -> dict[str, Array]:
    """The fields of a State that guide the memo."""
    starts, ends = g.templates[:, at.TESTS_START], g.templates[:, at.TESTS_END]
    owners = np.repeat(np.arange(len(starts)), ends - starts)
    bits = g.bits[g.literals[:, 0]]
    is_covered = bits[:, 2] != 0
    tests = np.column_stack([bits[:, :2], g.literals[:, 1]]).astype(np.int32)
    return {
        "tested": _tested_atoms(g, net),
        "tests": tests[np.lexsort((~is_covered, owners))],
        "covered_ends": starts + np.bincount(owners[is_covered], minlength=len(starts)),
    }


def _tested_atoms(g: Tables, net: Weights) -> Array:
    """A packet tests few of the current node's atoms, so few nodes look different to it."""
    is_covered = (g.bits[:, 0] == np.arange(at.MEMO_PLACES)[:, None]) & (g.bits[:, 2] != 0)
    atoms = _description_atoms(g)[np.where(is_covered.any(axis=0), g.bits[:, 1], -1)]
    cells = [_union(atoms[is_covered[cell]]) for cell in range(at.CURRENT)]
    current = atoms * is_covered[at.CURRENT, :, None]
    by_template = _unions(current[g.literals[:, 0]], g.templates[:, [at.TESTS_START, at.TESTS_END]])
    by_output = _unions(current[net.losses[:, 0]], net.ranked[:, 1:])
    packets = [
        _union(by_template[templates]) | _union(by_output[outputs])
        for templates, outputs in zip(_lists(g.members), _lists(net.gated), strict=True)
    ]
    return np.array([*cells, *packets], np.int64)


def _description_atoms(g: Tables) -> Array:
    """The atoms that each description reads, and then a row of none."""
    # A branch leads only to earlier ones or to the ends, which index the last two rows.
    reached = [0] * (len(g.branches) + 2)
    for branch, (block, mask, if_off, if_on) in enumerate(g.branches.tolist()):
        reached[branch] = mask << 64 * block | reached[if_off] | reached[if_on]
    blocks = g.masks.shape[1]
    rows = (reached[n].to_bytes(8 * blocks, "little") for n in [*g.descriptions.tolist(), at.FAILS])
    return np.frombuffer(b"".join(rows), "<i8").reshape(-1, blocks)


def _union(rows: Array) -> Array:
    return np.bitwise_or.reduce(rows, axis=0)


def _unions(rows: Array, ranges: Array) -> Array:
    """The union of each range of rows."""
    padded = np.vstack([rows, np.zeros((1, rows.shape[1]), np.int64)])
    return np.bitwise_or.reduceat(padded, ranges.ravel())[::2] * (ranges[:, :1] < ranges[:, 1:])


def _lists(packed: Array) -> list[Array]:
    return [packed[start:end] for start, end in pairwise(packed[: packed[0]].tolist())]
