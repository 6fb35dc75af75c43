"""Naming a fault by finding one small edit that the rules accept.

Rules often accept a wrong word and fail only later, at an unrelated test. The step at which the
corrected sentence's parse differs shows the rule that should have fired. A correction changes only
the message, never the tree.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from cdpc.machine.engine import Engine
from cdpc.net.repair.inflections import Inflections
from cdpc.program import layout as at
from cdpc.program.lexicon import Reading
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree

_BEHIND, _AHEAD, _MOST_FORMS, _MOST_INSERTED = 2, 2, 8, 16
_WORDS_TRIED_TOGETHER, _CACHED_WORDS = 100, 10_000
_COSTS = {"replace": 1.0, "swap": 1.4, "insert": 2.0, "delete": 2.2}
_COST_PER_WORD_AWAY, _COST_PER_ODD_READING, _BONUS_FOR_NETS_KIND = 0.7, 1.0, 1.1


class Edit(NamedTuple):
    kind: Literal["replace", "swap", "insert", "delete"]
    position: int
    word: str = ""

    def apply(self, tokens: Sequence[str]) -> list[str]:
        edited, start = list(tokens), self.position
        if self.kind == "swap":
            edited[start : start + 2] = edited[start + 1], edited[start]
        else:
            edited[start : start + (self.kind != "insert")] = [self.word] if self.word else []
        return edited

    def removes_repeat(self, tokens: Sequence[str]) -> bool:
        if self.kind != "delete":
            return False
        near = [word.lower() for word in tokens[max(self.position - 1, 0) : self.position + 2]]
        return near.count(tokens[self.position].lower()) > 1

    def advice(self, tokens: Sequence[str]) -> str:
        words = tokens[self.position : self.position + 2]
        if self.kind == "replace":
            return f'try "{self.word}"'
        if self.kind == "swap":
            return f'"{" ".join(words)}" may be in the wrong order'
        if self.kind == "insert":
            place = f'before "{words[0]}"' if words else "at the end"
            return f'a word like "{self.word}" may be missing {place}'
        return f'"{words[0]}" {"is repeated" if self.removes_repeat(tokens) else "may not belong"}'


class Correction(NamedTuple):
    edit: Edit
    failure: list[int] | None
    """A row of the log on the rule that the edit lets fire, if it fails a test without it."""


class Corrector:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.inflections = engine, Inflections(engine.grammar)
        stand_ins = (word.word for word in engine.net.repairs.prototypes if word.kept is None)
        self._common = list(dict.fromkeys(stand_ins))[:_MOST_INSERTED]
        self._forms = lru_cache(_CACHED_WORDS)(self._other_forms)
        self._is_odd = lru_cache(_CACHED_WORDS)(self._is_odd_reading)

    def correct(
        self, tokens: Sequence[str], blamed: int, net_edit: Edit | None, taken: list[int]
    ) -> Correction | None:
        """`net_edit` is what the net did, and `taken` the templates that fired before that."""
        edits = dict.fromkeys([*([net_edit] if net_edit else []), *self._edits(tokens, blamed)])
        costs = {edit: _cost(edit, tokens, blamed, net_edit) for edit in edits}
        accepted = list(self._accepted(tokens, costs))
        if not accepted:
            return None
        edit, _, steps = min(accepted, key=lambda found: found[1])
        return Correction(edit, missed_step(self.engine, tokens, taken, steps))

    def _accepted(
        self, tokens: Sequence[str], costs: dict[Edit, float]
    ) -> Iterator[tuple[Edit, float, list[int]]]:
        """The cheapest edits that the rules accept, each with its whole cost and its steps.

        They are tried a few at a time, since one of the first usually ends the search.
        """
        ranked, limit = sorted(costs, key=costs.__getitem__), math.inf
        size = max(1, _WORDS_TRIED_TOGETHER // (len(tokens) + 1))
        while ranked and costs[ranked[0]] < limit:
            tried, ranked = ranked[:size], ranked[size:]
            edited = [edit.apply(tokens) for edit in tried]
            run = self.engine.run(list(map(Sentence, edited)), "rules")
            for number, (edit, words) in enumerate(zip(tried, edited, strict=True)):
                if tree := run.trees.listed[number]:
                    limit = min(limit, costs[edit] + _COST_PER_ODD_READING)
                    # Other edits often parse only because some word takes a rare tag.
                    odd = 0 if edit.kind == "replace" else self._odd_readings(words, tree)
                    steps = run.steps(number)[:, at.STEP].tolist()
                    yield edit, costs[edit] + _COST_PER_ODD_READING * odd, steps

    def _odd_readings(self, words: list[str], tree: Tree) -> int:
        """How many words have a tag other than their preferred one."""
        tags = tree.tags()
        return sum(map(self._is_odd, words, tags, [True] + [False] * len(words)))

    def _is_odd_reading(self, word: str, tag: str, is_first: bool) -> bool:
        lexicon = self.engine.grammar.lexicon
        preferred = lexicon.readings(word, is_first)[0][0]
        return tag not in lexicon.bare or preferred != lexicon.bare[tag][0]

    def _edits(self, tokens: Sequence[str], blamed: int) -> Iterator[Edit]:
        for position in range(max(blamed - _BEHIND, 0), min(blamed + _AHEAD + 1, len(tokens))):
            for form in self._forms(tokens[position], position == 0):
                yield Edit("replace", position, form)
            yield Edit("delete", position)
            if position + 1 < len(tokens):
                yield Edit("swap", position)
        for position in (blamed, blamed + 1):
            beside = tokens[max(position - 1, 0) : position + 1]
            yield from (Edit("insert", position, w) for w in self._common if w not in beside)

    def _other_forms(self, word: str, is_first: bool) -> list[str]:
        lexicon = self.engine.grammar.lexicon
        is_lowered = is_first and word not in lexicon.entries
        word = word.lower() if is_lowered else word
        forms: dict[str, None] = {}
        for reading in lexicon.readings(word):
            # The least change of features first, and then what the lexicon lists first.
            ranks = {
                f: (min(len({*reading} ^ {*r}) for r in lexicon.readings(f)), lexicon.entries[f])
                for f in self.inflections.other_forms(word, reading)
            }
            forms |= dict.fromkeys(sorted(ranks, key=ranks.__getitem__))
        own = lexicon.readings(word)
        found = sorted(forms, key=lambda f: _says_less(lexicon.readings(f), own))[:_MOST_FORMS]
        return [form[0].upper() + form[1:] for form in found] if is_lowered else found


def missed_step(
    engine: Engine, tokens: Sequence[str], taken: list[int], corrected: list[int]
) -> list[int] | None:
    """Why the corrected parse's next rule fails after the last step that the two share."""
    rules = engine.grammar.tables.templates[:, at.RULE]
    step = min(len(taken), len(corrected) - 1)
    while step and rules[taken[step - 1]] != rules[corrected[step - 1]]:
        step -= 1
    return engine.why_not(Sentence(tokens), taken[:step], corrected[step])


def _says_less(readings: list[Reading], others: list[Reading]) -> bool:
    """Such a form escapes agreement, as "had" does for "has", and so changes the meaning."""
    return any({*one[1:]} < {*other[1:]} for one in readings for other in others)


def _cost(edit: Edit, tokens: Sequence[str], blamed: int, net_edit: Edit | None) -> float:
    cost = 0 if edit.removes_repeat(tokens) else _COSTS[edit.kind]
    bonus = _BONUS_FOR_NETS_KIND if net_edit and net_edit.kind == edit.kind else 0
    return cost - bonus + _COST_PER_WORD_AWAY * abs(edit.position - blamed)
