"""A grammar that is ready to run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from cdpc.errors import CdpcError
from cdpc.program import layout as at
from cdpc.program.atoms import Atoms
from cdpc.program.encoding import Cube, Encoding, encode
from cdpc.program.lexicon import Lexicon
from cdpc.program.paradigms import Paradigms
from cdpc.program.phrases import Phrases
from cdpc.program.program import Agreement, Program, Template, Test
from cdpc.text.listed import ListedWords


@attrs.define(slots=False, eq=False)
class CompiledGrammar:
    """Parsing needs only the tables and the lexicon; the Program is read when it is asked for."""

    name: str
    fingerprint: str
    tables: at.Tables
    lexicon: Lexicon
    atom_names: list[str]
    register_count: int
    read_program: Callable[[], Program]
    phrases: Phrases | None = None
    """None if the grammar has no pattern and no meaning."""
    fallback: str | None = None
    rule_labels: Sequence[Sequence[str]] = ()
    """With a fallback, each rule's name and message, which spare the checker the Program."""

    def __getstate__(self) -> dict[str, Any]:
        """What was worked out on demand is not sent to other processes."""
        return attrs.asdict(self, recurse=False) | {"lexicon": Lexicon(self.lexicon.data)}

    @cached_property
    def program(self) -> Program:
        return self.read_program()

    @cached_property
    def templates(self) -> list[Template]:
        return self.program.templates

    @cached_property
    def encoding(self) -> Encoding:
        return encode(self.program)

    @cached_property
    def listed_words(self) -> ListedWords:
        return ListedWords(self.lexicon.entries)

    @cached_property
    def paradigms(self) -> Paradigms:
        return Paradigms(self.lexicon)

    @cached_property
    def atoms(self) -> Atoms:
        return Atoms(self.atom_names)

    @cached_property
    def packet_bits(self) -> list[int]:
        """The input bit that says whether each packet's rules are in play."""
        (bits,) = np.nonzero(self.tables.bits[:, 0] == at.IN_PLAY)
        return list(bits[self.tables.bits[bits, 1].argsort()].tolist())

    @cached_property
    def cubes(self) -> list[Cube]:
        """The templates, as the kernel tests them."""
        literals = self.tables.literals.tolist()
        ranges = self.tables.templates[:, [at.PACKET, at.TESTS_START, at.TESTS_END]].tolist()
        return [
            {**{bit: bool(on) for bit, on in literals[start:end]}, self.packet_bits[packet]: True}
            for packet, start, end in ranges
        ]

    def rule_label(self, template: int) -> Sequence[str]:
        return self.rule_labels[self.tables.templates.item(template, at.RULE)]

    def want(self, template: int, row: int) -> Test | Agreement:
        """The test of a template that a row of `tables.wants` stands for."""
        pattern = self.templates[template].pattern
        wants: list[Test | Agreement] = [*pattern.tests, *pattern.agreements]
        return wants[row - self.tables.templates[template, at.WANTS_START]]

    @property
    def has_patterns(self) -> bool:
        return self.phrases is not None and bool(self.phrases.by_name)

    def is_compiled(self, template: int) -> bool:
        """Whether it is one that a pattern compiled to. NONE is not."""
        is_possible = self.has_patterns and template != at.NONE
        return is_possible and bool(self.templates[template].rule.origin)

    def refuse_patterns(self, user: str) -> None:
        """For what works on the steps of written rules alone."""
        if self.has_patterns:
            cause = f"{user} works on written rules, and {self.name} has patterns"
            raise CdpcError(f"{cause}, which a search matches before any step is chosen")

    @property
    def bit_count(self) -> int:
        return len(self.tables.bits)
