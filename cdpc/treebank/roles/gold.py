"""The subject and main verb that Universal Dependencies gives a sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cdpc.text.conllu import Word


class RootRoles(NamedTuple):
    root: int
    subject: list[int]
    """The root's first subject, with the rest of its name."""
    verbs: list[int]
    """The root's copulas, or else the root if it is a verb."""


def root_roles(words: Sequence[Word]) -> RootRoles | None:
    dependents = defaultdict(list)
    for position, word in enumerate(words):
        dependents[word.head].append(position)
    if not dependents[-1]:
        return None
    root = dependents[-1][0]
    name = [p for p in dependents[root] if words[p].relation.startswith(("nsubj", "csubj"))][:1]
    for head in name:
        name += [p for p in dependents[head] if _is_in_name(words[p], words[head])]
    copulas = [p for p in dependents[root] if words[p].relation == "cop"]
    return RootRoles(root, name, copulas or ([root] if words[root].upos in ("VERB", "AUX") else []))


def _is_in_name(word: Word, head: Word) -> bool:
    if word.relation.startswith("flat"):
        return True
    return word.relation in ("compound", "nmod:desc") and word.upos == head.upos == "PROPN"
