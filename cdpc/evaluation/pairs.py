"""Minimal pairs, as in BLiMP: a good sentence, and a bad one much like it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.evaluation.suites import rejection
from cdpc.streams import Source, read_lines, source_name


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
    tally = Tally()
    for pair in pairs:
        good, bad = rejection(parser, pair.good), rejection(parser, pair.bad)
        right = {"good_accepted": good is None, "bad_rejected": bad is not None}
        tally.add(pair.paradigm, pairs=1, both=all(right.values()), **right)
        if good is not None:
            tally.misses.append(Miss(pair.place, pair.good, good))
        if bad is None:
            tally.misses.append(Miss(pair.place, pair.bad, "accepted"))
    shares = dict.fromkeys(["good_accepted", "bad_rejected", "both"], "pairs")
    return tally.report("paradigm", {"pairs": None, **shares}, sort=True)
