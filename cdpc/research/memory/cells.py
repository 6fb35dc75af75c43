"""The stack and its subtrees as triples, which is the form that a RAAM compresses.

A cell is (symbol, before, inside). For an attached word or phrase, `before` is its left sister; for
an open node it is the stack below. `inside` is the last child. So one cell stands for a whole tree
or a whole stack, and a step of the machine adds only a few.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.memory.buffer import as_bytes, packet_blocks

NO_CELL = 0


class Cell(NamedTuple):
    symbol: Array
    """Units, packed eight to a byte."""
    before: int
    inside: int


class Symbols:
    """What one word or node says of itself: a unit for each atom, then for each trace's text."""

    def __init__(self, grammar: CompiledGrammar) -> None:
        categories, blocks = grammar.tables.sizes[at.CATEGORY_BLOCKS], grammar.atoms.blocks
        # What a node has inside it is left to the memory.
        self._open = np.full(blocks, -1, np.int64)
        self._open[categories : 2 * categories] = 0
        self._open[0] &= ~at.FILLED_BIT
        self._finished = self._open.copy()
        self._finished[packet_blocks(grammar.tables)] = 0
        code = grammar.tables.code
        self._texts = np.unique(code[code[:, 0] == at.INSERT, 1])
        self._label_units, self._atom_units = 64 * int(categories), 64 * blocks

    def of(self, state: at.State, item: int, is_open: bool) -> Array:
        atoms = state.atoms[item] & (self._open if is_open else self._finished)
        text = state.items[item, at.NAME] if state.items[item, at.KIND] == at.TRACE else at.NONE
        return np.concatenate([as_bytes(atoms), np.packbits(self._texts == text)])

    def is_printed(self, units: Array) -> Array:
        """Which units show in brackets: labels, function tags, tags and traces; no features."""
        return np.asarray((units < self._label_units) | (units >= self._atom_units))


class StackCells:
    """Follows one parse. A node is recorded as it was when it was covered or attached."""

    def __init__(self, symbols: Symbols, stepper: Stepper) -> None:
        self._symbols, self._stepper = symbols, stepper
        self.cells: list[Cell] = []
        """Numbered from 1, each after its parts."""
        self._below: dict[int, int] = {at.BOTTOM: NO_CELL}
        self._newest: dict[int, tuple[int, int]] = {}
        """For each node, the last child that has a cell, and that cell."""

    def stack(self) -> int:
        """The cell of the whole stack as it is now."""
        state = self._stepper.state
        nodes = [int(state.counters[at.TOP])]
        while nodes[-1] not in self._below:
            nodes.append(int(state.items[nodes[-1], at.UP]))
        cell = self._below[nodes[-1]]
        for node in reversed(nodes):
            self._below[node] = cell
            cell = self._add(node, cell, self.children(node), is_open=True)
        return cell

    def children(self, node: int) -> int:
        """The cell of a node's last child, which stands for all of them."""
        pending = [node]
        while pending:
            child = self._next_child(pending[-1])
            if child == at.NOTHING:
                pending.pop()
            elif self._next_child(child) != at.NOTHING:
                pending.append(child)
            else:
                cell = self._add(child, self._inside(pending[-1]), self._inside(child))
                self._newest[pending[-1]] = child, cell
        return self._inside(node)

    def _inside(self, node: int) -> int:
        return self._newest[node][1] if node in self._newest else NO_CELL

    def _next_child(self, node: int) -> int:
        items = self._stepper.state.items
        if node in self._newest:
            return int(items[self._newest[node][0], at.NEXT])
        return int(items[node, at.FIRST_CHILD])

    def _add(self, item: int, before: int, inside: int, is_open: bool = False) -> int:
        symbol = self._symbols.of(self._stepper.state, item, is_open)
        self.cells.append(Cell(symbol, before, inside))
        return len(self.cells)
