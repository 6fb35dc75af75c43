"""Which files to check, and in which format."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from cdpc.errors import InputError
from cdpc.tools.linting.settings import Settings

MARKDOWN_SUFFIXES, TEXT_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd"), (".txt", ".text")
_NOT_PROSE = (
    *(".*", "node_modules", "site-packages", "*.egg-info", "*.dist-info"),
    *("*requirements*.txt", "constraints*.txt", "CMakeLists.txt", "robots.txt"),
)


def format_of(name: str) -> str:
    return "markdown" if name.lower().removesuffix(".gz").endswith(MARKDOWN_SUFFIXES) else "text"


def files_below(folder: Path, settings_for: Callable[[Path], Settings]) -> Iterator[Path]:
    """Its Markdown and text files, in order. Links to folders are not followed."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(folder, None, error.strerror or str(error)) from None
    for path in paths:
        if any(map(path.match, _NOT_PROSE)) or settings_for(folder).excludes(path):
            continue
        if os.path.isdir(path) and not path.is_symlink():
            yield from files_below(path, settings_for)
        elif path.suffix.lower() in MARKDOWN_SUFFIXES + TEXT_SUFFIXES and os.path.isfile(path):
            yield path
