"""Writing to standard output and standard error, whatever is at the other end."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TextIO

import attrs

from cdpc.errors import InputError
from cdpc.trees.terminal import printable

INTERRUPTED = 130


@attrs.define
class Capture:
    """Takes the place of both streams in a worker."""

    stream: TextIO
    width: int
    most_warnings: int = sys.maxsize
    warnings: list[tuple[int | None, str]] = attrs.Factory(list)
    """Each after its sentence's number, if it has one."""
    left_out: int = 0


_capture: ContextVar[Capture | None] = ContextVar("capture", default=None)


@contextmanager
def capturing(capture: Capture) -> Iterator[None]:
    """For this thread alone, since a cluster's worker may run several tasks at once."""
    token = _capture.set(capture)
    try:
        yield
    finally:
        _capture.reset(token)


def write_lines(lines: Iterable[str]) -> None:
    write_text("".join([f"{line}\n" for line in lines]))


def write_text(text: str) -> None:
    """Print at once, in UTF-8. Programs get the exact text, and terminals no control codes."""
    if capture := _capture.get():
        capture.stream.write(text)
        return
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
    warn_about(None, message)


def warn_about(sentence: int | None, message: str) -> None:
    if (capture := _capture.get()) is None:
        place = "" if sentence is None else f"sentence {sentence}: "
        print(printable(place + message), file=sys.stderr, flush=True)
    elif len(capture.warnings) < capture.most_warnings:
        capture.warnings.append((sentence, message))
    else:
        capture.left_out += 1


def terminal_width() -> int:
    """The terminal's width; 80 in a pipe, so that saved output is the same everywhere."""
    import shutil

    if capture := _capture.get():
        return capture.width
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


def warn_of_faulty_tree(fault: InputError) -> None:
    warn(f"{fault}; the tree is left out")
