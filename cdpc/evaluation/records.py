"""Gold data in JSON Lines."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cdpc.errors import InputError
from cdpc.streams import Source, read_lines, source_name


def read_records(
    source: Source, contents: str, sentences: Sequence[str]
) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """The file, line and object of each record in a file or folder. `sentences` are needed keys."""
    is_empty = True
    for file in _files(source):
        name = source_name(file)
        for number, line in read_lines(file):
            if line.strip():
                is_empty = False
                yield name, number, _read_record(line, name, number, sentences)
    if is_empty:
        raise InputError(source_name(source), None, f"no {contents} found; expected .jsonl files")


def _files(source: Source) -> list[Source]:
    if not Path(source).is_dir():
        return [source]
    files = sorted(Path(source).glob("[!.]*"))
    return [file for file in files if file.name.lower().endswith((".jsonl", ".jsonl.gz"))]


def _read_record(line: str, name: str, number: int, sentences: Sequence[str]) -> Any:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(name, number, "expected one JSON object a line") from None
    for key in sentences:
        if not (isinstance(record, dict) and isinstance(record.get(key), str)):
            raise InputError(name, number, f"expected an object with the string {key}")
        if not record[key].strip():
            raise InputError(name, number, f"{key} is empty")
    return record
