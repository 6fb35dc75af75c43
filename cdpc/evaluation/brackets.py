"""Bracket scores of a parser, or of a file of its trees, against gold treebanks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError, InputError
from cdpc.evaluation.report import Figures, Miss, Report, is_accepted, why_rejected
from cdpc.streams import Source, read_lines, source_name
from cdpc.trees.normalise import MARKUP, prune
from cdpc.trees.parameters import DEFAULT_PARAMETERS, Parameters
from cdpc.trees.penn import BracketReader, FaultHandler, read_treebank, treebank_files
from cdpc.trees.scoring import Score, Totals, percent, score
from cdpc.trees.tree import Tree


@attrs.frozen
class Gold:
    """A gold tree, and its number in its file."""

    file: str
    number: int
    tree: Tree

    def miss(self, cause: str) -> Miss:
        return Miss(f"{self.file}, tree {self.number}", " ".join(self.tree.words()), cause)


def read_gold(paths: Iterable[Source], on_fault: FaultHandler | None = None) -> Iterator[Gold]:
    """The trees of files and folders, in order."""
    for path in paths:
        for file in treebank_files(path):
            for number, tree in enumerate(read_treebank(file, on_fault=on_fault), 1):
                yield Gold(source_name(file), number, tree)


def evaluate_parser(
    parser: Parser,
    gold: Iterable[Gold],
    parameters: Parameters = DEFAULT_PARAMETERS,
    max_length: int | None = None,
) -> Report:
    """Parse the words of each gold tree, without their tags, and score the result."""
    scores = _Scores(parameters)
    items, to_parse = tee(item for item in without_markup(gold) if _is_wanted(item, max_length))
    results = parser.pipe(item.tree.words() for item in to_parse)
    for item, result in zip(items, results, strict=True):
        rejection = None if is_accepted(result) else why_rejected(result)
        scores.add(item, score(item.tree, result.tree, parameters), rejection)
    return scores.report()


def evaluate_trees(
    test: Source,
    gold: Iterable[Gold],
    parameters: Parameters = DEFAULT_PARAMETERS,
    max_length: int | None = None,
) -> Report:
    """Score a file with one tree for each gold tree. With one a line, a blank line is no parse."""
    scores = _Scores(parameters)
    # Trees are held as their brackets, which take a tenth of the memory.
    items = [(item.file, item.number, str(item.tree)) for item in gold]
    for (file, number, brackets), row in zip(items, _test_rows(test, len(items)), strict=True):
        item = Gold(file, number, Tree.from_printed(brackets))
        if _is_wanted(item, max_length):
            scores.add(item, score(item.tree, list(map(Tree.from_printed, row)), parameters), None)
    return scores.report()


def without_markup(gold: Iterable[Gold]) -> Iterator[Gold]:
    for item in gold:
        if (tree := prune(item.tree, MARKUP)) is not None:
            yield attrs.evolve(item, tree=tree)


def _is_wanted(item: Gold, max_length: int | None) -> bool:
    length = len(item.tree.words())
    return length > 0 and (max_length is None or length <= max_length)


def _test_rows(source: Source, expected: int) -> list[list[str]]:
    """For each gold tree, the brackets of the test tree, of its fragments, or of nothing."""
    if Path(source).is_dir():
        lines = [[str(tree)] for tree in read_treebank(source)]
    else:
        reader, lines, is_one_a_line = (
            BracketReader(source_name(source), check_leaves=False),
            [],
            True,
        )
        for number, line in read_lines(source):
            lines.append([str(tree) for _, tree in reader.feed([(number, line)])])
            is_one_a_line &= bool(lines[-1]) or not line.strip()
        reader.finish()
        if is_one_a_line and len(lines) >= expected and not any(lines[expected:]):
            return lines[:expected]
    rows = [[tree] for line in lines for tree in line]
    if len(rows) != expected:
        cause = (
            f"found {len(rows)} trees for {expected} gold trees; leave a blank line for no parse"
        )
        raise InputError(source_name(source), None, cause)
    return rows


@attrs.define
class _Group:
    everything: Totals = attrs.Factory(Totals)
    accepted: Totals = attrs.Factory(Totals)

    def figures(self) -> Figures:
        return {
            "sentences": self.everything.sentences,
            "accepted": percent(self.accepted.sentences, self.everything.sentences),
            "f1_accepted": self.accepted.f1,
            "f1_all": self.everything.f1_with_misses,
            "tags": percent(self.everything.right_tags, self.everything.words),
        }


class _Scores:
    def __init__(self, parameters: Parameters) -> None:
        self._cutoff = parameters.cutoff_length
        self._files: dict[str, _Group] = defaultdict(_Group)
        self._total = _Group()
        self._short = Totals()
        self._misses: list[Miss] = []

    def add(self, item: Gold, result: Score, rejection: str | None) -> None:
        for group in (self._files[item.file], self._total):
            group.everything.add(result)
            if rejection is None and result.status == "valid":
                group.accepted.add(result)
        if result.length <= self._cutoff:
            self._short.add(result)
        if cause := rejection or _shortfall(result):
            self._misses.append(item.miss(cause))

    def report(self) -> Report:
        if not self._files:
            raise CdpcError("there is no gold tree to score, or none within the length limit")
        groups = {file: group.figures() for file, group in self._files.items()}
        evalb = {
            "all": self._total.everything.summary(),
            f"len<={self._cutoff}": self._short.summary(),
        }
        return Report("file", groups, self._total.figures(), self._misses, evalb=evalb).with_mean()


def _shortfall(result: Score) -> str | None:
    if result.status != "valid":
        return "no parse" if result.status == "skipped" else "the words differ"
    if result.matched == result.gold == result.test:
        return None
    return f"{result.gold - result.matched} missing, {result.test - result.matched} surplus"
