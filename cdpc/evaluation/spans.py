"""Sentence-level unlabelled F1, the measure of grammar induction, beside two baselines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, tee
from statistics import fmean
from typing import NamedTuple

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError
from cdpc.evaluation.brackets import Gold, mean_of_files, without_markup
from cdpc.evaluation.report import Figures, Miss, Report
from cdpc.text.punctuation import is_punctuation
from cdpc.trees.spans import token_spans
from cdpc.trees.tree import Tree

Span = tuple[int, int]


class _Row(NamedTuple):
    """One sentence's percentages."""

    parsed: float
    f1: float
    right_branching: float
    left_branching: float


def evaluate_spans(parser: Parser, gold: Iterable[Gold]) -> Report:
    """Parse the words of each gold tree that has a span to find. No parse scores 0."""
    items, to_parse = tee(item for item in without_markup(gold) if scored_spans(item.tree))
    results = parser.pipe(item.tree.words() for item in to_parse)
    files: dict[str, list[_Row]] = defaultdict(list)
    misses = []
    for item, result in zip(items, results, strict=True):
        files[item.file].append(row := _score(item.tree, result.tree))
        if row.f1 < 100:
            cause = f"F1 {row.f1:.0f}" if row.parsed else "no parse"
            place = f"{item.file}, tree {item.number}"
            misses.append(Miss(place, " ".join(item.tree.words()), cause))
    if not files:
        raise CdpcError("no gold tree has a phrase of two words or more inside its sentence")
    groups = {file: _figures(rows) for file, rows in files.items()}
    total = _figures([row for rows in files.values() for row in rows])
    return Report("file", groups, total, misses, mean_of_files(list(groups.values())))


def scored_spans(tree: Tree) -> set[Span]:
    """The spans of a tree without its punctuation, but for single words and the whole."""
    place = _places(tree)
    spans = {(place[start], place[end]) for _, start, end in token_spans(tree)}
    return {(start, end) for start, end in spans if 1 < end - start < place[-1]}


def _places(tree: Tree) -> list[int]:
    """How many words that are not punctuation come before each token, and in all."""
    return list(accumulate((not is_punctuation(word) for word in tree.words()), initial=0))


def _score(gold: Tree, test: Tree | None) -> _Row:
    wanted, length = scored_spans(gold), _places(gold)[-1]
    return _Row(
        parsed=0.0 if test is None else 100.0,
        f1=0.0 if test is None else _f1(wanted, scored_spans(test)),
        right_branching=_f1(wanted, {(start, length) for start in range(1, length - 1)}),
        left_branching=_f1(wanted, {(0, end) for end in range(2, length)}),
    )


def _f1(gold: set[Span], test: set[Span]) -> float:
    return 200 * len(gold & test) / (len(gold) + len(test))


def _figures(rows: Sequence[_Row]) -> Figures:
    means = map(fmean, zip(*rows, strict=True))
    return {"sentences": len(rows), **dict(zip(_Row._fields, means, strict=True))}
