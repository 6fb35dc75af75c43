"""Reading files and pipes piece by piece, as their text arrives."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from typing import Any

from cdpc.errors import InputError
from cdpc.files import BOM, undecodable, without_nul

STDIN = "-"
BLOCK_BYTES = 1 << 17
MAX_LINE_LENGTH = 10_000_000

Source = str | PathLike[str]
"""A path, which may end in `.gz`, or `-` for standard input."""


def source_name(source: Source) -> str:
    """What messages call a source."""
    return "<stdin>" if os.fspath(source) == STDIN else os.fspath(source)


def read_blocks(source: Source) -> Iterator[str]:
    """UTF-8 text without its BOM and with plain line ends, never waiting to fill a block."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    return _decoded(source, decoder)


def read_exact(source: Source) -> str:
    """The whole text, with its BOM and its own line ends."""
    return "".join(_decoded(source, codecs.getincrementaldecoder("utf-8")()))


def _decoded(
    source: Source, decoder: codecs.IncrementalDecoder | io.IncrementalNewlineDecoder
) -> Iterator[str]:
    line = 1
    try:
        with _open(source) as stream:
            while content := stream.read1(BLOCK_BYTES):
                block = without_nul(decoder.decode(content), source_name(source), line)
                line += block.count("\n")
                yield block
            yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise undecodable(error, source_name(source), line) from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(source_name(source), None, cause) from None


def _open(source: Source) -> AbstractContextManager[Any]:
    path = os.fspath(source)
    if path == STDIN:
        if sys.stdin is None:
            raise OSError("standard input is closed")
        try:  # Python aborts if it exits while a thread waits in the buffer of sys.stdin
            return open(sys.stdin.fileno(), "rb", closefd=False)
        except io.UnsupportedOperation:
            return nullcontext(sys.stdin.buffer)
    return gzip.open(path) if path.lower().endswith(".gz") else open(path, "rb")


def line_batches(
    blocks: Iterable[str], name: str, number: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """The lines that each block completes, without line ends, after the number of the first.

    No BOM is kept, since joining files puts one anywhere.
    """
    unfinished = io.StringIO()
    for block in blocks:
        head, *lines = block.replace(BOM, "").split("\n")
        unfinished.write(head)
        if unfinished.tell() > MAX_LINE_LENGTH:
            raise InputError(name, number, f"the line is over {MAX_LINE_LENGTH:,} characters long")
        if lines:
            complete = [unfinished.getvalue(), *lines[:-1]]
            unfinished = io.StringIO()
            unfinished.write(lines[-1])
            yield number, complete
            number += len(complete)
    if unfinished.tell():
        yield number, [unfinished.getvalue()]


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line of a source, after its number."""
    for first, lines in line_batches(read_blocks(source), source_name(source)):
        yield from enumerate(lines, first)
