"""Acceptability suites: sentences marked as grammatical or not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, tee

import attrs

from cdpc.api.batching import full_batches
from cdpc.api.parser import DEFAULT_BATCH_SIZE, Parser
from cdpc.errors import InputError
from cdpc.evaluation.report import Miss, Report, Tally, why_rejected
from cdpc.evaluation.tables import read_rows, whole_number
from cdpc.streams import Source, source_name
from cdpc.text.splitter import split_sentences


@attrs.frozen
class Item:
    place: str
    text: str
    is_grammatical: bool
    phenomenon: str


def read_suite(source: Source) -> Iterator[Item]:
    """Tab-separated `sentence`, `wf` (1 grammatical, 0 not) and, optionally, `phenomena`."""
    name = source_name(source)
    for number, row in read_rows(source, ("wf", "sentence")):
        row["wf"] = whole_number(row["wf"])
        if row["wf"] not in ("0", "1"):
            cause = f"wf is 1 (grammatical) or 0 (not), but here it is {row['wf'][:20]!r}"
            raise InputError(name, number, cause)
        phenomenon = row.get("phenomena") or "(none)"
        yield Item(f"{name}:{number}", row["sentence"], row["wf"] == "1", phenomenon)


def rejections(parser: Parser, texts: Iterable[str]) -> Iterator[str | None]:
    """Why the first rejected sentence of each text fails, or None if all are accepted."""
    split = (split_sentences(text, parser.listed_words) for text in texts)
    for batch in full_batches(split, DEFAULT_BATCH_SIZE):
        results = parser.pipe([sentence for sentences in batch for sentence in sentences])
        for sentences in batch:
            own = list(islice(results, len(sentences)))
            yield next(filter(None, map(why_rejected, own)), None)


def evaluate_suite(parser: Parser, items: Iterable[Item]) -> Report:
    """The share of grammatical items accepted and of the others rejected, by phenomenon."""
    tally = Tally()
    items, to_parse = tee(items)
    for item, cause in zip(items, rejections(parser, (i.text for i in to_parse)), strict=True):
        if item.is_grammatical:
            tally.add(item.phenomenon, grammatical=1, accepted=cause is None)
        else:
            tally.add(item.phenomenon, ungrammatical=1, rejected=cause is not None)
        if (cause is None) != item.is_grammatical:
            tally.misses.append(Miss(item.place, item.text, cause or "accepted"))
    good = {"grammatical": None, "accepted": "grammatical"}
    bad = {"ungrammatical": None, "rejected": "ungrammatical"}
    return tally.report("phenomenon", good | bad, sort=True)
