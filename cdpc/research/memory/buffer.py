"""The three cells of the buffer as input units, with nothing of the stack in them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import Bit, DescriptionBit
from cdpc.program.formula import packet_atom
from cdpc.program.program import CELLS, Program


class AtomUnits:
    """A unit for each atom, packed eight to a byte. Stored models rely on this order."""

    def __init__(self, grammar: CompiledGrammar) -> None:
        # Each 63 atoms fill 8 bytes, from the low bit of the first.
        self._bits = {name: 1 << n + n // 63 for n, name in enumerate(grammar.atom_names) if name}
        self._size = 8 * -(-len(grammar.atom_names) // 63)

    def of(self, atoms: Iterable[str]) -> Array:
        bits = sum(self._bits.get(name, 0) for name in set(atoms))
        return np.frombuffer(bits.to_bytes(self._size, "little"), np.uint8)


class BufferView:
    """The grammar's tests of a cell and of agreement among cells, then the atoms of each cell.

    The atoms are needed where rules test a word only once it is on the stack.
    """

    def __init__(self, grammar: CompiledGrammar) -> None:
        self.bits = np.flatnonzero([_places(bit) <= {*CELLS} for bit in grammar.encoding.bits])
        self._units = AtomUnits(grammar)
        # A dropped phrase still carries its packets, and features that it took from its parent.
        self._from_stack = packet_atoms(grammar.program) | {*grammar.program.inherited_values}

    def read(self, stepper: Stepper) -> Array:
        """Packed eight to a byte."""
        tests = stepper.bits(quick=True, inherited=False)[self.bits]
        cells = [self._atoms(stepper, stepper.item_at(cell)) for cell in CELLS]
        return np.concatenate([np.packbits(tests), *cells])

    def _atoms(self, stepper: Stepper, item: int) -> Array:
        """Those of any reading that is left."""
        atoms = set[str]().union(*stepper.readings(item))
        return self._units.of(atoms - self._from_stack if stepper.is_node(item) else atoms)


def packet_atoms(program: Program) -> set[str]:
    return {packet_atom(packet.name) for packet in program.packets}


def _places(bit: Bit) -> set[str]:
    if isinstance(bit, DescriptionBit):
        return {bit.place}
    return {place for agreement in bit.agreements for place in (agreement.left, agreement.right)}
