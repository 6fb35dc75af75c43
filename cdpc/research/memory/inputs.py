"""The buffer and the words as input units, packed eight to a byte."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import Bit, DescriptionBit
from cdpc.program.formula import packet_atom
from cdpc.program.lexicon import Reading
from cdpc.program.program import CELLS, Program
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import SKIPPED_LABEL


class AtomUnits:
    """A unit for each atom, then `extra` numbered ones. Stored models rely on their order."""

    def __init__(self, grammar: CompiledGrammar, extra: int = 0) -> None:
        # Each 63 atoms fill 8 bytes from the lowest bit; the others fill a byte from the highest.
        size = 8 * -(-len(grammar.atom_names) // 63)
        self._bits: dict[str | int | None, int] = {n: 1 << 8 * size + (n ^ 7) for n in range(extra)}
        self._bits |= {name: 1 << n + n // 63 for n, name in enumerate(grammar.atom_names) if name}
        self._size = size + -(-extra // 8)

    def of(self, units: Iterable[str | int | None]) -> Array:
        """Those that have no unit are ignored."""
        bits = sum(self._bits.get(unit, 0) for unit in set(units))
        return np.frombuffer(bits.to_bytes(self._size, "little"), np.uint8)


class BufferView:
    """The grammar's tests of a cell and of agreement among cells, then the atoms of each cell.

    The atoms are needed where rules test a word only once it is on the stack. Nothing of the stack
    itself shows.
    """

    def __init__(self, grammar: CompiledGrammar) -> None:
        self.bits = np.flatnonzero([_places(bit) <= {*CELLS} for bit in grammar.encoding.bits])
        self._units = AtomUnits(grammar)
        # A dropped phrase still carries its packets, and features that it took from its parent.
        self._from_stack = packet_atoms(grammar.program) | {*grammar.program.inherited_values}

    def read(self, stepper: Stepper) -> Array:
        tests = stepper.bits(inherited=False)[self.bits]
        cells = [self._atoms(stepper, stepper.item_at(cell)) for cell in CELLS]
        return np.concatenate([np.packbits(tests), *cells])

    def _atoms(self, stepper: Stepper, item: int) -> Array:
        """Those of any reading that is left."""
        atoms = set[str]().union(*stepper.readings(item))
        return self._units.of(atoms - self._from_stack if stepper.is_node(item) else atoms)


class WordCodes:
    """A code has the atoms of any reading, of every reading and of the first; then an end unit."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._units = engine, AtomUnits(engine.grammar)
        self._spellings = {c.name: c.spelling for c in engine.grammar.program.categories}
        self._known: dict[tuple[Reading, ...], tuple[Array, Array]] = {}
        self.tags = sorted({*engine.grammar.lexicon.bare, SKIPPED_LABEL})
        """The grammar's tags, and that of a word with no reading."""

    def spelling(self, category: str | None) -> str:
        return self._spellings.get(category or "", SKIPPED_LABEL)

    def of(self, sentence: Sentence) -> tuple[Array, Array]:
        """For each word and for the end: its code, and which of `tags` it can have."""
        codes, tags = zip(*map(self._of_word, self._engine.word_readings(sentence)), strict=True)
        end = np.zeros_like(codes[0])
        end[-1] = 1
        return np.array([*codes, end]), np.array([*tags, np.zeros_like(tags[0])])

    def _of_word(self, readings: tuple[Reading, ...]) -> tuple[Array, Array]:
        if readings not in self._known:
            units = list(map(self._units.of, readings))
            joined = np.bitwise_or.reduce(units), np.bitwise_and.reduce(units), units[0]
            code = np.concatenate([*joined, np.zeros(8, np.uint8)])
            tags = [self.spelling(reading[0]) for reading in readings]
            self._known[readings] = code, np.isin(self.tags, tags)
        return self._known[readings]


def ever_on(packed: Sequence[Array]) -> list[int]:
    """The units that are on in some row. A net could learn nothing of the others."""
    rows = [np.bitwise_or.reduce(block) for block in packed]
    return list(np.flatnonzero(np.unpackbits(np.bitwise_or.reduce(rows))).tolist())


def packet_atoms(program: Program) -> set[str]:
    return {packet_atom(packet.name) for packet in program.packets}


def _places(bit: Bit) -> set[str]:
    if isinstance(bit, DescriptionBit):
        return {bit.place}
    return {place for agreement in bit.agreements for place in (agreement.left, agreement.right)}
