"""Minimal pairs, as in BLiMP: a good sentence, and a bad one much like it."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.evaluation.report import Figures, Miss, Report
from cdpc.evaluation.suites import rejection
from cdpc.streams import Source, read_lines, source_name
from cdpc.trees.scoring import percent


@attrs.frozen
class Pair:
    place: str
    good: str
    bad: str
    paradigm: str


def read_pairs(source: Source) -> Iterator[Pair]:
    """A JSON Lines file, or a folder of them, with `sentence_good` and `sentence_bad`."""
    is_empty = True
    for file in _files(source):
        for number, line in read_lines(file):
            if line.strip():
                is_empty = False
                yield _read_pair(line, source_name(file), number)
    if is_empty:
        raise InputError(source_name(source), None, "no pairs found; expected .jsonl files")


def _files(source: Source) -> list[Source]:
    if not Path(source).is_dir():
        return [source]
    files = sorted(Path(source).glob("[!.]*"))
    return [file for file in files if file.name.lower().endswith((".jsonl", ".jsonl.gz"))]


def _read_pair(line: str, name: str, number: int) -> Pair:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(name, number, "expected one JSON object a line") from None
    for key in ("sentence_good", "sentence_bad"):
        if not (isinstance(record, dict) and isinstance(record.get(key), str)):
            raise InputError(name, number, f"expected an object with the string {key}")
        if not record[key].strip():
            raise InputError(name, number, f"{key} is empty")
    paradigm = str(record.get("UID") or Path(name).stem)
    return Pair(f"{name}:{number}", record["sentence_good"], record["sentence_bad"], paradigm)


def evaluate_pairs(parser: Parser, pairs: Iterable[Pair]) -> Report:
    """The share of pairs with the good sentence accepted and the bad one rejected, by paradigm."""
    outcomes: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
    misses = []
    for pair in pairs:
        good, bad = rejection(parser, pair.good), rejection(parser, pair.bad)
        outcomes[pair.paradigm][good is None, bad is not None] += 1
        if good is not None:
            misses.append(Miss(pair.place, pair.good, good))
        if bad is None:
            misses.append(Miss(pair.place, pair.bad, "accepted"))
    groups = {name: _figures(outcomes[name]) for name in sorted(outcomes)}
    return Report("paradigm", groups, _figures(sum(outcomes.values(), Counter())), misses)


def _figures(outcomes: Counter[tuple[bool, bool]]) -> Figures:
    pairs, both = outcomes.total(), outcomes[True, True]
    return {
        "pairs": pairs,
        "good_accepted": percent(both + outcomes[True, False], pairs),
        "bad_rejected": percent(both + outcomes[False, True], pairs),
        "both": percent(both, pairs),
    }
