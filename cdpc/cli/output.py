"""Writing to standard output and standard error, whatever is at the other end."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cdpc.errors import InputError
from cdpc.trees.terminal import printable

INTERRUPTED = 130


def write_lines(lines: Iterable[str]) -> None:
    """Print at once, in UTF-8. Programs get the exact text, and terminals no control codes."""
    text = "".join([f"{line}\n" for line in lines])
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        _discard_output()
        raise InputError("<stdout>", None, f"cannot write: {error.strerror}") from None


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def terminal_width() -> int:
    """The terminal's width; 80 in a pipe, so that saved output is the same everywhere."""
    import shutil

    return max(20, shutil.get_terminal_size().columns) if sys.stdout.isatty() else 80


@contextmanager
def ending_quietly() -> Iterator[None]:
    """Exit without a message on Ctrl-C, or when the reader of the output has had enough."""
    try:
        yield
    except BrokenPipeError:
        _discard_output()
        sys.exit(0)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
