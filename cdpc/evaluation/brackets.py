"""Bracket scores of a parser, or of a file of its trees, against gold treebanks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError, InputError
from cdpc.evaluation.batches import with_results
from cdpc.evaluation.report import Miss, Report, Tally, why_rejected
from cdpc.streams import Source, read_lines, source_name
from cdpc.trees.normalise import MARKUP, prune
from cdpc.trees.parameters import DEFAULT_PARAMETERS, Parameters
from cdpc.trees.penn import BracketReader, FaultHandler, read_treebank, treebank_files
from cdpc.trees.scoring import Score, Totals, score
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
    items = (item for item in without_markup(gold) if _is_wanted(item, max_length))
    scores = (
        (item, score(item.tree, result.tree, parameters), why_rejected(result))
        for item, result in with_results(parser, items, lambda item: item.tree.words())
    )
    return _report(scores, parameters.cutoff_length)


def evaluate_trees(
    test: Source,
    gold: Iterable[Gold],
    parameters: Parameters = DEFAULT_PARAMETERS,
    max_length: int | None = None,
) -> Report:
    """Score a file with one tree for each gold tree. With one a line, a blank line is no parse."""
    # Trees are held as their brackets, which take a tenth of the memory.
    items = [(item.file, item.number, str(item.tree)) for item in gold]
    rebuilt = (Gold(file, number, Tree.from_printed(text)) for file, number, text in items)
    scores = (
        (item, score(item.tree, list(map(Tree.from_printed, row)), parameters), None)
        for item, row in zip(rebuilt, _test_rows(test, len(items)), strict=True)
        if _is_wanted(item, max_length)
    )
    return _report(scores, parameters.cutoff_length)


def without_markup(gold: Iterable[Gold]) -> Iterator[Gold]:
    for item in gold:
        if not any(f"({label}" in str(item.tree) for label in MARKUP):
            yield item
        elif (tree := prune(item.tree, MARKUP)) is not None:
            yield attrs.evolve(item, tree=tree)


def _is_wanted(item: Gold, max_length: int | None) -> bool:
    length = len(item.tree.words())
    return length > 0 and (max_length is None or length <= max_length)


def _test_rows(source: Source, expected: int) -> list[list[str]]:
    """For each gold tree, the brackets of the test tree, of its fragments, or of nothing."""
    if Path(source).is_dir():
        lines = [[str(tree)] for tree in read_treebank(source)]
    else:
        reader = BracketReader(source_name(source), check_leaves=False)
        lines, is_one_a_line = [], True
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


def _report(scores: Iterable[tuple[Gold, Score, str | None]], cutoff: int) -> Report:
    """Each score comes with the reason why the parser rejected the sentence, if it did."""
    tally, everything, short = Tally(), Totals(), Totals()
    for item, result, rejection in scores:
        matched, brackets = 2 * result.matched, result.gold + result.test
        tally.add(item.file, sentences=1, f1_all=matched, brackets=brackets)
        tally.add(item.file, tags=result.right_tags, words=result.words)
        if rejection is None and result.status == "valid":
            tally.add(item.file, accepted=1, f1_accepted=matched, accepted_brackets=brackets)
        everything.add(result)
        if result.length <= cutoff:
            short.add(result)
        if cause := rejection or _shortfall(result):
            tally.misses.append(item.miss(cause))
    if not tally.sums:
        raise CdpcError("there is no gold tree to score, or none within the length limit")
    f1 = {"f1_accepted": "accepted_brackets", "f1_all": "brackets"}
    columns = {"sentences": None, "accepted": "sentences", **f1, "tags": "words"}
    evalb = {"all": everything.summary(), f"len<={cutoff}": short.summary()}
    return attrs.evolve(tally.report("file", columns).with_mean(), evalb=evalb)


def _shortfall(result: Score) -> str | None:
    if result.status != "valid":
        return "no parse" if result.status == "skipped" else "the words differ"
    if result.matched == result.gold == result.test:
        return None
    return f"{result.gold - result.matched} missing, {result.test - result.matched} surplus"
