"""The complements of each verb in a sentence, from a Penn tree or from dependencies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from cdpc.text.conllu import Word
from cdpc.trees.normalise import category, function_tags
from cdpc.trees.tree import Tree
from cdpc.wordtable.features import PARTICLES, PREPOSITIONS

Use = tuple[str, set[str]]

_ADJUNCT_TAGS = frozenset({"TMP", "ADV", "LOC", "MNR", "PRP", "EXT", "VOC"})


def dependency_uses(sentence: list[Word]) -> Iterator[Use]:
    """Each main verb with the features that this use of it shows."""
    below = defaultdict(list)
    for position, word in enumerate(sentence):
        below[word.head].append(position)
    for position, verb in enumerate(sentence):
        if not verb.xpos.startswith("VB") or verb.relation.startswith(
            ("aux", "cop", "amod", "case")
        ):
            continue
        children = [sentence[child] for child in below[position]]
        relations = {child.relation for child in children}
        particles = [child.form for child in children if child.relation == "compound:prt"]
        prepositions = [
            sentence[marker].form
            for child in below[position]
            if child > position and sentence[child].relation == "obl"
            for marker in below[child]
            if sentence[marker].relation == "case"
        ]
        passive = verb.xpos == "VBN" and ("aux:pass" in relations or "aux" not in relations)
        has_object = passive or bool(relations & {"obj", "iobj"})
        # These may share an object, or have lost one with no sign of it.
        if not has_object and ("conj" in relations or verb.relation.startswith(("acl", "parat"))):
            continue
        other = bool(relations & {"ccomp", "xcomp"})
        yield verb.form, _shown(has_object, other, particles, prepositions)


def tree_uses(tree: Tree) -> Iterator[Use]:
    """As `dependency_uses`, for a tree with traces and function tags."""
    for phrase in tree.subtrees():
        if category(phrase.label) != "VP":
            continue
        children = [
            child
            for child in phrase.children
            if isinstance(child, Tree) and not function_tags(child.label) & _ADJUNCT_TAGS
        ]
        labels = {category(child.label) for child in children}
        verbs = [child for child in children if child.label.startswith("VB")]
        if len(verbs) != 1 or "VP" in labels:
            continue
        predicate = any("PRD" in function_tags(child.label) for child in children)
        has_object = "NP" in labels and not predicate
        other = predicate or bool(labels & {"S", "SBAR", "SQ", "SBARQ"})
        particles, prepositions = _first_words(children, "PRT"), _first_words(children, "PP")
        yield "".join(verbs[0].words()), _shown(has_object, other, particles, prepositions)


def _first_words(phrases: list[Tree], label: str) -> list[str]:
    return [word for each in phrases if category(each.label) == label for word in each.words()[:1]]


def _shown(has_object: bool, other: bool, particles: list[str], markers: list[str]) -> set[str]:
    if particles:  # "give up" says nothing of the complements of "give"
        return {"phrasal", *(PARTICLES[word] for word in particles if word in PARTICLES)}
    features = {PREPOSITIONS[word] for word in markers[:1] if word in PREPOSITIONS}
    if has_object:
        features.add("transitive")
    elif not other:
        features.add("prepositional" if features else "intransitive")
    return features
