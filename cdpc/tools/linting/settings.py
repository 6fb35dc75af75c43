"""The table `[tool.cdpc.lint]` of a pyproject.toml."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from cdpc.checker import mismatches, problem
from cdpc.checker.kinds import KINDS
from cdpc.errors import InputError
from cdpc.files import read_text

ALL_KINDS = frozenset(
    {*KINDS, *mismatches.KINDS, problem.NO_RULE, problem.UNKNOWN_WORD, problem.LIMIT}
)
_KEYS = "ignore", "exclude"


class Settings(NamedTuple):
    ignore: frozenset[str] = frozenset()
    exclude: tuple[str, ...] = ()
    folder: Path = Path("/")
    """That of the pyproject.toml."""

    def excludes(self, path: Path) -> bool:
        """Whether a pattern fits the name, or the path from the folder."""
        names = path.name, Path(os.path.relpath(path, self.folder)).as_posix()
        return any(fnmatch(name, each.rstrip("/")) for each in self.exclude for name in names)


def checked_kinds(names: Iterable[str], source: str | Path, line: int | None) -> frozenset[str]:
    kinds = frozenset(names)
    if unknown := sorted(kinds - ALL_KINDS):
        known = ", ".join(sorted(ALL_KINDS))
        raise InputError(source, line, f"{unknown[0]!r} is no kind of fault; the kinds are {known}")
    return kinds


def settings_for(folder: Path) -> Settings:
    """From the nearest pyproject.toml that has the table, in this folder or above it."""
    folder = Path(os.path.abspath(folder))
    for file in (each / "pyproject.toml" for each in (folder, *folder.parents)):
        if os.path.isfile(file) and (table := _table(file)) is not None:
            return _settings(table, file)
    return Settings()


def _table(file: Path) -> Any:
    try:
        return tomllib.loads(read_text(file)).get("tool", {}).get("cdpc", {}).get("lint")
    except tomllib.TOMLDecodeError as error:
        raise InputError(file, None, f"this is not valid TOML: {error}") from None
    except AttributeError:
        raise InputError(file, None, "tool.cdpc must be a table") from None


def _settings(table: Any, file: Path) -> Settings:
    if not isinstance(table, dict) or table.keys() - _KEYS:
        raise InputError(file, None, f"[tool.cdpc.lint] takes only {' and '.join(_KEYS)}")
    for key, value in table.items():
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise InputError(file, None, f"tool.cdpc.lint.{key} must be a list of strings")
    ignore = checked_kinds(table.get("ignore", ()), file, None)
    return Settings(ignore, tuple(table.get("exclude", ())), file.parent)
