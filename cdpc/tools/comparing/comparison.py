"""Running two grammars on the same sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any, Literal

import attrs

from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.testing.layout import difference
from cdpc.tools.workbench import Workbench
from cdpc.trees.tree import Tree

BATCH_SIZE = 1024

Kind = Literal["lost", "gained", "changed"]
KINDS: dict[Kind, str] = {
    "lost": "now rejected",
    "gained": "now accepted",
    "changed": "tree changed",
}


@attrs.frozen
class Fork:
    """The first step at which the grammars do not fire the same rule. None is no rule."""

    step: int
    old: str | None
    new: str | None


@attrs.frozen
class Difference:
    tokens: tuple[str, ...]
    old: Tree | None
    """None if the sentence is rejected."""
    new: Tree | None
    fork: Fork | None

    @property
    def kind(self) -> Kind:
        return "gained" if self.old is None else "lost" if self.new is None else "changed"

    @property
    def cause(self) -> tuple[str | None, ...]:
        """Shared by differences that probably come from the same edit."""
        if self.fork:
            return self.kind, self.fork.old, self.fork.new
        if self.old is None or self.new is None:
            return (self.kind,)
        labels = zip_longest(*([node.label for node in t.subtrees()] for t in (self.old, self.new)))
        return self.kind, *next((pair for pair in labels if pair[0] != pair[1]), ())

    def as_json(self) -> dict[str, Any]:
        trees = {"old": self.old and str(self.old), "new": self.new and str(self.new)}
        return {"kind": self.kind, **attrs.asdict(self), **trees}

    def __str__(self) -> str:
        details = []
        if fork := self.fork:
            old, new = fork.old or "no rule", fork.new or "no rule"
            details.append(f"step {fork.step}: {old} before, {new} now")
        if self.old and self.new:
            details += difference(self.old, self.new)
        else:
            details.append(f"- {self.old}" if self.old else f"+ {self.new}")
        return "\n    ".join([f"{KINDS[self.kind]}: {' '.join(self.tokens)}", *details])


def summary(counts: Mapping[str, int]) -> str:
    """How many differences there are of each kind."""
    parts = [f"{counts[kind]:,} {words}" for kind, words in KINDS.items() if counts.get(kind)]
    return ", ".join(parts) or "no difference"


class Comparison:
    def __init__(self, old: Workbench, new: Workbench) -> None:
        self.old, self.new = old, new
        self.compared = 0
        """How many sentences both have been given."""

    def differences(self, sentences: Iterable[Sentence]) -> Iterator[Difference]:
        """Lazy, and in the order of the sentences."""
        remaining = (sentence for sentence in sentences if sentence.tokens)
        while batch := list(islice(remaining, BATCH_SIZE)):
            self.compared += len(batch)
            old, new = _Parses(self.old, batch), _Parses(self.new, batch)
            for n, sentence in enumerate(batch):
                if old.trees[n] != new.trees[n]:
                    fork = self._fork(old.rules(n), new.rules(n))
                    yield Difference(tuple(sentence.tokens), old.trees[n], new.trees[n], fork)

    def _fork(self, old: Sequence[str], new: Sequence[str]) -> Fork | None:
        for step, (before, now) in enumerate(zip_longest(old, new), start=1):
            renamed = before and now and before not in self.new.rules and now not in self.old.rules
            if before != now and not renamed:
                return Fork(step, before, now)
        return None


class _Parses:
    def __init__(self, bench: Workbench, sentences: Sequence[Sentence]) -> None:
        self.templates = bench.grammar.templates
        sentences = bench.grammar.listed_words.join_all(sentences)
        possible = [n for n, s in enumerate(sentences) if set(s.pins or ()) - {None} <= bench.tags]
        self.rows = {n: row for row, n in enumerate(possible)}
        self.run = bench.engine.run([sentences[n] for n in possible], "rules")
        self.trees: list[Tree | None] = [None] * len(sentences)
        for n, tree in zip(possible, self.run.trees.each(), strict=True):
            self.trees[n] = tree

    def rules(self, sentence: int) -> list[str]:
        """None fire on a sentence with a word pinned to a tag that this grammar lacks."""
        if sentence not in self.rows:
            return []
        steps = self.run.steps(self.rows[sentence])[:, at.STEP].tolist()
        return [self.templates[step].rule.name for step in steps if step != at.NONE]
