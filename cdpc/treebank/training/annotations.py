"""A sentence with whatever is known of it, from a tree, from CoNLL-U or from a teacher."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from cdpc.text.conllu import Word
from cdpc.treebank.model import Labels
from cdpc.treebank.training.dependencies import unbroken_yields
from cdpc.trees.dependencies import ROOT
from cdpc.trees.spans import token_spans
from cdpc.trees.tree import Tree, escape

Name = TypeVar("Name")
Bracket = tuple[int, int, str]
"""A phrase's first word, the word after its last, and its label."""


class Annotation(NamedTuple):
    """What is not known is empty."""

    words: Sequence[str]
    tags: Sequence[str] = ()
    brackets: Sequence[Bracket] = ()
    """By start, and then from the inside out."""
    upos: Sequence[str] = ()
    heads: Sequence[int] = ()
    relations: Sequence[str] = ()
    is_silver: bool = False

    def completed(self, other: Annotation) -> Annotation:
        """With what the other knows and this does not."""
        return Annotation._make(own or more for own, more in zip(self, other, strict=True))


def from_tree(tree: Tree, is_silver: bool = False) -> Annotation:
    words, tags = zip(*tree.tagged_words(), strict=True)
    spans = [(start, end, label) for label, start, end in reversed(token_spans(tree))]
    return Annotation(words, tags, sorted(spans, key=lambda span: span[0]), is_silver=is_silver)


def from_words(words: Sequence[Word]) -> Annotation:
    return Annotation(
        words=[word.form for word in words],
        tags=[tag_of(word) for word in words],
        upos=[word.upos for word in words],
        heads=[ROOT if word.head is None else word.head for word in words],
        relations=[word.relation for word in words],
    )


def words_of(known: Annotation) -> list[Word]:
    return list(map(Word, known.words, known.upos, known.tags, known.heads, known.relations))


def tag_of(word: Word) -> str:
    """The treebank's own tag if there is one, as it can stand in Penn brackets."""
    return escape("_".join(word.xpos.split() if word.xpos.strip("_ ") else [word.upos]))


def with_projections(known: Annotation) -> Annotation:
    """With a phrase over each word and its dependents, if unbroken, named by its relation."""
    brackets = [
        (start, end, escape(known.relations[word].partition(":")[0]))
        for word, start, end in unbroken_yields(known.heads)
        if end - start > 1 or known.heads[word] == ROOT
    ]
    return known._replace(brackets=sorted(brackets))


def tree_of(known: Annotation) -> Tree:
    pieces = [f"({tag} {escape(word)})" for tag, word in zip(known.tags, known.words, strict=True)]
    for start, end, label in known.brackets:
        pieces[start] = f"({label} {pieces[start]}"
        pieces[end - 1] += ")"
    return Tree.from_printed(" ".join(pieces))


def labels_of(annotations: Sequence[Annotation]) -> Labels:
    trees = [known for known in annotations if known.brackets]
    arcs = (arc for a in annotations for arc in zip(a.heads, a.relations, strict=True))
    return Labels(
        phrases=sorted({label for known in trees for _, _, label in known.brackets}),
        tags=sorted({tag for known in trees for tag in known.tags}),
        tallest=max(max(Counter(b[:2] for b in known.brackets).values()) for known in trees),
        upos=sorted({tag for known in annotations for tag in known.upos}),
        relations=sorted({relation for head, relation in arcs if head != ROOT}),
    )


def numbered(names: Iterable[Name]) -> dict[Name, int]:
    return {name: number for number, name in enumerate(names)}
