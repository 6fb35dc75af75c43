"""From example trees to a grammar's text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import attrs

from cdpc.compiler.driver import Analysis, analyse, build
from cdpc.errors import CdpcError
from cdpc.language.formatter import format_text
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.progress import Progress, silent
from cdpc.research.recording import accepted
from cdpc.research.rules.arranging import ArrangedRule, arrange
from cdpc.research.rules.decision_list import DecisionList, LearnedRule
from cdpc.research.rules.derivation import DECISIONS, Decision, Move, derive
from cdpc.research.rules.examples import overt
from cdpc.research.rules.inventory import Inventory, take_inventory
from cdpc.research.rules.writing import Writer
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize
from cdpc.trees.tree import Tree

MOST_NODES = 60_000
"""Every new rule is checked against every step so far, so time grows with the square of this."""
MOST_RULES = 4000
_FIRST_REVIEW = 25
_MOST_REVIEWED_RULES, _MOST_PERTURBED_RULES = 600, 60
_TRIES_A_RULE, _MOST_TRIES = 10, 200
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,?!](?: |$))")


@attrs.frozen
class LearnedGrammar:
    text: str
    grammar: CompiledGrammar
    trees: int
    reproduced: int
    """How many of the trees the compiled grammar builds from their words."""


def learn_rules(
    trees: Iterable[Tree],
    base: Analysis | None = None,
    output: Path = Path("learned.cdpg"),
    progress: Progress = silent,
) -> LearnedGrammar:
    """A grammar that builds these trees, traces aside, to be saved as `output`.

    A `base` grammar gives features and lexicon; without it, tags and words come from the trees.
    """
    examples = _within_limit(trees)
    inventory = take_inventory(examples, base, output)
    writer = Writer(inventory, _arranged(induce(examples, inventory, progress)), len(examples))
    grammar = build(analyse(output, writer.text({})))
    reproduced, sentences = _reproduced(grammar, examples)
    text = format_text(writer.text(sentences))
    return LearnedGrammar(text, grammar, len(examples), reproduced)


def _within_limit(trees: Iterable[Tree]) -> list[Tree]:
    examples, nodes = list[Tree](), 0
    for tree in filter(None, map(overt, trees)):
        if (nodes := nodes + sum(1 for _ in tree.subtrees())) > MOST_NODES:
            remedy = _remedy(len(examples))
            raise CdpcError(f"rules are learned from at most {MOST_NODES:,} nodes; {remedy}")
        examples.append(tree)
    if not examples:
        raise CdpcError("there is no tree to learn from")
    return examples


def _remedy(trees: int) -> str:
    return f"use --first {trees} or fewer, or `cdpc learn net` for a treebank"


def induce(
    trees: Sequence[Tree], inventory: Inventory, progress: Progress = silent
) -> dict[Decision, DecisionList]:
    """Read the trees in order. The rules are reviewed each time the trees read have doubled."""
    lists = {decision: DecisionList() for decision in DECISIONS}
    advance, due = progress("trees", len(trees)), _FIRST_REVIEW
    for count, tree in enumerate(trees, 1):
        for situation in derive(tree, inventory):
            lists[situation.decision].observe(situation)
        if count in (due, len(trees)):
            due *= 2
            for rules in lists.values():
                rules.review(_MOST_REVIEWED_RULES)
        if sum(len(found.rules) for found in lists.values()) > MOST_RULES:
            raise CdpcError(f"these trees need over {MOST_RULES:,} rules; {_remedy(count - 1)}")
        advance(1)
    for rules in lists.values():
        if len(rules.rules) <= _MOST_PERTURBED_RULES:
            rules.perturb(min(_TRIES_A_RULE * len(rules.rules), _MOST_TRIES), Random(0))
    return lists


def _arranged(lists: dict[Decision, DecisionList]) -> list[ArrangedRule]:
    """Every word must be read, so that list ends in a rule with no test."""
    rules = {decision: found.rules for decision, found in lists.items()}
    readers = list(rules["reading"])
    while readers and readers[-1].move == Move("read"):
        readers.pop()
    rules["reading"] = [*readers, LearnedRule(Move("read"), (), 0)]
    return [rule for decision, found in rules.items() for rule in arrange(decision, found)]


def _reproduced(grammar: CompiledGrammar, trees: Sequence[Tree]) -> tuple[int, dict[str, str]]:
    """How many trees come out right, and for each rule the shortest of those that fires it."""
    trees = sorted(trees, key=lambda tree: len(tree.words()))
    parses = accepted(Engine(grammar), [Sentence(tree.words()) for tree in trees])
    steps = {parse.tree: parse.steps for parse in parses}
    reproduced, examples = [tree for tree in trees if tree in steps], dict[str, str]()
    for tree in reproduced:
        if text := _as_text(tree.words()):
            for step in steps[tree]:
                examples.setdefault(grammar.templates[step].rule.name, text)
    return len(reproduced), examples


def _as_text(words: list[str]) -> str | None:
    """Raw text that is split into exactly these words."""
    spaced = " ".join(words)
    texts = _SPACE_BEFORE_STOP.sub("", spaced), spaced
    return next((text for text in texts if list(tokenize(text).tokens) == words), None)
