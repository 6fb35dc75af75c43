"""The input bits that every decider sees, and each template as a cube over them."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator

import attrs

from cdpc.program.formula import Formula, atom, has_atom
from cdpc.program.program import CELLS, Agreement, Pattern, Program, Template, Test


@attrs.frozen(cache_hash=True)
class DescriptionBit:
    """On when some reading of the place satisfies the formula."""

    place: str
    formula: Formula

    def __str__(self) -> str:
        return f"{self.place} [{self.formula}]"


@attrs.frozen(cache_hash=True)
class AgreementBit:
    """On when one choice of readings satisfies the cells' descriptions and all the agreements."""

    cells: tuple[DescriptionBit, ...]
    agreements: tuple[Agreement, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, (*self.agreements, *self.cells)))


Bit = DescriptionBit | AgreementBit
Cube = dict[int, bool]
"""The bits that a template tests, and the value it wants of each."""


@attrs.frozen
class Encoding:
    bits: list[Bit]
    cubes: list[Cube]
    """One for each template, in the total order; packet and preconditions included."""
    legal: list[Cube]
    """The part of each cube that comes from the rule's preconditions."""
    packet_bits: dict[str, int]


def encode(program: Program) -> Encoding:
    active = {packet.name: DescriptionBit("current", packet.active) for packet in program.packets}
    legal = [[literal(test) for test in t.rule.preconditions] for t in program.templates]
    full = [
        [*pattern_literals(template.pattern), *preconditions, (active[template.rule.packet], True)]
        for template, preconditions in zip(program.templates, legal, strict=True)
    ]
    tested = [bit for literals in full for bit, _ in literals]
    distinct = dict.fromkeys([*tested, *active.values(), *_single_atom_bits(program)])
    bits = sorted(distinct, key=lambda bit: _rank(bit, program.places))
    number = {bit: position for position, bit in enumerate(bits)}

    def cube(literals: Iterable[tuple[Bit, bool]]) -> Cube:
        return {number[bit]: wanted for bit, wanted in literals}

    packet_bits = {name: number[bit] for name, bit in active.items()}
    return Encoding(bits, list(map(cube, full)), list(map(cube, legal)), packet_bits)


def _rank(bit: Bit, places: tuple[str, ...]) -> int:
    """Bits that reject most often and cost least come first."""
    return places.index(bit.place) if isinstance(bit, DescriptionBit) else len(places)


def pattern_literals(pattern: Pattern) -> Iterator[tuple[Bit, bool]]:
    for cell in CELLS:
        if (description := pattern.description(cell)).parts or description.atom:
            yield DescriptionBit(cell, description), True
    for test in pattern.tests:
        if test.place not in CELLS or test.mode != "is":
            yield literal(test)
    if pattern.agreements:
        yield agreement_bit(pattern), True


def literal(test: Test) -> tuple[Bit, bool]:
    if test.mode == "is" and test.formula.op == "not" and test.place not in CELLS:
        return DescriptionBit(test.place, test.formula.parts[0]), False
    return DescriptionBit(test.place, test.formula), test.mode != "never"


def agreement_bit(pattern: Pattern) -> AgreementBit:
    places = {place for a in pattern.agreements for place in (a.left, a.right)}
    cells = (DescriptionBit(cell, pattern.description(cell)) for cell in CELLS if cell in places)
    return AgreementBit(tuple(cells), pattern.agreements)


def _single_atom_bits(program: Program) -> Iterator[DescriptionBit]:
    """What a repair sees of a state in which no whole description fits."""
    tests = [t for rule in program.rules for pattern in rule.patterns for t in pattern.tests]
    names = [category.name for category in program.categories]
    labels = [category.name for category in program.categories if category.kind != "tag"]
    in_cells = [name for test in tests if test.place in CELLS for name in test.formula.atoms()]
    for place in (*CELLS, "last"):
        yield from (DescriptionBit(place, atom(name)) for name in names)
    for place in ("current", "parent", "clause"):
        yield from (DescriptionBit(place, atom(name)) for name in labels)
    yield from (DescriptionBit("current", atom(has_atom(name))) for name in names)
    for cell in CELLS:
        yield from (DescriptionBit(cell, atom(name)) for name in dict.fromkeys(in_cells))
    for test in tests:
        yield from (DescriptionBit(test.place, atom(name)) for name in test.formula.atoms())


def fingerprint(program: Program, encoding: Encoding) -> str:
    """Changes with the bits, templates and actions; not with the lexicon, names or comments."""
    lines = [str(bit) for bit in encoding.bits]
    lines += map(_template_line, program.templates, encoding.cubes)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _template_line(template: Template, cube: Cube) -> str:
    return f"{sorted(cube.items())} {[attrs.astuple(action) for action in template.rule.actions]}"
