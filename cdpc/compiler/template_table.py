"""Back end: the templates as a table for people."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.program.encoding import Cube, Encoding
from cdpc.program.program import Program

_SIGNS = {True: "+", False: "−", None: "?"}
_MOST_ROWS = 40
"""Each row may add a column, so a large packet is shown in several tables."""


def template_table(program: Program, encoding: Encoding) -> str:
    rows: dict[str, list[tuple[str, Cube]]] = {packet.name: [] for packet in program.packets}
    for order, (template, cube) in enumerate(zip(program.templates, encoding.cubes, strict=True)):
        rows[template.rule.packet].append((f"{order:4} {template.name}", cube))
    lines = [
        f"{len(encoding.cubes)} templates over {len(encoding.bits)} input bits, by packet.",
        "+ the bit must be on, − it must be off, ? either. Bits left out of a table are all ?.",
        "Where several templates match, the one with the lowest number wins.",
    ]
    for packet, templates in rows.items():
        for start in range(0, len(templates), _MOST_ROWS):
            table = _table(templates[start : start + _MOST_ROWS], encoding)
            lines += ["", f"packet {packet}", "", *table]
    return "\n".join(lines) + "\n"


def _table(templates: list[tuple[str, Cube]], encoding: Encoding) -> Iterator[str]:
    bits = sorted({bit for _, cube in templates for bit in cube})
    name_width, width = max(len(name) for name, _ in templates), len(str(bits[-1])) + 1
    yield " " * name_width + "".join(f"{bit:{width}}" for bit in bits)
    for name, cube in templates:
        yield name.ljust(name_width) + "".join(_SIGNS[cube.get(bit)].rjust(width) for bit in bits)
    yield ""
    yield from (f"  bit {bit}: {encoding.bits[bit]}" for bit in bits)
