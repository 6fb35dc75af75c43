"""Between the protocol's URIs and code units, and the compiler's paths and characters."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from cdpc.language.diagnostics import Span
from cdpc.language.locations import SUFFIX


def path_of(uri: str) -> Path:
    """A document that is no file, such as a new one, counts as lying in the working folder."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path or f".{quote(uri, safe='')[-100:]}{SUFFIX}").resolve()


def column_of(codec: PositionCodec, line: str, units: int) -> int:
    return bisect_right(list(accumulate(map(codec.client_num_units, line))), units)


def range_in(codec: PositionCodec, line: str, number: int, start: int, end: int) -> types.Range:
    first, last = (codec.client_num_units(line[:column]) for column in (start, end))
    return types.Range(types.Position(number, first), types.Position(number, last))


def range_of(codec: PositionCodec, span: Span) -> types.Range:
    start = span.column - 1
    return range_in(codec, span.line_text, span.line - 1, start, start + span.length)
