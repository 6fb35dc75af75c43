"""Finding a reading that satisfies a formula, as far as the declarations allow one."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.program.formula import EMPTY, FILLED, PHRASE, SHIFTED, Formula, has_atom, word_atom
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import CELLS, Program

MOST_STEPS = 20_000


class TooHard(Exception):
    """The search gave up. Callers then say so, rather than report something wrong."""


class Solver:
    def __init__(self, program: Program, lexicon: Lexicon) -> None:
        self.tags = {c.name for c in program.categories if c.kind == "tag"}
        self.labels = {c.name for c in program.categories if c.kind != "tag"}
        self.clauses = {c.name for c in program.categories if c.kind == "clause"}
        self.words = set(map(word_atom, program.words))
        self.of_nodes = {PHRASE, FILLED, SHIFTED, *self.labels}
        self.of_nodes |= {has_atom(name) for name in (*self.tags, *self.labels, *program.functions)}
        self.group = dict.fromkeys((EMPTY, *self.tags, *self.labels), "category")
        self.group |= dict.fromkeys(self.words, "word")
        given = {*lexicon.all_readings, *(category.features for category in program.categories)}
        given.update(action.added for rule in program.rules for action in rule.actions)
        feature_of = {value: f.name for f in program.features if f.values[1:] for value in f.values}
        # Values exclude each other unless the grammar gives something several at once.
        shared: set[str] = set()
        for atoms in given:
            features = [feature_of[value] for value in feature_of.keys() & atoms]
            if len(set(features)) < len(features):
                shared.update(name for name in features if features.count(name) > 1)
        self.group |= {v: f"feature {name}" for v, name in feature_of.items() if name not in shared}
        self._known: dict[tuple[str, Formula], frozenset[str] | None] = {}

    def solve(self, place: str, formula: Formula) -> frozenset[str] | None:
        """The atoms of a reading that satisfies the formula at this place, or None."""
        key = (CELLS[0] if place in CELLS else place, formula)
        if key not in self._known:
            self._known[key] = self._search(place, formula)
        return self._known[key]

    def _search(self, place: str, formula: Formula) -> frozenset[str] | None:
        pending = [([(formula, True)], frozenset[str](), frozenset[str]())]
        for _ in range(MOST_STEPS):
            if not pending:
                return None
            goals, on, off = pending.pop()
            if not goals:
                return on
            for branch in reversed(list(_branches(goals, on, off))):
                if not branch[1] & branch[2] and self._possible(place, branch[1], branch[2]):
                    pending.append(branch)
        raise TooHard

    def _possible(self, place: str, on: frozenset[str], off: frozenset[str]) -> bool:
        groups = [self.group[name] for name in on if name in self.group]
        is_word, is_node = bool(on & self.tags or on & self.words), bool(on & self.of_nodes)
        if len(groups) != len(set(groups)) or is_word + is_node + (EMPTY in on) > 1:
            return False
        if is_node and PHRASE in off:
            return False
        if place in ("current", "parent"):
            return not is_word  # what lies under the stack is empty, but can be labelled
        if place == "clause" and (is_word or on & (self.labels - self.clauses)):
            return False
        return EMPTY not in on or len(on) == 1


_Goals = list[tuple[Formula, bool]]


def _branches(
    goals: _Goals, on: frozenset[str], off: frozenset[str]
) -> Iterator[tuple[_Goals, frozenset[str], frozenset[str]]]:
    """Meet every goal that leaves no choice, then split on one that does."""
    goals, choices = list(goals), []
    while goals:
        formula, wanted = goals.pop()
        if formula.op == "is":
            on, off = (on | {formula.atom}, off) if wanted else (on, off | {formula.atom})
        elif formula.op == "not":
            goals.append((formula.parts[0], not wanted))
        elif (formula.op == "all") == wanted:
            goals += ((part, wanted) for part in formula.parts)
        else:
            choices.append((formula, wanted))
    if not choices:
        yield [], on, off
    else:
        (formula, wanted), *others = sorted(choices, key=lambda goal: len(goal[0].parts))
        yield from (([*others, (part, wanted)], on, off) for part in formula.parts)
