"""Back end: the kernel's tables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from cdpc.program import layout as at
from cdpc.program.atoms import Atoms, atom_names, blocks_for
from cdpc.program.encoding import AgreementBit, Bit, DescriptionBit, Encoding, agreement_bit
from cdpc.program.formula import BUILT_IN, Formula, is_packet_atom, is_word_atom
from cdpc.program.program import CELLS, Action, Agreement, Program, Template
from cdpc.trees.tree import EMPTY_TAG, SKIPPED_LABEL

_WANT_KINDS = {"is": at.WANT_IS, "maybe": at.WANT_MAYBE, "never": at.WANT_NEVER}
_BARE_OPERATIONS = {"attach": at.ATTACH, "drop": at.DROP, "finish": at.FINISH}


def build_tables(program: Program, encoding: Encoding) -> at.Tables:
    return _Builder(program, encoding).tables()


def _matrix(rows: Sequence[Sequence[int]], columns: int) -> at.Array:
    return np.array(rows, dtype=np.int64).reshape(len(rows), columns)


class _Builder:
    def __init__(self, program: Program, encoding: Encoding) -> None:
        self.program, self.encoding = program, encoding
        self.atoms = Atoms(atom_names(program))
        self.values = {feature.name: feature.values for feature in program.features}
        self.kinds = {category.name: category.kind for category in program.categories}
        self.packets = {packet.name: number for number, packet in enumerate(program.packets)}
        self.names = [SKIPPED_LABEL, EMPTY_TAG, *[""] * (len(BUILT_IN) - 2)]
        self.names += [*(c.spelling for c in program.categories), *program.functions]
        self.category_blocks = blocks_for(len(self.names))
        inherited = [n for n, name in enumerate(program.registers) if name in program.inherited]
        self.masks = [
            self.atoms.pack(program.inherited_values),
            self.atoms.pack(program.functions),
            (sum(1 << n for n in inherited), *[0] * (self.atoms.blocks - 1)),
        ]
        self.mask_rows: dict[tuple[int, ...], int] = {}
        self.branches: dict[tuple[int, int, int, int], int] = {}
        self.descriptions: dict[Formula, int] = {}
        self.joints: dict[AgreementBit, int] = {}
        self.joint_rows: list[list[int]] = []
        self.agreements: list[list[int]] = []
        self.literals: list[tuple[int, bool]] = []
        self.wants: list[list[int]] = []
        self.code: list[list[int]] = []
        self.code_ranges: dict[tuple[Action, ...], tuple[int, int]] = {}

    def tables(self) -> at.Tables:
        in_play = {bit: self.packets[name] for name, bit in self.encoding.packet_bits.items()}
        bits = [
            [at.IN_PLAY, in_play[number]] if number in in_play else self.bit(bit)
            for number, bit in enumerate(self.encoding.bits)
        ]
        rule_numbers = {rule.name: number for number, rule in enumerate(self.program.rules)}
        templates = [
            [rule_numbers[template.rule.name], *self.template(number, template)]
            for number, template in enumerate(self.program.templates)
        ]
        descriptions = [self.branch(f, at.FAILS, at.HOLDS) for f in self.descriptions]
        spellings = [name.encode() for name in self.names]
        ends = list(accumulate(map(len, spellings)))
        return at.Tables(
            sizes=np.array(self.sizes(templates), dtype=np.int64),
            masks=_matrix(self.masks, self.atoms.blocks),
            branches=_matrix(list(self.branches), 4),
            descriptions=np.array(descriptions, dtype=np.int64),
            bits=_matrix(bits, 2),
            bit_words=at.pack_lists(list(map(self.first_words, self.encoding.bits))),
            joints=_matrix(self.joint_rows, 5),
            agreements=_matrix(self.agreements, 4),
            templates=_matrix(templates, at.NARROW_CELLS + len(CELLS)),
            literals=_matrix(self.literals, 2),
            wants=_matrix(self.wants, 3),
            members=at.pack_lists(self.members()),
            uses=at.pack_lists(self.uses()),
            start=np.array([self.packets[name] for name in self.program.start], dtype=np.int64),
            code=_matrix(self.code, 6),
            names=_matrix(list(zip([0, *ends], ends, strict=False)), 2),
            spellings=np.frombuffer(b"".join(spellings), dtype=np.uint8).copy(),
        )

    def sizes(self, templates: list[list[int]]) -> list[int]:
        fragment = self.program.fragment
        # No instruction makes more than one item or link, and a repair may restart the packets.
        longest = max((row[at.CODE_END] - row[at.CODE_START] for row in templates), default=1)
        return [
            self.category_blocks,
            self.atoms.first_packet,
            self.atoms.number[fragment] if fragment else at.SKIPPED_NAME,
            max(longest, len(self.program.start)),
        ]

    def mask(self, atoms: Sequence[str]) -> int:
        packed = self.atoms.pack(atoms)
        if packed not in self.mask_rows:
            self.mask_rows[packed] = len(self.masks)
            self.masks.append(packed)
        return self.mask_rows[packed]

    def place(self, name: str) -> int:
        return self.program.places.index(name) if name else at.NONE

    def description(self, formula: Formula) -> int:
        return self.descriptions.setdefault(formula, len(self.descriptions))

    def branch(self, formula: Formula, if_false: int, if_true: int) -> int:
        if formula.op == "not":
            return self.branch(formula.parts[0], if_true, if_false)
        if formula.op == "all":
            for part in reversed(formula.parts):
                if_true = self.branch(part, if_false, if_true)
            return if_true
        parts = formula.parts if formula.op == "any" else (formula,)
        for part in reversed([part for part in parts if part.op != "is"]):
            if_false = self.branch(part, if_false, if_true)
        names = [part.atom for part in parts if part.op == "is"]
        words = [self.atoms.number[name] for name in names if is_word_atom(name)]
        no_word = if_false
        for word in words:
            if_false = self.test(self.atoms.word_block, word, if_false, if_true)
        if len(words) > 1:  # most items are no quoted word, and skip the list
            if_false = self.test(self.atoms.word_block, 0, if_false, no_word)
        for block, mask in enumerate(self.atoms.pack(n for n in names if not is_word_atom(n))):
            if_false = self.test(block, mask, if_false, if_true) if mask else if_false
        return if_false

    def test(self, block: int, wanted: int, if_false: int, if_true: int) -> int:
        return self.branches.setdefault((block, wanted, if_false, if_true), len(self.branches))

    def agreement(self, agreement: Agreement) -> int:
        places = self.place(agreement.left), self.place(agreement.right)
        values = self.mask(self.values[agreement.feature])
        self.agreements.append([*places, values, agreement.wanted])
        return len(self.agreements) - 1

    def joint(self, bit: AgreementBit) -> int:
        if bit not in self.joints:
            cells = {cell.place: self.description(cell.formula) for cell in bit.cells}
            rows = [self.agreement(agreement) for agreement in bit.agreements]
            self.joints[bit] = len(self.joint_rows)
            self.joint_rows.append([*(cells.get(c, at.NONE) for c in CELLS), rows[0], rows[-1] + 1])
        return self.joints[bit]

    def bit(self, bit: Bit) -> list[int]:
        if isinstance(bit, AgreementBit):
            return [at.JOINT, self.joint(bit)]
        return [self.place(bit.place), self.description(bit.formula)]

    def first_words(self, bit: Bit) -> list[int]:
        if isinstance(bit, DescriptionBit) and bit.place == CELLS[0]:
            return [self.atoms.number[word] for word in bit.formula.required_words()]
        return []

    def template(self, number: int, template: Template) -> list[int]:
        pattern, cube, legal = template.pattern, self.encoding.cubes, self.encoding.legal
        # The members table already answers the packet's bit.
        implied = {*legal[number], self.encoding.packet_bits[template.rule.packet]}
        row = [self.packets[template.rule.packet], len(self.literals)]
        self.literals += sorted(item for item in cube[number].items() if item[0] not in implied)
        row.append(len(self.literals))
        self.literals += sorted(legal[number].items())
        row += [len(self.literals), len(self.wants)]
        for test in pattern.tests:
            target = self.description(test.formula)
            self.wants.append([_WANT_KINDS[test.mode], self.place(test.place), target])
        for agreement in pattern.agreements:
            self.wants.append(
                [at.WANT_AGREEMENT, self.blamed(agreement), self.agreement(agreement)]
            )
        row += [len(self.wants), *self.code_range(template.rule.actions)]
        row.append(self.joint(agreement_bit(pattern)) if pattern.agreements else at.NONE)
        described = {test.place for test in pattern.tests if test.mode == "is"}
        return row + [
            self.description(pattern.description(cell)) if cell in described else at.NONE
            for cell in CELLS
        ]

    def blamed(self, agreement: Agreement) -> int:
        """A failed agreement is laid at the later cell."""
        cells = [place for place in (agreement.left, agreement.right) if place in CELLS]
        return self.place(max(cells, default=agreement.left))

    def code_range(self, actions: tuple[Action, ...]) -> tuple[int, int]:
        """Rules that do the same share their code, except that each `insert` has its own number."""
        if actions not in self.code_ranges or any(action.op == "insert" for action in actions):
            start = len(self.code)
            for action in actions:
                packets = self.packet_code(action)
                self.code += packets or [self.instruction(action) + self.blocks(action)]
            self.code_ranges[actions] = start, len(self.code)
        return self.code_ranges[actions]

    def packet_code(self, action: Action) -> list[list[int]]:
        """An instruction for each packet. The last comes first, for lists grow at their heads."""
        code: list[list[int]] = []
        for op, names in ((at.DEACTIVATE, action.removed), (at.ACTIVATE, action.added)):
            numbers = sorted(
                (self.atoms.number[n] for n in names if is_packet_atom(n)), reverse=True
            )
            code += ([op, number - self.atoms.first_packet, 0, 0, 0, 0] for number in numbers)
        if action.clears_packets:
            code = code or [[at.DEACTIVATE, 0, 0, 0, 0, 0]]
            code[0][2] = True
        return code

    def instruction(self, action: Action) -> list[int]:
        place, source = self.place(action.place), self.place(action.source)
        match action.op:
            case "create" | "wrap" | "relabel":
                op = {"create": at.CREATE, "wrap": at.WRAP, "relabel": at.RELABEL}[action.op]
                is_clause = self.kinds[action.name] == "clause"
                return [op, self.atoms.number[action.name], is_clause, action.shift]
            case "insert":
                self.names.append(action.name)
                return [at.INSERT, len(self.names) - 1, source, 0]
            case "change":
                return [at.CHANGE, place, self.mask(action.removed), self.mask(action.added)]
            case "copy":
                return [at.COPY, place, source, self.mask(action.removed)]
            case "set":
                return [at.SET, place, self.program.registers.index(action.name), source]
        return [_BARE_OPERATIONS[action.op], 0, 0, 0]

    def blocks(self, action: Action) -> list[int]:
        """The range of blocks in which an action changes atoms."""
        blocks = [self.atoms.number[n] // at.ATOMS_PER_BLOCK for n in action.removed + action.added]
        return [min(blocks, default=0), max(blocks, default=-1) + 1]

    def members(self) -> list[list[int]]:
        lists: list[list[int]] = [[] for _ in self.packets]
        for number, template in enumerate(self.program.templates):
            lists[self.packets[template.rule.packet]].append(number)
        return lists

    def uses(self) -> list[list[int]]:
        lists: list[list[int]] = [[] for _ in self.packets]
        for number, packet in enumerate(self.program.packets):
            for activator in packet.activators:
                lists[self.packets[activator]].append(number)
        return lists
