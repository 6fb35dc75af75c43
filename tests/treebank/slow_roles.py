"""The role ranker over strings and objects: slow, and obvious."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cdpc.treebank.roles.ranker import MOST_LISTED, RUNNER_UP_SHARE, SURE_OF_NONE
from cdpc.trees.phrases import Phrase, phrases_of
from cdpc.trees.tree import Tree

CHILDREN_SHOWN = 4
MOST_COUNTED = 2
LONGEST_SHOWN = 12
_EDGE = Phrase("#", "#")


class Way(NamedTuple):
    """A phrase, with what was passed on the way down to it."""

    phrase: Phrase
    parent: str = ""
    passed: str = ""
    """The first word of the nearest phrase to its left, at any level."""


class Outline:
    """A tree's phrases, each with the position of its first word."""

    def __init__(self, tree: Tree) -> None:
        self.top, self.words = Way(phrases_of(tree)), list[Phrase]()
        self._ends: dict[Phrase, int] = {}
        phrases, pending = [], [self.top.phrase]
        while pending:
            phrases.append(phrase := pending.pop())
            pending += reversed(phrase.children)
            if phrase.word:
                self.words.append(phrase)
            else:
                phrase.position = len(self.words)
        for phrase in reversed(phrases):
            last = phrase.children[-1] if phrase.children else None
            self._ends[phrase] = self._ends[last] if last else phrase.position + 1

    def holds(self, phrase: Phrase, position: int) -> bool:
        return phrase.position <= position < self._ends[phrase]

    def down(self, way: Way, index: int) -> Way:
        children = way.phrase.children
        passed = self._first_word(children[index - 1]) if index else way.passed
        return Way(children[index], way.phrase.category, passed)

    def options(self, way: Way, verb: int | None) -> list[list[str]]:
        """The features of each child. `verb` is the main verb, when the subject is sought.

        At the top there is one more option, which is that no word has the role.
        """
        children = way.phrase.children
        before, after = _passing(children), _passing(reversed(children))[::-1]
        sides = self._sides(way.phrase, verb)
        verb_word = _EDGE if verb is None else self.words[verb]
        options = [
            list(self._features(way, index, before[index], after[index], sides[index], verb_word))
            for index in range(len(children))
        ]
        return [*options, self._absence(verb_word)] if way is self.top else options

    def _first_word(self, phrase: Phrase) -> str:
        return phrase.word or self.words[phrase.position].word

    def _sides(self, phrase: Phrase, verb: int | None) -> list[str]:
        """How far each child is from the one that holds the verb."""
        if verb is None or not self.holds(phrase, verb):
            return ["off"] * len(phrase.children)
        own = bisect_right([child.position for child in phrase.children], verb) - 1
        return [str(max(-3, min(index - own, 3))) for index in range(len(phrase.children))]

    def _absence(self, verb: Phrase) -> list[str]:
        root = self.top.phrase.children[0]
        before = self.words[verb.position - 1] if verb.position > 0 else _EDGE
        return [
            f"none {verb.category} {before.category}",
            f"none a {verb.category} {verb.word}",
            f"none b {root.category} {verb.category}",
            f"none c {root.category} {_expansion(root)}",
            f"none d {self.words[0].word}",
            f"none e {self.words[0].category} {min(len(self.words), LONGEST_SHOWN)}",
            *(f"none f {tag}" for tag in sorted({word.category for word in self.words})),
            *(f"none g {label}" for label in sorted({child.category for child in root.children})),
        ]

    def _features(
        self, way: Way, index: int, before: _Passed, after: _Passed, side: str, verb: Phrase
    ) -> Iterator[str]:
        siblings = way.phrase.children
        child, left = siblings[index], siblings[index - 1] if index else _EDGE
        right = siblings[index + 1] if index + 1 < len(siblings) else _EDGE
        first, last = self.words[child.position], self.words[self._ends[child] - 1]
        length = (self._ends[child] - child.position).bit_length()
        own = f"{side} {way.phrase.category} {child.category}"
        yield from (f"a {own}", f"b {side} {child.category}", f"c {own} {way.parent}")
        yield from (f"d {own} {left.category}", f"e {own} {right.category}")
        yield from (f"f {own} {left.category} {right.category}", f"g {own} {_expansion(child)}")
        yield from (f"h {own} {before.alike} {after.alike}", f"i {own} {length}")
        yield from (f"j {own} {first.word}", f"k {own} {first.category} {last.category}")
        yield from (f"l {own} {self._first_word(left)}", f"m {own} {self._first_word(right)}")
        yield from (f"n {own} {first.word} {right.category}", f"o {own} {way.passed}")
        yield from (f"p {own} {verb.word}", f"q {own} {verb.category}", f"r {own} {last.word}")
        yield from (f"s {side} {child.category} {first.word}", f"t {own} {_expansion(right)}")
        yield from (f"u {own} {verb.word} {self._first_word(left)}", f"v {own} {_expansion(left)}")
        yield from (f"w {child.word} {right.category}", f"x {side} {first.category}")
        yield from (f"< {own} {label}" for label in before.categories)
        yield from (f"> {own} {label}" for label in after.categories)
        inside = dict.fromkeys(part.category for part in child.children)
        yield from (f"= {own} {label}" for label in inside)


class _Passed(NamedTuple):
    """The siblings on one side of a child."""

    categories: tuple[str, ...]
    alike: int


def _passing(children: Iterable[Phrase]) -> list[_Passed]:
    counts: Counter[str] = Counter()
    found = []
    for child in children:
        found.append(_Passed(tuple(counts), min(counts[child.category], MOST_COUNTED)))
        counts[child.category] += 1
    return found


def _expansion(phrase: Phrase) -> str:
    return " ".join([child.category for child in phrase.children[:CHILDREN_SHOWN]])


def probabilities(outline, way, weights, verb):
    """Of each word below, by enumeration. At the top, None stands for no word."""
    if way.phrase.word:
        return {way.phrase.position: 1}
    odds = [math.exp(sum(map(weights, names))) for names in outline.options(way, verb)]
    found = {None: odds[-1] / sum(odds)} if way is outline.top else {}
    for index in range(len(way.phrase.children)):
        below = probabilities(outline, outline.down(way, index), weights, verb)
        found |= {word: share * odds[index] / sum(odds) for word, share in below.items()}
    return found


def best_words(outline, weights, verb):
    shares = probabilities(outline, outline.top, weights, verb)
    if shares.pop(None) > SURE_OF_NONE:
        return []
    words = sorted(shares, key=shares.get, reverse=True)[:MOST_LISTED]
    return [word for word in words if shares[word] >= RUNNER_UP_SHARE * shares[words[0]]]


def find_roles(tree, weights):
    outline = Outline(tree)
    if not outline.words:
        return [], []
    verbs = best_words(outline, weights, None)
    return best_words(outline, weights, verbs[0] if verbs else None), verbs
