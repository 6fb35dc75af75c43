"""What `cdpc parse` prints for the Earley parser. Each parse is printed as soon as it is found."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, cast

from cdpc.api.earley import EarleyResult
from cdpc.api.result import Result
from cdpc.cli.earley import EarleyOptions
from cdpc.cli.output import terminal_width, warn_about, write_lines
from cdpc.cli.results import ResultPrinter, failure
from cdpc.earley.counting import MAX_COUNT_BITS
from cdpc.earley.engine import Parse
from cdpc.trees.drawing import draw
from cdpc.trees.terminal import columns, printable

_OF_ONE_TREE = ("tags", "subjects", "verbs", "constituents")
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class EarleyPrinter(ResultPrinter):
    def __init__(self, output_format: str, role_method: str | None, options: EarleyOptions) -> None:
        super().__init__(output_format, role_method)
        self._options = options
        self._is_listing = bool(options.best or options.all)
        sys.set_int_max_str_digits(MAX_COUNT_BITS)

    def print(self, results: Sequence[Result]) -> None:
        for result in cast(Sequence[EarleyResult], results):
            if self._format == "json":
                self._print_json(result)
            elif self._format == "penn" and self._is_listing:
                self._list_penn(result)
            else:
                super().print([result])
                if result.tokens and self._format == "tree":
                    self._print_extras(result)

    def _ranked(self, result: EarleyResult) -> Iterator[tuple[int, Parse]]:
        ranks = range(1, self._options.best + 1) if self._options.best else count(1)
        return zip(ranks, result.ranked(), strict=False)

    def _print_json(self, result: EarleyResult) -> None:
        """A list of parses may never end, so each is a line of its own, with its `rank`."""
        result.role_method = self._role_method or result.role_method
        fields = result.as_json()
        if self._options.probability or self._options.surprisal:
            fields |= result.probabilities_as_json(prefixes=self._options.surprisal)
        if self._options.chart:
            fields["chart"] = _chart_as_json(result)
        if not self._is_listing or result.tree is None:
            write_lines([_encode_json(fields | {"rank": None} if self._is_listing else fields)])
            return
        for rank, parse in self._ranked(result):
            write_lines([_encode_json(fields | self._parse_as_json(result, parse, rank))])

    def _parse_as_json(self, result: EarleyResult, parse: Parse, rank: int) -> dict[str, Any]:
        alone = Result(result.sentence, parse.tree)
        alone.role_method = self._role_method or alone.role_method
        fields = {name: getattr(alone, name) for name in _OF_ONE_TREE}
        tree, weight = parse
        return fields | {"tree": str(tree), "log2_probability": weight, "rank": rank}

    def _list_penn(self, result: EarleyResult) -> None:
        self._printed += 1
        for _, parse in self._ranked(result):
            write_lines([str(parse.tree)])
        write_lines([""])
        if result.tokens and not result.grammatical:
            warn_about(self._printed, failure(result))

    def _print_extras(self, result: EarleyResult) -> None:
        options = self._options
        if options.probability or options.surprisal:
            write_lines(_probability_lines(result, options.surprisal))
        for rank, (tree, weight) in self._ranked(result) if self._is_listing else ():
            if rank > 1:
                figure = "" if weight is None else f", log2 probability {weight:.3f}"
                write_lines(["", printable(draw(tree, terminal_width())), f"parse {rank}{figure}"])
        if options.chart:
            _print_chart(result)


def _chart_as_json(result: EarleyResult) -> list[list[dict[str, Any]]]:
    return [
        [{"origin": item.origin, "rule": str(item)} for item in column]
        for column in result.columns()
    ]


def _print_chart(result: EarleyResult) -> None:
    tokens = result.tokens
    for number, column in enumerate(result.columns()):
        title = f"column {number}" + (f', after "{tokens[number - 1]}"' if number else "")
        write_lines(map(printable, ["", title, *(f"{item.origin:3}  {item}" for item in column)]))


def _probability_lines(result: EarleyResult, with_words: bool) -> Iterator[str]:
    prefixes = result.log2_prefix_probabilities if with_words else None
    total = result.log2_sentence_probability
    if total is None:
        if result.grammatical is not None:
            yield "the grammar has no probabilities"
        return
    yield f"log2 sentence probability {_figure(total, 'diverges')}"
    if prefixes:
        words = ["word", *map(printable, result.tokens)]
        sums = ["log2 prefix", *(_figure(prefix, "diverges") for prefix in prefixes)]
        bits = ["surprisal", *(_figure(value, "inf") for value in result.surprisals or ())]
        width = max(map(columns, words))
        for word, prefix, surprisal in zip(words, sums, bits, strict=True):
            yield f"{word}{' ' * (width - columns(word))}  {prefix:>11}  {surprisal:>9}"


def _figure(value: float | None, infinite: str) -> str:
    if value is None:
        return "-"
    return infinite if value == math.inf else f"{value:z.3f}"
