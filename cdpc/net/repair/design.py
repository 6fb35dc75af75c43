"""Choosing the repair layers' inputs and outputs, so that a large grammar's stay few."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cdpc.machine.menu import Prototype
from cdpc.net.repair.prototypes import choose_prototypes
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.formula import packet_atom, word_atom
from cdpc.program.program import CELLS, Program
from cdpc.proof.samples import Sample
from cdpc.proof.words import WordSampler
from cdpc.text.spelling import fold

_MOST_WORDS, _MOST_PACKETS, _MOST_WORD_RULES = 1000, 1000, 500
"""Past these, each would be met too seldom in training for weights of its own."""


class Design(NamedTuple):
    """The fields of RepairLayers that are fixed before training."""

    atoms: tuple[str, ...]
    prototypes: tuple[Prototype, ...]
    shared_rules: tuple[int, ...] = ()


def choose_design(
    grammar: CompiledGrammar, sampler: WordSampler, clean: Sequence[Sample]
) -> Design:
    program = grammar.program
    uses = Counter(fold(token) for sample in clean for token in sample.tokens)
    words = sorted(program.words, key=lambda word: -uses[word])
    sizes = Counter(rule.packet for rule in program.rules)
    packets = sorted(program.packets, key=lambda p: -sizes[p.name] * len(p.activators))
    unseen = {"", *map(word_atom, words[_MOST_WORDS:])}
    unseen.update(packet_atom(packet.name) for packet in packets[_MOST_PACKETS:])
    atoms = tuple(name for name in grammar.atom_names if name not in unseen)
    return Design(atoms, choose_prototypes(program, sampler, clean), _shared_rules(program))


def _shared_rules(program: Program) -> tuple[int, ...]:
    """The rules that need a quoted word first, if there are many."""
    numbers = tuple(
        number
        for number, rule in enumerate(program.rules)
        if all(pattern.description(CELLS[0]).required_words() for pattern in rule.patterns)
    )
    return numbers if len(numbers) > _MOST_WORD_RULES else ()
