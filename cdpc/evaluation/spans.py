"""Sentence-level unlabelled F1, the measure of grammar induction, beside two baselines."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError
from cdpc.evaluation.batches import with_results
from cdpc.evaluation.brackets import Gold, without_markup
from cdpc.evaluation.report import Report, Tally
from cdpc.text.punctuation import is_punctuation
from cdpc.trees.spans import token_spans
from cdpc.trees.tree import Tree

Span = tuple[int, int]


def evaluate_spans(parser: Parser, gold: Iterable[Gold]) -> Report:
    """Parse the words of each gold tree that has a span to find. No parse scores 0."""
    items = (item for item in without_markup(gold) if scored_spans(item.tree))
    tally = Tally()
    for item, result in with_results(parser, items, lambda item: item.tree.words()):
        scores = _scores(item.tree, result.tree)
        tally.add(item.file, sentences=1, **scores)
        if scores["f1"] < 1:
            cause = f"F1 {100 * scores['f1']:.0f}" if scores["parsed"] else "no parse"
            tally.misses.append(item.miss(cause))
    if not tally.sums:
        raise CdpcError("no gold tree has a phrase of two words or more inside its sentence")
    shares = dict.fromkeys(scores, "sentences")
    return tally.report("file", {"sentences": None, **shares}).with_mean()


def scored_spans(tree: Tree) -> set[Span]:
    """The spans of a tree without its punctuation, but for single words and the whole."""
    place = _places(tree)
    spans = {(place[start], place[end]) for _, start, end in token_spans(tree)}
    return {(start, end) for start, end in spans if 1 < end - start < place[-1]}


def _places(tree: Tree) -> list[int]:
    """How many words that are not punctuation come before each token, and in all."""
    return list(accumulate((not is_punctuation(word) for word in tree.words()), initial=0))


def _scores(gold: Tree, test: Tree | None) -> dict[str, float]:
    wanted, length = scored_spans(gold), _places(gold)[-1]
    return {
        "parsed": test is not None,
        "f1": 0 if test is None else _f1(wanted, scored_spans(test)),
        "right_branching": _f1(wanted, {(start, length) for start in range(1, length - 1)}),
        "left_branching": _f1(wanted, {(0, end) for end in range(2, length)}),
    }


def _f1(gold: set[Span], test: set[Span]) -> float:
    return 2 * len(gold & test) / (len(gold) + len(test))
