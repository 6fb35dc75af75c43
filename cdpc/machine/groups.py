"""Groups of tests on one place, which the kernel makes together, and the memo of their results."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array, aligned, aligned_copy, distinct_rows
from cdpc.machine.kernel.memo import ALL_PASS, FIRST_STORED, KEY, PROBES
from cdpc.native.vectors import LINE
from cdpc.program import layout as at
from cdpc.program.layout import Tables

_MOST_ROWS, _ROWS_PER_GROUP = 65_000, 64
"""Of results, whose numbers have 16 bits. The hash tables have twice as many."""
_MOST_CLASSES, _MOST_CELLS = 12_320, 2**25
"""Groups and classes both grow with a grammar's quoted words, so their product is bounded."""
_WHOLE_BLOCK = (1 << at.ATOMS_PER_BLOCK) - 1


class Groups:
    def __init__(self, g: Tables) -> None:
        self._g, self._count = g, 0
        self._places: list[Array] = []
        self._tests: list[Array] = []

    def add(self, places: Array, groups: Array, literals: Array, lanes: Array, marks: Array) -> int:
        """Add a group for each place, and return the first one's number.

        The other arguments have a row for each test: its group, counted from 0; the bit and the
        value that it wants; and the lane and the bit of the result that it clears if it fails.
        """
        first, (distinct, positions) = self._count, distinct_rows(groups, *literals.T, lanes)
        joined = np.zeros(len(distinct), np.int64)
        np.bitwise_or.at(joined, positions, marks)
        groups, bits, wanted, lanes = distinct.T
        columns = [first + groups, self._g.bits[bits, 1], wanted, lanes, joined]
        self._tests.append(np.column_stack(columns))
        self._places.append(places)
        self._count += len(places)
        return first

    def fields(self) -> dict[str, Array]:
        """Those of a State."""
        places, tests = np.concatenate(self._places), np.vstack(self._tests)
        starts = tests[:, 0].searchsorted(np.arange(self._count + 1))
        atoms = np.zeros((self._count, self._g.masks.shape[1]), np.int64)
        owners, descriptions = tests[places[tests[:, 0]] >= at.FIRST, :2].T
        np.bitwise_or.at(atoms, owners, _description_atoms(self._g)[descriptions])
        atoms[places <= at.THIRD, -1] = ~0  # a word's key may stand there
        return {
            "groups": np.column_stack([starts[:-1], starts[1:], places]).astype(np.int32),
            "group_tests": tests[:, 1:].copy(),
            "group_atoms": aligned_copy(atoms),
        }

    def new_memo(self) -> dict[str, Array]:
        """More fields of a State. A page takes up memory only when it is first written."""
        rows = min(self._count * _ROWS_PER_GROUP, _MOST_ROWS) + FIRST_STORED + PROBES
        classes = min(_MOST_CLASSES, _MOST_CELLS // max(self._count, 1))
        results, index = aligned((rows, LINE), np.int64), np.zeros(2 * rows, np.uint16)
        results[ALL_PASS], index[0] = _WHOLE_BLOCK, FIRST_STORED
        return {
            "results": results,
            "result_index": index,
            "by_class": np.zeros((self._count, classes), np.uint16),
            "by_atoms": np.zeros((2 * rows, KEY + self._g.masks.shape[1]), np.int64),
        }


def _description_atoms(g: Tables) -> Array:
    """The bits of a row that each description reads."""
    # A branch leads only to earlier ones or to the ends, which index the last two rows.
    reached, blocks = [0] * (len(g.branches) + 2), g.masks.shape[1]
    for branch, (block, mask, if_off, if_on) in enumerate(g.branches.tolist()):
        read = _WHOLE_BLOCK if block == blocks - 1 else mask
        reached[branch] = read << 64 * block | reached[if_off] | reached[if_on]
    rows = (reached[n].to_bytes(8 * blocks, "little") for n in g.descriptions.tolist())
    return np.frombuffer(b"".join(rows), "<i8").reshape(-1, blocks)
