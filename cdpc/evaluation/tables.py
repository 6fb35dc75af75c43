"""Reading tab-separated files that have a header."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from cdpc.errors import InputError
from cdpc.streams import Source, read_lines, source_name

# Only a whole field is unquoted: `csv` would eat the quotes of `"Go," he said.`
_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*)"')


def read_rows(source: Source, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row after its line number, keyed by the header's names in lower case."""
    name = source_name(source)
    rows = ((number, _fields(line)) for number, line in read_lines(source))
    rows = ((number, fields) for number, fields in rows if any(fields))
    number, header = next(rows, (1, []))
    header = [column.lower() for column in header]
    if any(header.count(column) != 1 for column in required):
        cause = f"expected a header with the tab-separated columns {', '.join(required)}"
        raise InputError(name, number, cause)
    is_empty = True
    for number, fields in rows:
        row = dict(zip(header, fields, strict=False))
        if any(fields[len(header) :]):
            raise InputError(name, number, "the row has more columns than the header")
        if missing := [column for column in required if not row.get(column)]:
            raise InputError(name, number, f"the row has no {missing[0]}")
        is_empty = False
        yield number, row
    if is_empty:
        raise InputError(name, None, "there are no rows under the header")


def whole_number(field: str) -> str:
    """Without the `.0` that pandas and spreadsheets add."""
    return re.sub(r"(?<=\d)[.,]0+$", "", field)


def _fields(line: str) -> list[str]:
    fields = [field.strip() for field in line.split("\t")]
    return [
        match[1].replace('""', '"').strip() if (match := _QUOTED.fullmatch(field)) else field
        for field in fields
    ]
