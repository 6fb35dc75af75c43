"""`--format svg` and `--format latex`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

from cdpc.api.pictures import result_pictures
from cdpc.api.result import Result
from cdpc.cli.output import warn_about, write_lines
from cdpc.cli.results import ResultPrinter, failure
from cdpc.trees.latex import escape_latex, to_forest
from cdpc.trees.svg import Picture, document, text_picture, tree_picture
from cdpc.trees.tree import Tree

if TYPE_CHECKING:
    from cdpc.api.earley import EarleyResult


class ExportPrinter(ResultPrinter):
    """LaTeX is printed as it comes. SVG is one document, whose size is known only at the end."""

    def __init__(self, output_format: str, best: int | None = None) -> None:
        super().__init__(output_format)
        self._best = best
        self._pictures: list[Picture] = []

    def print(self, results: Sequence[Result]) -> None:
        for result in results:
            self._printed += 1
            if not result.tokens:
                continue
            if result.tree is None:
                warn_about(self._printed, failure(result))
            if self._format == "svg":
                self._pictures += self._as_pictures(result)
            else:
                write_lines(self._as_latex(result))

    def finish(self) -> None:
        if self._format == "svg":
            write_lines([document(self._pictures)])

    def _as_pictures(self, result: Result) -> Iterator[Picture]:
        if not self._best or result.tree is None:
            yield from result_pictures(result)
        for title, tree in self._ranked(result):
            yield from (text_picture([title]), tree_picture(tree))

    def _as_latex(self, result: Result) -> Iterator[str]:
        if result.tree is None:
            yield f"% no parse: {escape_latex(' '.join(result.tokens))}\n"
        elif not self._best:
            yield f"{to_forest(result.tree)}\n"
        for title, tree in self._ranked(result):
            yield f"% {title}\n{to_forest(tree)}\n"

    def _ranked(self, result: Result) -> Iterator[tuple[str, Tree]]:
        """Earley's best parses, if they were asked for, each with a title."""
        if self._best:
            parses = cast("EarleyResult", result).ranked()
            for rank, (tree, weight) in zip(range(1, self._best + 1), parses, strict=False):
                figure = "" if weight is None else f", log2 probability {weight:.3f}"
                yield f"parse {rank}{figure}", tree
