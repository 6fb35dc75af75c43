"""The three cells of the buffer as input units, with nothing of the stack in them."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.layout import Tables
from cdpc.research.traces.inputs import compiled_bits


class BufferView:
    """The grammar's tests of a cell and of agreement among cells, then the atoms of each cell.

    The atoms are needed where rules test a word only once it is on the stack.
    """

    def __init__(self, tables: Tables) -> None:
        rows = tables.bits[:, :2].tolist()
        self.bits = np.flatnonzero([max(_places(tables, *row)) <= at.THIRD for row in rows])
        # A dropped phrase still carries its packets, and features that it took from its parent.
        self._own = ~tables.masks[at.INHERITED_MASK]
        self._own[packet_blocks(tables)] = 0

    def read(self, stepper: Stepper) -> Array:
        """Packed eight to a byte."""
        state = stepper.state
        cells = state.places[: at.THIRD + 1].tolist()
        phrases = [cell for cell in cells if state.items[cell, at.KIND] == at.NODE]
        whole = state.atoms[phrases]
        state.atoms[phrases] = whole & self._own
        tests, atoms = compiled_bits(stepper)[self.bits], [_atoms(state, cell) for cell in cells]
        state.atoms[phrases] = whole
        return np.concatenate([np.packbits(tests), as_bytes(np.concatenate(atoms))])


def packet_blocks(tables: Tables) -> slice:
    first = tables.sizes[at.FIRST_PACKET_BLOCK]
    return slice(first, first + tables.sizes[at.PACKET_BLOCKS])


def as_bytes(blocks: Array) -> Array:
    """In the same order on every platform."""
    return blocks.astype("<i8").view(np.uint8)


def _atoms(state: at.State, item: int) -> Array:
    """Those of any reading that is left."""
    entry, alive = state.items[item, at.ENTRY : at.ALIVE + 1].tolist()
    if entry == at.NONE:
        return np.array(state.atoms[item])
    first, count = state.entries[entry].tolist()
    rows = [first + number for number in range(count) if alive >> number & 1]
    return np.asarray(np.bitwise_or.reduce(state.readings[rows]))


def _places(tables: Tables, place: int, operand: int) -> list[int]:
    if place != at.JOINT:
        return [place]
    start, end = tables.joints[operand, 3:5]
    return list(tables.agreements[start:end, :2].ravel().tolist())
