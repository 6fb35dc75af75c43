"""The figures that training reports after each epoch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from cdpc.treebank.training.annotations import Annotation, tree_of
from cdpc.trees.dependencies import Dependencies, compare
from cdpc.trees.scoring import Totals, score


def scores(gold: Sequence[Annotation], found: Sequence[Annotation]) -> str:
    totals, right = Totals(), Counter[str]()
    for expected, given in zip(gold, found, strict=True):
        if expected.brackets:
            totals.add(score(tree_of(expected), tree_of(given)))
        if expected.heads and given.heads:
            marks = compare(_dependencies(expected), _dependencies(given))
            right.update({name: sum(marks[name]) for name in marks}, words=len(given.words))
    figures = {}
    if totals.sentences:
        summary = totals.summary()
        figures = {"F1": summary["f1"] or 0, "tags": summary["tagging_accuracy"] or 0}
    if right:
        figures |= {
            name: 100 * right[name.lower()] / right["words"] for name in ("LAS", "UAS", "UPOS")
        }
    return ", ".join(f"{name} {figure:.1f}" for name, figure in figures.items())


def _dependencies(known: Annotation) -> Dependencies:
    return Dependencies(list(known.heads), list(known.relations), list(known.upos), None)
