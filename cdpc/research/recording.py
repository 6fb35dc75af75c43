"""The rules' own parses, from which the unproved nets learn."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


class Parse(NamedTuple):
    sentence: Sentence
    tree: Tree
    steps: list[int]
    """The template that fired at each step."""


def accepted(engine: Engine, sentences: Sequence[Sentence]) -> list[Parse]:
    """The parses of those sentences that the rules accept."""
    run = engine.run(sentences, "rules")
    return [
        Parse(sentence, tree, run.steps(number)[:, at.STEP].tolist())
        for number, sentence in enumerate(sentences)
        if (tree := run.trees.listed[number])
    ]


def replay(engine: Engine, parse: Parse) -> Iterator[tuple[Stepper, int]]:
    """The machine before each step, and that step."""
    stepper = Stepper(engine, parse.sentence)
    for step in parse.steps:
        yield stepper, step
        stepper.take(step)


def numbered(keys: Iterable[Hashable]) -> Array:
    """Equal keys get the same number, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def action_numbers(grammar: CompiledGrammar) -> Array:
    """For each template, a number that it shares with those that have the same actions."""
    return numbered(template.rule.actions for template in grammar.templates)


def rule_numbers(grammar: CompiledGrammar) -> Array:
    return numbered(template.rule.name for template in grammar.templates)
