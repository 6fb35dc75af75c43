"""The one way in which learned rules build a tree, and what they can see at each step.

A node is created once its first child is complete. So there are three kinds of decision: which
reading a new word has, what to do before a word, and where a finished phrase belongs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import attrs

from cdpc.language.tokens import quoted
from cdpc.program.formula import EMPTY, PHRASE, has_atom
from cdpc.program.lexicon import Reading, opens_sentence
from cdpc.research.rules.inventory import Inventory
from cdpc.text.spelling import fold
from cdpc.trees.tree import Tree, is_word

Decision = Literal["reading", "word", "phrase"]
DECISIONS: tuple[Decision, ...] = ("reading", "word", "phrase")
Sort = Literal["category", "family", "child", "function", "feature", "word", "likely"]


class Move(NamedTuple):
    kind: Literal["read", "attach", "open", "close", "finish"]
    category: str = ""
    """The tag to read (none for the first reading), or the label to open."""
    functions: tuple[str, ...] = ()


class Fact(NamedTuple):
    """Something that a pattern can test."""

    place: str
    text: str
    sort: Sort
    is_settled: bool = True
    """False for a word that may have other readings."""


@attrs.frozen
class Situation:
    decision: Decision
    facts: list[Fact]
    moves: list[Move]
    """The right moves, which all have one effect; the most general comes first."""


Description = dict[str, Sort]
_NOTHING: Description = {EMPTY: "category"}


@attrs.define
class _Node:
    own: Description
    head: Description = _NOTHING
    last: Description = _NOTHING


def derive(tree: Tree, inventory: Inventory) -> list[Situation]:
    """The steps that build an overt tree."""
    builder = _Builder(tree.tagged_words(), inventory)
    path = [(tree, 0)]
    while path:
        node, done = path.pop()
        if done:
            builder.place(node.label, is_first=done == 1)
        if done == len(node.children):
            builder.close(node.label, is_root=not path)
            continue
        path.append((node, done + 1))
        child = node.children[done]
        if isinstance(child, Tree) and not is_word(child):
            path.append((child, 0))
    return builder.situations


class _Builder:
    def __init__(self, words: list[tuple[str, str]], inventory: Inventory) -> None:
        self.inventory, self.words, self.position = inventory, words, 0
        self.situations: list[Situation] = []
        self.stack = [_Node(_NOTHING), _Node(_NOTHING)]
        self.finished: _Node | None = None
        self.functions: tuple[str, ...] = ()
        self.readings = [
            inventory.lexicon.readings(word, n == 0 or opens_sentence(words[n - 1][0]))
            for n, (word, _) in enumerate(words)
        ]
        self.ahead = [self._describe(n, found) for n, found in enumerate(self.readings)]
        self.ahead += [_NOTHING] * 3
        self.word = _NOTHING
        self._read()

    def place(self, label: str, is_first: bool) -> None:
        """Make the first cell a child of a node with this label."""
        functions = self.functions if self.finished else ()
        child = self.finished.own if self.finished else self.word
        child = child | dict.fromkeys(functions, "function")
        if is_first:
            name = self.inventory.labels[label].name
            self._note(Move("open", name, functions))
            self.stack.append(_Node({name: "category", PHRASE: "family"}, child))
        else:
            self._note(Move("attach", "", functions))
        node = self.stack[-1]
        node.last = child
        for text, sort in child.items():
            if sort in ("category", "function"):
                node.own[has_atom(text)] = "child"
        if self.finished:
            self.finished = None
        else:
            self.position += 1
            self._read()

    def close(self, label: str, is_root: bool) -> None:
        self.functions = self.inventory.labels[label].functions
        self._note(Move("finish", "", self.functions) if is_root else Move("close"))
        self.finished = self.stack.pop()

    def _read(self) -> None:
        if self.position == len(self.words):
            self.word = _NOTHING
            return
        readings, tag = self.readings[self.position], self.words[self.position][1]
        tag = self.inventory.tags[tag]
        chosen = next((reading for reading in readings if reading[0] == tag), (tag,))
        if any(reading[0] != tag for reading in readings):
            moves = [Move("read")] * (chosen is readings[0]) + [Move("read", tag)]
            facts = [*self._lookahead(0, ("1st", "2nd", "3rd")), *self._stack_facts()]
            self.situations.append(Situation("reading", facts, moves))
        self.word = self._describe(self.position, [chosen])

    def _note(self, move: Move) -> None:
        if node := self.finished:
            views = {"1st": node.own, "opener": node.head, "ending": node.last, "2nd": self.word}
            facts = [*_facts(views), *self._lookahead(1, ("3rd",))]
        else:
            facts = [*_facts({"1st": self.word}), *self._lookahead(1, ("2nd", "3rd"))]
        decision: Decision = "phrase" if node else "word"
        self.situations.append(Situation(decision, [*facts, *self._stack_facts()], [move]))

    def _lookahead(self, offset: int, places: Iterable[str]) -> Iterator[Fact]:
        for position, place in enumerate(places, self.position + offset):
            yield from (Fact(place, *item, False) for item in self.ahead[position].items())

    def _stack_facts(self) -> Iterator[Fact]:
        parent, node = self.stack[-2:]
        views = {"current": node.own, "last": node.last, "head": node.head, "parent": parent.own}
        return _facts(views | {"outer": parent.head})

    def _describe(self, position: int, readings: list[Reading]) -> Description:
        inventory, found = self.inventory, Description()
        for tag, *features in filter(any, readings):
            families = [name for name, tags in inventory.families.items() if tag in tags]
            found[tag] = "category"
            found.update((name, "family") for name in families)
            found.update((name, "feature") for name in features)
            for grade in inventory.grades:
                for name in (tag, *families) if grade in features else ():
                    found[f"({name}, {grade})"] = "likely"
        if (word := fold(self.words[position][0])) in inventory.listed:
            found[quoted(word)] = "word"
        return found


def _facts(views: dict[str, Description]) -> Iterator[Fact]:
    for place, description in views.items():
        yield from (Fact(place, *item) for item in description.items() if item[1] != "likely")
