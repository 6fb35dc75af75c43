"""The repairs that are open to a grammar's parser, in the order of the net's outputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Reading
from cdpc.program.program import CELLS

_PLAIN_NAMES = {at.SKIPS: "skip", at.CLOSES: "close", at.DROPS: "drop", at.ATTACHES: "attach"}


@attrs.frozen
class Prototype:
    """The word that a repair supplies, or reads another word as."""

    word: str
    """An example, for messages."""
    reading: Reading
    kept: tuple[str, ...] | None = None
    """None for a stand-in, which fills a gap. Else a real word is read as this one, and keeps
    these of its own features."""


class Repair(NamedTuple):
    kind: int
    cell: int = at.FIRST
    operand: int = at.NONE


def repair_menu(grammar: CompiledGrammar, prototypes: Sequence[Prototype]) -> list[Repair]:
    _, first_templates = np.unique(grammar.tables.templates[:, at.RULE], return_index=True)
    return [
        *(Repair(at.SKIPS, cell) for cell in range(len(CELLS))),
        *map(Repair, (at.CLOSES, at.DROPS, at.ATTACHES)),
        *(Repair(at.SWAPS, cell) for cell in range(len(CELLS) - 1)),
        *(Repair(at.FORCES, operand=template) for template in first_templates.tolist()),
        *(
            Repair(at.SUPPLIES if prototype.kept is None else at.RECASTS, cell, number)
            for number, prototype in enumerate(prototypes)
            for cell in range(len(CELLS))
        ),
    ]


def repair_name(grammar: CompiledGrammar, prototypes: Sequence[Prototype], repair: Repair) -> str:
    cell = CELLS[repair.cell]
    if repair.kind == at.FORCES:
        return f"force {grammar.templates[repair.operand].rule.shown_name}"
    if repair.kind == at.SUPPLIES:
        return f'supply "{prototypes[repair.operand].word}"' + (
            f" at {cell}" if repair.cell else ""
        )
    if repair.kind == at.SWAPS:
        return f"swap {cell} and {CELLS[repair.cell + 1]}"
    if repair.kind == at.RECASTS:
        return f"read {cell} as {prototypes[repair.operand].reading[0]}"
    return _PLAIN_NAMES[repair.kind] + (f" {cell}" if repair.cell else "")
