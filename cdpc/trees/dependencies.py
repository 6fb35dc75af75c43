"""A sentence's Universal Dependencies: the subject and main verb that they give, and scoring."""

from __future__ import annotations

from collections import defaultdict
from operator import eq
from typing import NamedTuple

from cdpc.trees.roles import Roles, heads
from cdpc.trees.tree import Tree

ROOT, ROOT_RELATION = -1, "root"
"""The head and the relation of the one word that depends on no other."""
MEASURES = "uas", "las", "upos", "lemmas"


class Dependencies(NamedTuple):
    """One of each for each token."""

    heads: list[int]
    relations: list[str]
    upos: list[str]
    lemmas: list[str] | None
    """None from a model whose treebank had none."""


def dependency_roles(found: Dependencies, tree: Tree) -> Roles:
    """A missing role is often a missed arc, so then head rules answer if they find both."""
    roles = _of_root(found)
    return by_rules if not all(roles) and all(by_rules := heads(tree)) else roles


def _of_root(found: Dependencies) -> Roles:
    """Of the root and the predicates joined to it. A copula is its clause's verb."""
    dependents: dict[int, list[int]] = defaultdict(list)
    for word, head in enumerate(found.heads):
        dependents[head].append(word)

    def below(head: int, *relations: str) -> list[int]:
        return [word for word in dependents[head] if found.relations[word].startswith(relations)]

    subjects, verbs = [], []
    (root,) = dependents[ROOT]
    for predicate in [root, *below(root, "conj")]:
        for subject in below(predicate, "nsubj", "csubj")[:1]:
            names = [subject, *below(subject, "conj")]
            subjects += [max([name, *below(name, "flat")]) for name in names]
        is_verb = found.upos[predicate] in ("VERB", "AUX")
        verbs += below(predicate, "cop")[:1] or [predicate] * is_verb
    return Roles(subjects, verbs)


def compare(gold: Dependencies, found: Dependencies) -> dict[str, list[bool]]:
    """Which words are right by each of the `MEASURES`, as in the CoNLL 2018 shared task.

    Punctuation counts, a relation's subtype does not, and any lemma is right for `_`.
    """
    blank = ["_"] * len(gold.heads)
    arcs = (
        [(head, name.partition(":")[0]) for head, name in zip(of.heads, of.relations, strict=True)]
        for of in (gold, found)
    )
    lemmas = zip(gold.lemmas or blank, found.lemmas or blank, strict=True)
    return {
        "uas": list(map(eq, gold.heads, found.heads)),
        "las": list(map(eq, *arcs)),
        "upos": list(map(eq, gold.upos, found.upos)),
        "lemmas": [right in ("_", given) for right, given in lemmas],
    }
