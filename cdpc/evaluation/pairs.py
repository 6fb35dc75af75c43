"""Minimal pairs, as in BLiMP: a good sentence, and a bad one much like it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

import attrs

from cdpc.api.parser import Parser
from cdpc.evaluation.records import read_records
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.evaluation.suites import rejections
from cdpc.streams import Source


@attrs.frozen
class Pair:
    place: str
    good: str
    bad: str
    paradigm: str


def read_pairs(source: Source) -> Iterator[Pair]:
    """A JSON Lines file, or a folder of them, with `sentence_good` and `sentence_bad`."""
    for name, line, record in read_records(source, "pairs", ["sentence_good", "sentence_bad"]):
        paradigm = str(record.get("UID") or Path(name).stem)
        yield Pair(f"{name}:{line}", record["sentence_good"], record["sentence_bad"], paradigm)


def evaluate_pairs(parser: Parser, pairs: Iterable[Pair]) -> Report:
    """The share of pairs with the good sentence accepted and the bad one rejected, by paradigm."""
    tally = Tally()
    pairs, to_parse = tee(pairs)
    causes = rejections(parser, (text for pair in to_parse for text in (pair.good, pair.bad)))
    for pair, good, bad in zip(pairs, causes, causes, strict=True):
        right = {"good_accepted": good is None, "bad_rejected": bad is not None}
        tally.add(pair.paradigm, pairs=1, both=all(right.values()), **right)
        if good is not None:
            tally.misses.append(Miss(pair.place, pair.good, good))
        if bad is None:
            tally.misses.append(Miss(pair.place, pair.bad, "accepted"))
    shares = dict.fromkeys(["good_accepted", "bad_rejected", "both"], "pairs")
    return tally.report("paradigm", {"pairs": None, **shares}, sort=True)
