"""The subject and the main verb of any parser's tree."""

from __future__ import annotations

from typing import NamedTuple

from cdpc.errors import CdpcError
from cdpc.trees.clauses import main_clauses, subject_heads
from cdpc.trees.heads import verb_heads
from cdpc.trees.phrases import Phrase, phrases_of
from cdpc.trees.tree import Tree

DEFAULT_METHOD = "heads"

_MODIFIERS = frozenset({"PP", "ADJP", "ADVP"})


class Roles(NamedTuple):
    """Word positions from 0, best first. Traces take no position."""

    subjects: list[int]
    verbs: list[int]


def elimination(tree: Tree) -> Roles:
    """Nouns with no PP, ADJP, ADVP or VP above them; verbs with no PP, ADJP, ADVP or NP."""
    top = phrases_of(tree)
    return Roles(
        [word.position for word in _words_outside(top, _MODIFIERS | {"VP"}) if word.is_noun],
        [word.position for word in _words_outside(top, _MODIFIERS | {"NP"}) if word.is_verb],
    )


def _words_outside(top: Phrase, barred: frozenset[str]) -> list[Phrase]:
    return top.words_below(lambda phrase: [] if phrase.category in barred else phrase.children)


def heads(tree: Tree) -> Roles:
    """The head words of each main clause's subject and predicate, in order."""
    subjects, verbs = [], []
    for clause, fronted in main_clauses(phrases_of(tree)):
        subjects += [word.position for word in subject_heads(clause, fronted)]
        verbs += [word.position for word in verb_heads(clause)]
    return Roles(list(dict.fromkeys(subjects)), verbs)


METHODS = {"heads": heads, "elimination": elimination}


def find_roles(tree: Tree, method: str = DEFAULT_METHOD) -> Roles:
    if method not in METHODS:
        raise CdpcError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    return METHODS[method](tree)
