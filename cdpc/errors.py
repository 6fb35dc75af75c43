"""The exceptions that cdpc raises on purpose."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class CdpcError(Exception):
    """Base of all cdpc errors. The message is written for the user and needs no traceback."""


class InputError(CdpcError):
    """A fault in a file or stream, with the place where it was found."""

    def __init__(self, source: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source = str(source)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.cause}"


class CheckFailed(CdpcError):
    """The input was sound, but a proof, test or check on it failed."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional library: says how to install it if it is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"install cdpc with its extra `{extra}`, as in `pip install '.[{extra}]'`"
        raise CdpcError(f"this needs {error.name}; {advice}") from None
