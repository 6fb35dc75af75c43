"""The output formats of `cdpc parse`."""

from __future__ import annotations

import json
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count
from operator import add
from typing import TYPE_CHECKING, cast

from cdpc.api.pictures import first_problems, is_uncovered, result_pictures
from cdpc.api.result import Result
from cdpc.errors import CdpcError
from cdpc.printing.output import Style
from cdpc.trees.drawing import draw
from cdpc.trees.svg import Picture, text_picture, tree_picture
from cdpc.trees.terminal import aligned, columns, printable

if TYPE_CHECKING:
    from cdpc.api.earley import EarleyResult
    from cdpc.earley.engine import Parse

_CONTEXT_TOKENS = 40

encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def json_lines(results: Iterable[Result]) -> Iterator[str]:
    """What `encode_json` gives for each, three times as fast."""
    from msgspec.json import Encoder, format

    encode = Encoder(enc_hook=float).encode  # for numpy's floats
    for result in results:
        fields = result.as_json()
        # Only a meaning can hold a number that msgspec spells another way, such as 1e-05.
        is_plain = fields["meaning"] is fields["repaired_meaning"] is None
        yield format(encode(fields), indent=0).decode() if is_plain else encode_json(fields)


def ranked(result: Result, style: Style) -> Iterator[tuple[int, Parse]]:
    """Earley's parses after their ranks, as many as `--best` or `--all` asks for."""
    if style.is_listing:
        ranks = range(1, style.best + 1) if style.best else count(1)
        yield from zip(ranks, cast("EarleyResult", result).ranked(), strict=False)


def rank_title(rank: int, parse: Parse) -> str:
    _, weight = parse
    return f"parse {rank}" + ("" if weight is None else f", log2 probability {weight:.3f}")


def pictures(result: Result, style: Style) -> Iterator[Picture]:
    if not result.tokens:
        return
    if not style.best or result.tree is None:
        yield from result_pictures(result)
    for rank, parse in ranked(result, style):
        yield from (text_picture([rank_title(rank, parse)]), tree_picture(parse.tree))


def failure(result: Result) -> str:
    """Why a sentence has no tree, on one line."""
    if not result.problems:
        return "no parse"
    problem, tokens = result.problems[0], result.sentence.tokens
    place = f'"{tokens[problem.token]}"' if 0 <= problem.token < len(tokens) else "the end"
    message = " ".join(problem.message.split()).removeprefix(f"{place}: ")
    return f"no parse at {place}: {message}"


def describe(result: Result, width: int = 80) -> str:
    """A result for a person: the tree, each problem under its word, and the figures."""
    tokens = result.sentence.tokens
    if not tokens:
        return "(blank line)"
    tree, faults = result.tree, first_problems(result)
    parts = [
        draw(tree, width) if tree else "no parse" if faults else f"no parse: {' '.join(tokens)}"
    ]
    for token, fault in faults.items():
        marked = tokens
        if fault.end > token + 1:
            marked = [*tokens[:token], " ".join(tokens[token : fault.end]), *tokens[fault.end :]]
        parts.append(underline(marked, token, fault.message, width))
    parts += [*_meanings(result), result.details() or "", ", ".join(_figures(result))]
    return printable("\n".join(filter(None, parts)))


def step_table(result: Result) -> str:
    """A line for each of the net's steps, and a blank line."""
    if result.steps is None:
        raise CdpcError("--format steps needs a .cdpg grammar and the decider net")
    rows = [("word", "winner", "runner-up", "margin", "strength")]
    for step in result.steps:
        names = result.sentence.tokens[step.token], step.winner, step.runner_up or "-"
        rows.append((*names, f"{step.margin:.2f}", f"{step.strength:.2f}"))
    return aligned(rows, names=3) + "\n"


def _meanings(result: Result) -> Iterator[str]:
    for name, meaning in ("meaning", result.meaning), ("repaired meaning", result.repaired_meaning):
        if meaning is not None:
            yield f"{name}: {encode_json(meaning)}"


def _figures(result: Result) -> Iterator[str]:
    if result.grammatical is False and result.tree is not None:
        yield "not grammatical"
    elif is_uncovered(result):
        yield "no fault found; beyond the rules, so parsed by the model"
    if (strength := result.strength) is not None:
        yield f"strength {strength:.2f}"
    if result.parses:
        yield f"{result.parses:,} parse{'s' * (result.parses > 1)}"
    if result.log2_probability is not None:
        yield f"log2 probability {result.log2_probability:.3f}"


def underline(tokens: Sequence[str], position: int, message: str, width: int = 80) -> str:
    """As much of the sentence as fits a line, over carets at one token and the message."""
    word = printable(tokens[position]) if position < len(tokens) else ""
    before, before_ends = _measured(tokens[max(0, position - _CONTEXT_TOKENS) : position][::-1])
    after, after_ends = _measured(tokens[position + 1 : position + 1 + _CONTEXT_TOKENS])
    room = width - columns(word) - 4
    room_before = room - min(after_ends[-1] if after else 0, room // 3)
    shown = before[: bisect(before_ends, room_before)][::-1]
    lead = " ".join([*["…"] * (len(shown) < position), *shown, ""])
    indent = columns(lead)
    shown = after[: bisect(after_ends, room + 2 - indent)]
    shown += ["…"] * (position + 1 + len(shown) < len(tokens))
    carets = " " * indent + "^" * max(1, columns(word))
    separator = " " if columns(f"{carets} {message}") <= width else "\n  "
    return f"{lead}{' '.join([word, *shown])}".rstrip() + f"\n{carets}{separator}{message}"


def _measured(tokens: Sequence[str]) -> tuple[list[str], list[int]]:
    """The tokens as they are printed, and the columns taken once each has a space after it."""
    text = "".join(tokens)
    shown = list(tokens if text.isprintable() else map(printable, tokens))
    sizes = accumulate(map(len if text.isascii() else columns, shown))
    return shown, list(map(add, sizes, count(1)))


def marked_roles(result: Result, method: str | None) -> str:
    """The sentence on one line, as in "The [S dog] [V barked] ."."""
    tokens, roles = result.tokens, result.roles(method)
    if roles is None:
        return printable(f"{' '.join(tokens)}  ({failure(result)})") if tokens else ""
    for mark, positions in zip("SV", roles, strict=True):
        for position in positions:
            tokens[position] = f"[{mark} {tokens[position]}]"
    return printable(" ".join(tokens))


def roles_as_json(result: Result, method: str | None) -> str:
    subjects, verbs = result.roles(method) or (None, None)
    return encode_json({"tokens": result.tokens, "subjects": subjects, "verbs": verbs})
