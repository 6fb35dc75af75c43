"""Standard output and standard error, whether they are a terminal, a pipe or a file."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cdpc.errors import InputError
from cdpc.printing.output import PIPE_WIDTH, Output
from cdpc.trees.terminal import printable


def _write(text: str) -> None:
    """Print at once, in UTF-8. Programs get the exact text, and terminals no control codes."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        raise
    except OSError as error:
        _discard_output()
        raise InputError("<stdout>", None, f"cannot write: {error.strerror}") from None


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _warn_about(sentence: int | None, message: str) -> None:
    place = "" if sentence is None else f"sentence {sentence}: "
    print(printable(place + message), file=sys.stderr, flush=True)


def _width() -> int:
    return max(20, shutil.get_terminal_size().columns) if sys.stdout.isatty() else PIPE_WIDTH


CONSOLE = Output(_write, _warn_about, _width)
write_line, write_lines, warn = CONSOLE.write_line, CONSOLE.write_lines, CONSOLE.warn


def warn_of_faulty_tree(fault: InputError) -> None:
    warn(f"{fault}; the tree is left out")


@contextmanager
def ending_quietly() -> Iterator[None]:
    """Exit with status 0 and no message when the output pipe is closed."""
    try:
        yield
    except BrokenPipeError:
        sys.exit(0)
