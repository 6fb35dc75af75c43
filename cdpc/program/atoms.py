"""Numbering a grammar's atoms, so that a reading is a few integers."""

from __future__ import annotations

from collections.abc import Iterable

from cdpc.program.formula import BUILT_IN, has_atom, packet_atom, word_atom
from cdpc.program.layout import ATOMS_PER_BLOCK
from cdpc.program.program import Program

_BLOCK = (1 << ATOMS_PER_BLOCK) - 1


def atom_names(program: Program) -> list[str]:
    """Each atom at its number. `has X` lies whole blocks after X, so that attaching is one OR."""
    categories = _padded([*BUILT_IN, *(c.name for c in program.categories), *program.functions])
    return [
        *categories,
        *(name and has_atom(name) for name in categories),
        *_padded([packet_atom(packet.name) for packet in program.packets]),
        *(value for feature in program.features for value in feature.values),
        *map(word_atom, program.words),
    ]


def _padded(names: list[str]) -> list[str]:
    return names + [""] * (-len(names) % ATOMS_PER_BLOCK)


def blocks_for(count: int) -> int:
    return -(-count // ATOMS_PER_BLOCK)


class Atoms:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.number = {name: number for number, name in enumerate(names) if name}
        self.blocks = blocks_for(len(names))

    def pack(self, atoms: Iterable[str]) -> tuple[int, ...]:
        whole = sum(1 << self.number[name] for name in set(atoms) if name)
        return tuple(whole >> block * ATOMS_PER_BLOCK & _BLOCK for block in range(self.blocks))

    def unpack(self, blocks: Iterable[int]) -> list[str]:
        names = []
        for number, block in enumerate(blocks):
            while block:
                lowest = int(block & -block).bit_length() - 1
                names.append(self.names[number * ATOMS_PER_BLOCK + lowest])
                block &= block - 1
        return names
