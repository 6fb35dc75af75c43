"""Numbering a grammar's atoms, so that a reading is a few integers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cdpc.native.vectors import whole_lines
from cdpc.program.formula import (
    BUILT_IN,
    has_atom,
    is_packet_atom,
    is_word_atom,
    packet_atom,
    word_atom,
)
from cdpc.program.layout import ATOMS_PER_BLOCK
from cdpc.program.program import Program


def atom_names(program: Program) -> list[str]:
    """The atoms in the order that stored models know.

    `has X` lies whole blocks after X, so that attaching is one OR.
    """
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
    """The kernel's numbers: first the atoms that are bits of a row, then packets, then words."""

    def __init__(self, names: list[str]) -> None:
        packets, words = list(filter(is_packet_atom, names)), list(filter(is_word_atom, names))
        first = names.index(packets[0])
        values = [n for n in names[first + len(packets) : len(names) - len(words)] if n]
        bits = _padded(names[:first] + values)
        self.names = [*bits, *packets, *words]
        self.number = {name: number for number, name in enumerate(self.names) if name}
        self.first_packet, self.blocks = len(bits), whole_lines(blocks_for(len(bits)) + 1)
        self.word_block = self.blocks - 1

    def pack(self, atoms: Iterable[str]) -> tuple[int, ...]:
        """The row for some atoms, of which none is a packet and at most one a word."""
        row = [0] * self.blocks
        for number in map(self.number.__getitem__, atoms):
            if number < self.first_packet:
                row[number // ATOMS_PER_BLOCK] |= 1 << number % ATOMS_PER_BLOCK
            else:
                row[self.word_block] = number
        return tuple(row)

    def unpack(self, row: Sequence[int]) -> list[str]:
        *blocks, word = row
        names = []
        for number, block in enumerate(blocks):
            while block:
                names.append(
                    self.names[number * ATOMS_PER_BLOCK + (block & -block).bit_length() - 1]
                )
                block &= block - 1
        return [*names, self.names[word]] if word else names
