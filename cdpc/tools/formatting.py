"""Formatting the grammar files of a project."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text, rewrite
from cdpc.language.formatter import format_text
from cdpc.language.locations import (
    BUNDLE,
    GRAMMARS_FOLDER,
    SUFFIX,
    files_in,
    find_source,
    grammars_in,
    working_project,
)
from cdpc.tools.imports import read_files


def format_file(path: Path, *, check: bool = False) -> bool:
    """Whether the layout had to change. With `check`, or on an error, nothing is written."""
    text = read_text(path)
    if format_text(text, str(path)) == text:
        return False
    if not check:
        rewrite(path, text, format_text)
    return True


def files_to_format(names: Sequence[str | Path] = ()) -> list[Path]:
    """The named grammars, or the project's, and what they import from their own project."""
    grammars = [path for name in names for path in _named(name)] or grammars_in(working_project())
    if not grammars:
        raise CdpcError(f"there is no ./{GRAMMARS_FOLDER}/*{SUFFIX}; name a grammar file")
    found: dict[Path, Path] = {}
    for grammar in grammars:
        for file in read_files(grammar):
            if file == grammar or _share_a_project(grammar.resolve(), file.resolve()):
                found.setdefault(file.resolve(), file)
    return list(found.values())


def _named(name: str | Path) -> list[Path]:
    given = Path(name)
    if given.is_dir() and (inside := grammars_in(given) or files_in(given)):
        return inside
    if given.is_dir() and not (given.name and Path(GRAMMARS_FOLDER, f"{name}{SUFFIX}").is_file()):
        raise InputError(given, None, f"the folder has no {SUFFIX} file")
    path = find_source(name)
    if path != given and path.is_absolute():  # a name that only the bundle knows
        raise CdpcError(f"{name} is bundled with cdpc, and is not this project's to format")
    return [path]


def _share_a_project(grammar: Path, file: Path) -> bool:
    bundled = BUNDLE / GRAMMARS_FOLDER  # may lie inside the project, in its virtual environment
    if file.is_relative_to(bundled):
        return grammar.is_relative_to(bundled)
    homes = [folder.parent for folder in grammar.parents[:2] if folder.name == GRAMMARS_FOLDER]
    return file.is_relative_to(homes[0] if homes else grammar.parent)
