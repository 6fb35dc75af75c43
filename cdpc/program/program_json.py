"""A Program as JSON data, the same wherever the grammar's files lie."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import cattrs

from cdpc.language.diagnostics import Span
from cdpc.program.formula import Formula
from cdpc.program.program import Program


def unstructure_program(program: Program) -> dict[str, Any]:
    """Named descriptions repeat, so each distinct formula is stored once and cited by number."""
    numbers: dict[Formula, int] = {}
    rows: list[Any] = []

    def cite(formula: Formula) -> int:
        if formula not in numbers:
            rows.append(formula.atom or [formula.op, *map(cite, formula.parts)])
            numbers[formula] = len(rows) - 1
        return numbers[formula]

    converter = cattrs.Converter(omit_if_default=True)
    converter.register_unstructure_hook(Formula, cite)
    converter.register_unstructure_hook(
        Span, lambda s: [Path(s.file).name, s.line, s.column, s.length]
    )
    return {"program": converter.unstructure(program), "formulas": rows}


def structure_program(data: dict[str, Any]) -> Program:
    formulas: list[Formula] = []
    for row in data["formulas"]:
        if isinstance(row, str):
            formulas.append(Formula("is", atom=row))
        else:
            formulas.append(Formula(row[0], tuple(formulas[number] for number in row[1:])))
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(Formula, lambda number, _: formulas[number])
    converter.register_structure_hook(Span, lambda fields, _: Span(*fields))
    return converter.structure(data["program"], Program)
