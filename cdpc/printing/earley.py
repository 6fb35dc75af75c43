"""What `cdpc parse` prints for the Earley parser. Each parse is printed as soon as it is found."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any, cast

from cdpc.api.earley import EarleyResult
from cdpc.api.result import Result
from cdpc.earley.counting import MAX_COUNT_BITS
from cdpc.printing.output import Output, Style
from cdpc.printing.results import describe, rank_title, ranked
from cdpc.trees.drawing import draw
from cdpc.trees.terminal import aligned, printable

_OF_ONE_TREE = ("tags", "subjects", "verbs", "constituents")
_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def print_earley(parsed: Result, style: Style, output: Output) -> None:
    sys.set_int_max_str_digits(MAX_COUNT_BITS)
    result = cast(EarleyResult, parsed)
    if style.output_format == "json":
        for fields in _json_objects(result, style):
            output.write_line(_encode_json(fields))
    elif style.output_format == "penn":
        for _, parse in ranked(result, style):
            output.write_line(str(parse.tree))
        output.write_line("")
    else:
        output.write_line(describe(result, output.width()))
        if result.tokens:
            _print_extras(result, style, output)


def _json_objects(result: EarleyResult, style: Style) -> Iterator[dict[str, Any]]:
    """A list of parses may never end, so each is an object of its own, with its `rank`."""
    fields = result.as_json()
    if style.probability or style.surprisal:
        fields |= result.probabilities_as_json(prefixes=style.surprisal)
    if style.chart:
        fields["chart"] = [
            [{"origin": item.origin, "rule": str(item)} for item in column]
            for column in result.columns()
        ]
    if not style.is_listing or result.tree is None:
        yield fields | {"rank": None} if style.is_listing else fields
        return
    for rank, (tree, weight) in ranked(result, style):
        alone = Result(result.sentence, tree)
        alone.role_method = style.roles or alone.role_method
        fields |= {name: getattr(alone, name) for name in _OF_ONE_TREE}
        yield fields | {"tree": str(tree), "log2_probability": weight, "rank": rank}


def _print_extras(result: EarleyResult, style: Style, output: Output) -> None:
    if style.probability or style.surprisal:
        output.write_lines(_probability_lines(result, style.surprisal))
    for rank, parse in islice(ranked(result, style), 1, None):
        drawing = printable(draw(parse.tree, output.width()))
        output.write_lines(["", drawing, rank_title(rank, parse)])
    if style.chart:
        output.write_lines(map(printable, _chart_lines(result)))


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
        words = ["word", *result.tokens]
        sums = ["log2 prefix", *(_figure(prefix, "diverges") for prefix in prefixes)]
        bits = ["surprisal", *(_figure(value, "inf") for value in result.surprisals or ())]
        yield aligned(zip(words, sums, bits, strict=True))


def _figure(value: float | None, infinite: str) -> str:
    if value is None:
        return "-"
    return infinite if value == math.inf else f"{value:z.3f}"
