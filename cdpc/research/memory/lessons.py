"""What the rules do on a sentence, in the form that each net learns from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.research.memory.buffer import BufferView
from cdpc.research.memory.cells import Cell, StackCells, Symbols
from cdpc.text.sentence import Sentence


class Parse(NamedTuple):
    """The rules' work on a sentence that they accept."""

    sentence: Sentence
    brackets: str
    steps: Array


class Forest(NamedTuple):
    """Cells in arrays. Row 0 stands for no cell."""

    symbols: Array
    parts: Array
    """[cells, 2]: before and inside."""
    heights: Array
    """A cell is higher than its parts."""


class Trace(NamedTuple):
    steps: Array
    buffers: Array
    """The view of the buffer at each step."""
    forest: Forest
    stacks: Array
    """The stack's cell at each step."""
    tree: int
    """The finished tree's cell."""


def accepted(engine: Engine, sentences: Sequence[Sentence]) -> list[Parse]:
    run = engine.run(sentences, "rules", logged="steps")
    return [
        Parse(sentence, run.brackets[number], run.steps(number)[:, at.STEP])
        for number, sentence in enumerate(sentences)
        if run.brackets[number] and run.outcomes[number, at.STATUS] == at.PARSED
    ]


def replay(engine: Engine, parses: Sequence[Parse]) -> Iterator[Trace]:
    symbols, buffer = Symbols(engine.grammar), BufferView(engine.grammar)
    for parse in parses:
        stepper, buffers, stacks = Stepper(engine, parse.sentence), [], []
        memory = StackCells(symbols, stepper)
        for step in parse.steps.tolist():
            buffers.append(buffer.read(stepper))
            stacks.append(memory.stack())
            stepper.take(step)
        tree = memory.children(at.BOTTOM)
        yield Trace(parse.steps, np.array(buffers), _forest(memory.cells), np.array(stacks), tree)


def _forest(cells: Sequence[Cell]) -> Forest:
    heights = [0]
    for cell in cells:
        heights.append(1 + max(heights[cell.before], heights[cell.inside]))
    symbols = [np.zeros_like(cells[0].symbol), *(cell.symbol for cell in cells)]
    parts = [(0, 0), *(cell[1:] for cell in cells)]
    return Forest(np.array(symbols), np.array(parts), np.array(heights))


def ever_on(packed: Sequence[Array]) -> Array:
    """The columns that are on in some row. A net could learn nothing of the others."""
    rows = [np.bitwise_or.reduce(block) for block in packed]
    return np.flatnonzero(np.unpackbits(np.bitwise_or.reduce(rows)))
