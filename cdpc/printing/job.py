"""Parsing batches of sentences, and printing their results."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from cdpc.api.parser import Parser
from cdpc.printing.output import Output, Style
from cdpc.printing.results import ResultPrinter
from cdpc.text.formats import Stream
from cdpc.text.pieces import Piece

EXPORT_FORMATS = ("svg", "latex")


class Job(NamedTuple):
    """All that a worker needs to turn input into output."""

    parser: Parser
    style: Style

    def printer(self, output: Output) -> ResultPrinter:
        if self.style.output_format in EXPORT_FORMATS:
            from cdpc.printing.exports import ExportPrinter

            return ExportPrinter(self.style, output)
        if self.style.is_earley:
            from cdpc.printing.earley import EarleyPrinter

            return EarleyPrinter(self.style, output)
        return ResultPrinter(self.style, output)

    def run(self, inputs: Iterable[Stream | Piece], output: Output) -> int:
        """Returns the number of sentences."""
        parser, printer, count = self.parser, self.printer(output), 0
        for each in inputs:
            for batch in each.batches(parser.tags, parser.listed_words, output.warn):
                printer.print(parser.parse_batch(batch))
                count += len(batch)
        printer.finish()
        return count
