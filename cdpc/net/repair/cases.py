"""Sentences to learn from, each with what a good parse of it would hold, as the kernel's arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cdpc.machine.engine import Engine
from cdpc.net.repair import rollouts
from cdpc.net.repair.damage import Words
from cdpc.program import layout as at
from cdpc.proof.samples import Sample
from cdpc.text.sentence import Sentence


class Case(NamedTuple):
    words: Words
    clean: Sample | None
    """The tree that the words' origins refer to; None for plain text."""


class CasePacker:
    def __init__(self, engine: Engine) -> None:
        program, number = engine.grammar.program, engine.grammar.atoms.number
        self.engine = engine
        self._categories = {c.spelling: number[c.name] for c in program.categories}
        self._functions = {name: number[name] for name in program.functions}
        self._labels: dict[str, tuple[int, int]] = {}

    def pack(self, cases: Sequence[Case]) -> rollouts.Cases:
        batch = self.engine.new_batch([Sentence([w.text for w in case.words]) for case in cases])
        words: list[tuple[int, ...]] = []
        gold: list[tuple[int, ...]] = []
        gold_starts = [0]
        for case in cases:
            self._add(case, words, gold)
            gold_starts.append(len(gold))
        return rollouts.Cases(
            classes=batch.classes,
            starts=batch.starts,
            words=np.array(words, np.int64).reshape(-1, rollouts.WORD_COLUMNS),
            gold=np.array(gold, np.int64).reshape(-1, rollouts.GOLD_COLUMNS),
            gold_starts=np.array(gold_starts, np.int64),
        )

    def _add(self, case: Case, words: list[tuple[int, ...]], gold: list[tuple[int, ...]]) -> None:
        """Brackets are compared by rank among the words that are still in their places."""
        clean, rank = case.clean, 0
        in_place = [0] * (len(clean.tokens) if clean else len(case.words))
        for word in case.words:
            counts, tag, parent = 0, at.NONE, at.NONE
            if word.origin is not None:
                counts = in_place[word.origin] = int(word.change != "moved")
                tag = self._categories.get(clean.tags[word.origin], tag) if clean else tag
                if clean and word.change and any(map(str.isalnum, word.text)):
                    parent = self._parent_label(clean, word.origin)
            words.append((rank, rank + counts, tag, parent, word.origin is None, word.is_site))
            rank += counts
        ranks = list(accumulate(in_place, initial=0))
        for label, start, end in clean.phrases if clean else ():
            if ranks[start] < ranks[end]:
                gold.append((*self._label(label), ranks[start], ranks[end]))

    def _parent_label(self, clean: Sample, position: int) -> int:
        around = (label for label, start, end in clean.phrases if start <= position < end)
        return self._label(next(around, ""))[0]

    def _label(self, label: str) -> tuple[int, int]:
        """The atoms of a label's category and of its first function."""
        if label not in self._labels:
            category, *functions = [label] if label in self._categories else label.split("-")
            function = self._functions.get(functions[0], at.NONE) if functions else at.NONE
            self._labels[label] = self._categories.get(category, at.NONE), function
        return self._labels[label]
