"""Running two grammars on the same sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, islice, zip_longest
from typing import Any, Literal

import attrs

from cdpc.meaning.constituents import outermost
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.patterns.meanings import change_lines, changes, differ, shown
from cdpc.tools.testing.layout import difference
from cdpc.tools.workbench import Workbench
from cdpc.trees.tree import Tree

BATCH_SIZE = 1024

Kind = Literal["lost", "gained", "meaning", "changed"]
KINDS: dict[Kind, str] = {
    "lost": "now rejected",
    "gained": "now accepted",
    "meaning": "meaning changed",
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
    old_meaning: Any = None
    new_meaning: Any = None
    old_pattern: str | None = None
    """The pattern that matched the sentence, if one did."""
    new_pattern: str | None = None

    @property
    def kind(self) -> Kind:
        if self.old is None or self.new is None:
            return "gained" if self.old is None else "lost"
        return "meaning" if differ(self.old_meaning, self.new_meaning) else "changed"

    @property
    def cause(self) -> tuple[str | None, ...]:
        """Shared by differences that probably come from the same edit."""
        if self.fork:
            return self.kind, self.fork.old, self.fork.new
        patterns = self.old_pattern, self.new_pattern
        if self.old is None or self.new is None:
            return self.kind, *filter(None, patterns)
        if self.kind == "meaning":
            paths = (change.path for change in changes(self.old_meaning, self.new_meaning))
            return self.kind, *patterns, *sorted({re.sub(r"\[\d+\]", "", p) for p in paths})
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
        if self.old_pattern != self.new_pattern:
            old, new = self.old_pattern or "no pattern", self.new_pattern or "no pattern"
            details.append(f"{old} before, {new} now")
        if self.kind == "meaning":
            details += change_lines(self.old_meaning, self.new_meaning)
        elif self.old and self.new:
            details += difference(self.old, self.new)
        else:
            meaning = self.old_meaning if self.old else self.new_meaning
            outcome = (self.old or self.new) if meaning is None else shown(meaning)
            details.append(f"{'-' if self.old else '+'} {outcome}")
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

    def with_lists(
        self, lists: Mapping[str, Iterable[Any]], context: Mapping[str, Any] | None = None
    ) -> Comparison:
        """A list that only one of the grammars declares goes to that one."""
        benches = self.old, self.new
        declared = [bench.reader.tables.names if bench.phrases else {} for bench in benches]
        given = []
        for bench, own, other in zip(benches, declared, declared[::-1], strict=True):
            kept = {
                name: entries for name, entries in lists.items() if name in own or name not in other
            }
            is_left = not bench.phrases and any(each.phrases for each in benches)
            given.append(bench if is_left else bench.with_lists(kept, context))
        return Comparison(*given)

    def differences(self, sentences: Iterable[Sentence]) -> Iterator[Difference]:
        """Lazy, and in the order of the sentences."""
        remaining = (sentence for sentence in sentences if sentence.tokens)
        while batch := list(islice(remaining, BATCH_SIZE)):
            self.compared += len(batch)
            batch = list(filterfalse(self._matches_alike, batch))
            old, new = _Parses(self.old, batch), _Parses(self.new, batch)
            for n, sentence in enumerate(batch):
                trees, meanings = (old.trees[n], new.trees[n]), (old.meaning(n), new.meaning(n))
                if trees[0] != trees[1] or differ(*meanings):
                    fork = self._fork(old.rules(n), new.rules(n))
                    patterns = old.pattern(n), new.pattern(n)
                    yield Difference(tuple(sentence.tokens), *trees, fork, *meanings, *patterns)

    def _matches_alike(self, sentence: Sentence) -> bool:
        """Where patterns alone decide, this spares building the trees."""
        benches = self.old, self.new
        if not all(bench.phrases and not bench.reader.needs_machine for bench in benches):
            return False
        old, new = (bench.reader.match(sentence) for bench in benches)
        if old is None or new is None:
            return old is new
        return old.stretches() == new.stretches() and not differ(old.meaning(), new.meaning())

    def _fork(self, old: Sequence[str], new: Sequence[str]) -> Fork | None:
        for step, (before, now) in enumerate(zip_longest(old, new), start=1):
            renamed = before and now and before not in self.new.rules and now not in self.old.rules
            if before != now and not renamed:
                return Fork(step, before, now)
        return None


class _Parses:
    def __init__(self, bench: Workbench, sentences: Sequence[Sentence]) -> None:
        self.bench, self.templates = bench, bench.grammar.templates
        sentences = bench.grammar.listed_words.join_all(sentences)
        possible = [n for n, s in enumerate(sentences) if set(s.pins or ()) - {None} <= bench.tags]
        self.rows = {n: row for row, n in enumerate(possible)}
        read = {n: bench.read(sentences[n]) for n in possible}
        self.readings = {n: reading for n, (reading, _) in read.items() if reading}
        self.run = bench.engine.run([marked for _, marked in read.values()], "rules")
        self.trees: list[Tree | None] = [None] * len(sentences)
        for n, tree in zip(possible, self.run.trees.each(), strict=True):
            self.trees[n] = tree

    def meaning(self, sentence: int) -> Any:
        return self.readings[sentence].meaning if sentence in self.readings else None

    def pattern(self, sentence: int) -> str | None:
        reading = self.readings.get(sentence)
        if not (reading and reading.match and reading.is_whole):
            return None
        part = outermost(reading.match).leading()
        return self.bench.alternatives[part.key].pattern if part.key else part.move.symbol

    def rules(self, sentence: int) -> list[str]:
        """None fire on a sentence with a word pinned to a tag that this grammar lacks."""
        if sentence not in self.rows:
            return []
        steps = self.run.steps(self.rows[sentence])[:, at.STEP].tolist()
        fired = (self.templates[step].rule for step in steps if step != at.NONE)
        return [rule.name for rule in fired if not rule.origin]
