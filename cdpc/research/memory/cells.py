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
from cdpc.program.formula import BUILT_IN, FILLED, has_atom
from cdpc.research.memory.inputs import AtomUnits, packet_atoms

NO_CELL = 0


class Cell(NamedTuple):
    symbol: Array
    """Units, packed eight to a byte."""
    before: int
    inside: int


class Forest(NamedTuple):
    """Cells in arrays. Row 0 stands for no cell."""

    symbols: Array
    parts: Array
    """[cells, 2]: before and inside."""
    heights: Array
    """A cell is higher than its parts."""


class Symbols:
    """A word or node without its children: a unit for each atom, then for each `insert`."""

    def __init__(self, grammar: CompiledGrammar) -> None:
        program = grammar.program
        inserts = sum(a.op == "insert" for t in grammar.templates for a in t.rule.actions)
        labels = [*BUILT_IN, *(c.name for c in program.categories), *program.functions]
        self._units = AtomUnits(grammar, inserts)
        # What a node has inside it is left to the memory.
        self._hidden_if_open = {FILLED, *map(has_atom, labels)}
        self._hidden_if_finished = self._hidden_if_open | packet_atoms(program)
        self.is_printed = np.unpackbits(self._units.of([*labels, *range(inserts)])) > 0
        """Which units show in brackets: labels, function tags, tags and traces; no features."""

    def of(self, stepper: Stepper, item: int, is_open: bool) -> Array:
        hidden = self._hidden_if_open if is_open else self._hidden_if_finished
        return self._units.of([*stepper.readings(item)[0] - hidden, stepper.insertion(item)])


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
        nodes = [self._stepper.item_at("current")]
        while nodes[-1] not in self._below:
            nodes.append(self._stepper.parent(nodes[-1]))
        cell = self._below[nodes[-1]]
        for node in reversed(nodes):
            self._below[node] = cell
            cell = self._add(node, cell, self.children(node), is_open=True)
        return cell

    def children(self, node: int = at.BOTTOM) -> int:
        """The cell of a node's last child, which stands for all of them. By default, the tree's."""
        pending = [node]
        while pending:
            child = self._next_child(pending[-1])
            if child is None:
                pending.pop()
            elif self._next_child(child) is not None:
                pending.append(child)
            else:
                cell = self._add(child, self._inside(pending[-1]), self._inside(child))
                self._newest[pending[-1]] = child, cell
        return self._inside(node)

    def forest(self) -> Forest:
        heights = [0]
        for cell in self.cells:
            heights.append(1 + max(heights[cell.before], heights[cell.inside]))
        symbols = [np.zeros_like(self.cells[0].symbol), *(cell.symbol for cell in self.cells)]
        parts = [(NO_CELL, NO_CELL), *(cell[1:] for cell in self.cells)]
        return Forest(np.array(symbols), np.array(parts), np.array(heights))

    def _inside(self, node: int) -> int:
        return self._newest[node][1] if node in self._newest else NO_CELL

    def _next_child(self, node: int) -> int | None:
        after = self._newest[node][0] if node in self._newest else None
        return self._stepper.next_child(node, after)

    def _add(self, item: int, before: int, inside: int, is_open: bool = False) -> int:
        symbol = self._symbols.of(self._stepper, item, is_open)
        self.cells.append(Cell(symbol, before, inside))
        return len(self.cells)
