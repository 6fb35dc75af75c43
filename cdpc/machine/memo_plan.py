"""What the kernel's memo needs to know of a grammar and its net."""

from __future__ import annotations

from itertools import chain, pairwise

import numpy as np

from cdpc.arrays import Array
from cdpc.program import layout as at
from cdpc.program.layout import Tables, Weights

_OWNER, _BIT, _VALUE, _LOSS = range(4)


def plan_memo(g: Tables, net: Weights) -> dict[str, Array]:
    """The fields of a State that guide the memo."""
    count = len(g.templates)
    literals = _owned_rows(g.literals, g.templates[:, [at.TESTS_START, at.TESTS_END]])
    losses = _losses_by_rank(g, net)
    losses[:, _OWNER] += count
    rows = np.vstack([np.pad(literals, ((0, 0), (0, 1))), losses])
    owners, bits = rows[:, _OWNER], g.bits[rows[:, _BIT]]
    is_covered = bits[:, 2] != 0
    sizes, covered = (
        np.bincount(some, minlength=2 * count) for some in (owners, owners[is_covered])
    )
    starts = np.cumsum(sizes) - sizes
    highest = np.pad(net.ranked[net.by_rank, 0], (count, 0))
    ranges = np.column_stack([starts, starts + covered, starts + sizes, highest])
    tests = np.column_stack([bits[:, :2], rows[:, _VALUE:]])[np.lexsort((~is_covered, owners))]
    return {
        "tested": _tested_atoms(g, net, rows[:, _BIT], ranges[:, [at.RANGE_START, at.RANGE_END]]),
        "tests": tests.astype(np.int32),
        "test_ranges": ranges.astype(np.int32),
    }


def _owned_rows(rows: Array, ranges: Array) -> Array:
    """The rows of each range, after the range's number."""
    sizes = ranges[:, 1] - ranges[:, 0]
    owners = np.repeat(np.arange(len(ranges)), sizes)
    picked = np.arange(len(owners)) + (ranges[:, 1] - np.cumsum(sizes))[owners]
    return np.column_stack([owners, rows[picked]])


def _losses_by_rank(g: Tables, net: Weights) -> Array:
    """Owner, bit, value and loss. An output that is illegal loses all that it has."""
    own = _owned_rows(net.losses, net.ranked[net.by_rank, 1:])
    legal = _owned_rows(g.literals, g.templates[net.by_rank][:, [at.LEGAL_START, at.TESTS_END]])
    fatal = net.ranked[net.by_rank[legal[:, _OWNER]], 0]
    rows = np.vstack([np.column_stack([legal, fatal]), own])
    keys = (rows[:, _OWNER] * len(g.bits) + rows[:, _BIT]) * 2 + rows[:, _VALUE]
    return rows[np.unique(keys, return_index=True)[1]]


def _tested_atoms(g: Tables, net: Weights, bits: Array, ranges: Array) -> Array:
    """A packet tests few of the current node's atoms, so few nodes look different to it."""
    is_covered = (g.bits[:, 0] == np.arange(at.MEMO_PLACES)[:, None]) & (g.bits[:, 2] != 0)
    atoms = _description_atoms(g)[np.where(is_covered.any(axis=0), g.bits[:, 1], -1)]
    cells = [_union(atoms[is_covered[cell]]) for cell in range(at.CURRENT)]
    current = atoms * is_covered[at.CURRENT, :, None]
    by_template, by_rank = np.split(_unions(current[bits], ranges), 2)
    by_output = by_rank[np.argsort(net.by_rank)]
    packets = [
        _union(by_template[templates]) | _union(by_output[outputs])
        for templates, outputs in zip(_lists(g.members), _lists(net.gated), strict=True)
    ]
    pairs = ([pair for pair in enumerate(view.tolist()) if pair[1]] for view in cells + packets)
    return at.pack_lists([list(chain.from_iterable(view)) for view in pairs])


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
