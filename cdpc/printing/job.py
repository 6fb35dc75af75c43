"""Parsing batches of sentences, and printing their results."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cdpc.api.parser import Parser
from cdpc.api.result import Result
from cdpc.printing.conllu import conllu_block
from cdpc.printing.output import Output, Style
from cdpc.printing.results import describe, failure, json_lines, pictures, step_table
from cdpc.text.formats import Stream
from cdpc.text.pieces import Piece
from cdpc.trees.svg import Picture, document

EXPORT_FORMATS = ("svg", "latex")


class Job(NamedTuple):
    """All that a worker needs to turn input into output."""

    parser: Parser
    style: Style

    def run(self, inputs: Iterable[Stream | Piece], output: Output) -> int:
        """Returns the number of sentences."""
        count, drawn, output_format = 0, list[Picture](), self.style.output_format
        for results in self._batches(inputs, output):
            if output_format == "tree" and count:
                output.write_line("")
            if output_format == "svg":  # one document, whose size is known only at the end
                drawn += (picture for result in results for picture in pictures(result, self.style))
            else:
                self._print(results, output)
            if output_format in ("penn", *EXPORT_FORMATS):  # these have no room for the cause
                self._warn_of_failures(results, count + 1, output)
            count += len(results)
        if output_format == "svg":
            output.write_line(document(drawn))
        return count

    def _batches(
        self, inputs: Iterable[Stream | Piece], output: Output
    ) -> Iterator[Sequence[Result]]:
        """Earley's results come one by one, since each is worked out as it is printed."""
        for each in inputs:
            for batch in each.batches(self.parser.tags, self.parser.listed_words, output.warn):
                results = self.parser.parse_batch(batch)
                if self.style.roles:
                    for result in results:
                        result.role_method = self.style.roles
                yield from ([result] for result in results) if self.style.is_earley else [results]

    def _print(self, results: Sequence[Result], output: Output) -> None:
        match self.style.output_format:
            case "latex":
                from cdpc.printing.latex import forests

                output.write_lines(line for r in results for line in forests(r, self.style))
            case "conllu":
                output.write("".join(map(conllu_block, results)))
            case "steps":
                output.write_lines(map(step_table, results))
            case "penn" if not self.style.is_listing:
                output.write_lines("" if r.tree is None else str(r.tree) for r in results)
            case _ if self.style.is_earley:
                from cdpc.printing.earley import print_earley

                print_earley(results[0], self.style, output)
            case "json":
                output.write_lines(json_lines(results))
            case "tree":
                width = output.width()
                output.write_line("\n\n".join(describe(result, width) for result in results))

    def _warn_of_failures(self, results: Sequence[Result], first: int, output: Output) -> None:
        is_listing = self.style.is_listing  # then the best tree need not be built again
        for number, result in enumerate(results, first):
            has_failed = not result.grammatical if is_listing else result.tree is None
            if has_failed and result.sentence.tokens:
                output.warn_about(number, failure(result))
