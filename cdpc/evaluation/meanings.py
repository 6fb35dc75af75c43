"""Whole meanings against gold ones."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.evaluation.records import read_records
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.streams import Source


@attrs.frozen
class MeaningItem:
    file: str
    line: int
    text: str
    meaning: Any
    """None for a sentence that should have no meaning."""


def read_meaning_items(source: Source) -> Iterator[MeaningItem]:
    """A JSON Lines file, or a folder of them, with `text` and `meaning`."""
    for file, line, record in read_records(source, "meanings", ["text"]):
        if "meaning" not in record:
            raise InputError(file, line, "expected an object with a meaning, which may be null")
        yield MeaningItem(file, line, record["text"], record["meaning"])


def comparable(meaning: Any) -> Any:
    """The meaning with its lists sorted, and without its false, null and empty fields."""
    if isinstance(meaning, list):
        return sorted(map(comparable, meaning), key=_as_json)
    if isinstance(meaning, dict):
        fields = ((key, comparable(value)) for key, value in meaning.items())
        return {key: value for key, value in fields if value or _is_number(value)}
    return int(meaning) if isinstance(meaning, float) and meaning.is_integer() else meaning


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _as_json(meaning: Any) -> str:
    return json.dumps(meaning, sort_keys=True, ensure_ascii=False)


def evaluate_meanings(parser: Parser, items: Iterable[MeaningItem]) -> Report:
    """How often the meaning, sure or else repaired, is the gold one, by file."""
    tally = Tally()
    for item in items:
        result = parser.parse(item.text)
        sure, repaired = result.meaning is not None, result.repaired_meaning is not None
        found = _as_json(comparable(result.meaning if sure else result.repaired_meaning))
        wanted = _as_json(comparable(item.meaning))
        right = found == wanted
        tally.add(item.file, sentences=1, right=right, sure=sure, repaired=repaired)
        tally.add(item.file, right_of_sure=right and sure)
        if not right:
            place = f"{item.file}:{item.line}"
            tally.misses.append(Miss(place, item.text, f"{found} instead of {wanted}"))
    shares = dict.fromkeys(["right", "sure", "repaired"], "sentences")
    return tally.report("file", {"sentences": None, **shares, "right_of_sure": "sure"})
