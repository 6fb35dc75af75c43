"""`--format svg` and `--format latex`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cdpc.api.pictures import result_pictures
from cdpc.api.result import Result
from cdpc.printing.output import Output, Style
from cdpc.printing.results import ResultPrinter, failure, rank_title, ranked
from cdpc.trees.latex import escape_latex, to_forest
from cdpc.trees.svg import Picture, document, text_picture, tree_picture


class ExportPrinter(ResultPrinter):
    """LaTeX is printed as it comes. SVG is one document, whose size is known only at the end."""

    def __init__(self, style: Style, output: Output) -> None:
        super().__init__(style, output)
        self._pictures: list[Picture] = []

    def print(self, results: Sequence[Result]) -> None:
        for result in results:
            self._printed += 1
            if not result.tokens:
                continue
            if result.tree is None:
                self._output.warn_about(self._printed, failure(result))
            if self._format == "svg":
                self._pictures += self._as_pictures(result)
            else:
                self._output.write_lines(self._as_latex(result))

    def finish(self) -> None:
        if self._format == "svg":
            self._output.write_line(document(self._pictures))

    def _as_pictures(self, result: Result) -> Iterator[Picture]:
        if not self._style.best or result.tree is None:
            yield from result_pictures(result)
        for rank, parse in ranked(result, self._style):
            yield from (text_picture([rank_title(rank, parse)]), tree_picture(parse.tree))

    def _as_latex(self, result: Result) -> Iterator[str]:
        if result.tree is None:
            yield f"% no parse: {escape_latex(' '.join(result.tokens))}\n"
        elif not self._style.best:
            yield f"{to_forest(result.tree)}\n"
        for rank, parse in ranked(result, self._style):
            yield f"% {rank_title(rank, parse)}\n{to_forest(parse.tree)}\n"
