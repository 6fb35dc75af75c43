"""The exceptions that cdpc raises on purpose."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

EXTRAS = {
    "dask": ["dask[distributed]>=2024.12"],
    "lsp": ["pygls>=2"],
    "nltk": ["nltk>=3.9"],
    "onnx": ["onnx>=1.16", "onnxruntime>=1.18"],
    "serve": ["django>=5.2", "django-ace>=1.44,<2", "waitress>=3.0.2"],
    "spacy": ["spacy>=3.8"],
    "teach": ["torch>=2.6,<3", "transformers>=4.45"],
    "torch": ["torch>=2.6,<3"],
    "words": ["lemminflect==0.2.3"],
}
"""As in pyproject.toml. Hints name these packages, since pip cannot find cdpc by its name."""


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
        command = shlex.join(["pip", "install", *EXTRAS[extra]])
        cause = f"this needs {error.name}, for cdpc's extra `{extra}`"
        raise CdpcError(f"{cause}; run: {command}") from None
