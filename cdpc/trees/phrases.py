"""A view of a tree for finding roles: bare categories, word positions and no traces.

It knows Penn tags, and the usual names in small grammars, such as `N`, `Verb` and `Aux`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from cdpc.trees.nodes import PHRASE, WORD
from cdpc.trees.normalise import category, function_tags
from cdpc.trees.tree import Tree

_NOUN = re.compile(r"NNP?S?|N|NP|NOUN|NAME|PN|PROPN|PROPERNOUN|PRP|WP|PRO|PRON|PRONOUN|N_\w+")
_VERB = re.compile(r"VB[DGNPZ]?|V|VP|VERB|[ITD]V|V[IT]|BES|HVS|COP|V_\w+")
_MODALS = frozenset({"MD", "AUX", "AUXG", "MODAL"})
_CONJUNCTIONS = frozenset({"CC", "CONJ", "CCONJ", "CONJP"})


class Phrase:
    """A phrase with children, or a word with its position."""

    __slots__ = ("category", "children", "functions", "lacks_subject", "position", "word")

    def __init__(self, label: str, word: str = "", position: int = -1) -> None:
        self.category, self.functions = _read_label(label)
        self.word = word.lower().replace("’", "'")
        self.position = position
        self.children: list[Phrase] = []
        self.lacks_subject = False
        """Whether the tree shows its subject to be a trace."""

    @property
    def is_noun(self) -> bool:
        return bool(self.word and _NOUN.fullmatch(self.category))

    @property
    def is_verb(self) -> bool:
        return bool(self.word and _VERB.fullmatch(self.category))

    @property
    def is_modal(self) -> bool:
        return bool(self.word) and self.category in _MODALS

    @property
    def is_conjunction(self) -> bool:
        return self.category in _CONJUNCTIONS or self.word in ("and", "or")

    def first_word(self) -> Phrase:
        phrase = self
        while phrase.children:
            phrase = phrase.children[0]
        return phrase

    def words_below(self, chosen: Callable[[Phrase], list[Phrase]]) -> list[Phrase]:
        """The words that are reached by going down to each phrase's `chosen` children."""
        words, pending = [], [self]
        while pending:
            phrase = pending.pop()
            if phrase.word:
                words.append(phrase)
            else:
                pending += reversed(chosen(phrase))
        return words


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[str, frozenset[str]]:
    return category(label).upper(), function_tags(label)


def phrases_of(tree: Tree) -> Phrase:
    """An unlabelled phrase whose one child is the tree's root."""
    kinds, parents, starts, ends, labels, words = tree.nodes()
    phrases = {-1: Phrase("")}
    rows = zip(kinds, parents, starts, ends, labels, strict=True)
    for number, (kind, parent, start, end, label) in enumerate(rows):
        if kind == WORD:
            phrases[parent].children.append(Phrase(label, words[start], start))
        elif start < end:
            phrases[number] = Phrase(label)
            phrases[parent].children.append(phrases[number])
        elif kind == PHRASE and parent in phrases and "SBJ" in function_tags(label):
            phrases[parent].lacks_subject = True
    return phrases[-1]
