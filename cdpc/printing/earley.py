"""What `cdpc parse` prints for the Earley parser. Each parse is printed as soon as it is found."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, cast

from cdpc.api.earley import EarleyResult
from cdpc.api.result import Result
from cdpc.earley.counting import MAX_COUNT_BITS
from cdpc.earley.engine import Parse
from cdpc.printing.output import Output, Style
from cdpc.printing.results import ResultPrinter, failure, rank_title, ranked
from cdpc.trees.drawing import draw
from cdpc.trees.terminal import columns, printable

_OF_ONE_TREE = ("tags", "subjects", "verbs", "constituents")
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class EarleyPrinter(ResultPrinter):
    def __init__(self, style: Style, output: Output) -> None:
        super().__init__(style, output)
        self._is_listing = bool(style.best or style.all)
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

    def _print_json(self, result: EarleyResult) -> None:
        """A list of parses may never end, so each is a line of its own, with its `rank`."""
        result.role_method = self._style.roles or result.role_method
        fields = result.as_json()
        if self._style.probability or self._style.surprisal:
            fields |= result.probabilities_as_json(prefixes=self._style.surprisal)
        if self._style.chart:
            fields["chart"] = _chart_as_json(result)
        if not self._is_listing or result.tree is None:
            self._output.write_line(
                _encode_json(fields | {"rank": None} if self._is_listing else fields)
            )
            return
        for rank, parse in ranked(result, self._style):
            self._output.write_line(_encode_json(fields | self._parse_as_json(result, parse, rank)))

    def _parse_as_json(self, result: EarleyResult, parse: Parse, rank: int) -> dict[str, Any]:
        alone = Result(result.sentence, parse.tree)
        alone.role_method = self._style.roles or alone.role_method
        fields = {name: getattr(alone, name) for name in _OF_ONE_TREE}
        tree, weight = parse
        return fields | {"tree": str(tree), "log2_probability": weight, "rank": rank}

    def _list_penn(self, result: EarleyResult) -> None:
        self._printed += 1
        for _, parse in ranked(result, self._style):
            self._output.write_line(str(parse.tree))
        self._output.write_line("")
        if result.tokens and not result.grammatical:
            self._output.warn_about(self._printed, failure(result))

    def _print_extras(self, result: EarleyResult) -> None:
        style = self._style
        if style.probability or style.surprisal:
            self._output.write_lines(_probability_lines(result, style.surprisal))
        for rank, parse in islice(ranked(result, style), 1, None):
            drawing = printable(draw(parse.tree, self._output.width()))
            self._output.write_lines(["", drawing, rank_title(rank, parse)])
        if style.chart:
            self._output.write_lines(map(printable, _chart_lines(result)))


def _chart_as_json(result: EarleyResult) -> list[list[dict[str, Any]]]:
    return [
        [{"origin": item.origin, "rule": str(item)} for item in column]
        for column in result.columns()
    ]


def _chart_lines(result: EarleyResult) -> Iterator[str]:
    tokens = result.tokens
    for number, column in enumerate(result.columns()):
        yield f"\ncolumn {number}" + (f', after "{tokens[number - 1]}"' if number else "")
        yield from (f"{item.origin:3}  {item}" for item in column)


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
