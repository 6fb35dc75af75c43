"""The files that the playground may touch: the project's and, for reading, the bundled grammars."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from cdpc.api.load import CONTEXT_FREE_SUFFIXES
from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text, rewrite, write_atomically
from cdpc.language.diagnostics import Span, fault
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, SUFFIX, digest, grammars_in
from cdpc.language.tokens import saved_like
from cdpc.machine.net_file import NET_FILE
from cdpc.program.folders import GENERATED_FOLDER
from cdpc.tools.imports import stamps
from cdpc.tools.project import project_grammars
from cdpc.tools.testing.corpus import SUFFIX as CORPUS_SUFFIX

BUNDLED = "bundled:"
SUFFIXES = (SUFFIX, *CONTEXT_FREE_SUFFIXES)
_EDITED = (*SUFFIXES, CORPUS_SUFFIX)
_READ = (*_EDITED, ".tsv", ".json", Path(NET_FILE).suffix)
_BUNDLED_GRAMMARS = (BUNDLE / GRAMMARS_FOLDER).resolve()
_SAVING = threading.Lock()


class Outside(CdpcError):
    """A path leads out of the project."""


class Conflict(CdpcError):
    """A save would overwrite text that the editor has not seen."""


class Project:
    """The page knows a file by its name: its path from the root, or `bundled:` and a path."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def is_bundled(self, path: Path) -> bool:
        """An installed cdpc is no part of the project, even in an environment inside it."""
        return self.root != BUNDLE and _real(path).is_relative_to(_BUNDLED_GRAMMARS)

    def holds(self, path: Path) -> bool:
        return _real(path).is_relative_to(self.root)

    def can_read(self, path: Path) -> bool:
        return self.holds(path) or self.is_bundled(path)

    def check_inside(self, path: Path) -> None:
        """For whatever is to be written, and for the files that are no grammars."""
        if not self.holds(path) or self.is_bundled(path):
            raise Outside(f"{path.name} would be outside the project")

    def name_of(self, path: Path) -> str:
        """One name for each file, whatever links lead to it."""
        if self.is_bundled(path):
            return BUNDLED + _real(path).relative_to(_BUNDLED_GRAMMARS).as_posix()
        if not self.holds(path):
            raise Outside(f"{path} is outside the project; run cdpc serve in its folder")
        return _real(path).relative_to(self.root).as_posix()

    def path_of(self, name: str) -> Path:
        if "\0" in name or Path(name).suffix.lower() not in _EDITED:
            raise CdpcError(f"{name!r} is not a grammar or corpus file ({', '.join(_EDITED)})")
        folder = _BUNDLED_GRAMMARS if name.startswith(BUNDLED) else self.root
        # Resolved here and again in the check, since one pass stops resolving at a loop of links.
        path = _real(folder / name.removeprefix(BUNDLED))
        if not self.can_read(path):
            raise Outside(f"{name} is outside the project")
        return path

    def grammars(self) -> list[str]:
        """Those in ./grammars and in the root, and then the bundled ones."""
        folders = (self.root / GRAMMARS_FOLDER, self.root, _BUNDLED_GRAMMARS)
        paths = (path for f in folders if self.can_read(f) for path in sorted(f.glob("[!.]*")))
        files = (path for path in paths if self.can_read(path) and os.path.isfile(path))
        parts = set(grammars_in(self.root)).difference(project_grammars(self.root, self.read_file))
        names = dict.fromkeys(self.name_of(file) for file in files if file not in parts)
        return [name for name in names if Path(name).suffix.lower() in SUFFIXES]

    def check_exists(self, name: str) -> None:
        if not os.path.isfile(self.path_of(name)):
            raise InputError(name, None, "no such grammar file")

    def read(self, name: str) -> str:
        self.check_exists(name)
        return read_text(self.path_of(name))

    def read_file(self, path: Path, edits: Mapping[str, str] | None = None) -> str:
        """For the compiler, which follows imports. `edits` has unsaved text, by name."""
        if not self.can_read(path):
            message = "this file is outside the project, and the playground reads only inside"
            remedy = "move the file into the project, or serve a folder that holds both"
            raise fault("outside-project", Span(str(path), 1, 1, 1), message, remedy)
        text = (edits or {}).get(self.name_of(path))
        return read_text(path) if text is None else text

    def save(self, name: str, text: str, version: str) -> str:
        """Make the file, or write over the text whose digest is `version`. Returns its name."""
        path = self.path_of(name)
        self.check_inside(path)
        with _SAVING:
            if not os.path.lexists(path):
                write_atomically(path, text.encode())
            elif digest(old := self.read(name)) == version:
                rewrite(path, old, lambda content: saved_like(content, text))
            elif version:
                raise Conflict(f"{name} has changed on disk since it was opened; it was not saved")
            else:
                raise Conflict(f"{name} exists; choose another name")
        return self.name_of(path)

    def revision(self, names: Iterable[str]) -> str:
        """It changes with the grammars, tables, tests and nets, the named files' included."""
        paths = [path for path in map(self.path_of, names) if not self.is_bundled(path)]
        patterns = {self.root: "*", self.root / GENERATED_FOLDER: f"*/{NET_FILE}"}
        patterns |= {path.parent: "*" for path in paths}
        patterns |= {path.with_suffix(""): "**/*" for path in paths}
        patterns[self.root / GRAMMARS_FOLDER] = "**/*"
        files = set[Path]()
        for folder in filter(self.holds, patterns):
            with suppress(OSError):  # it is being moved or deleted
                files.update(f for f in folder.glob(patterns[folder]) if _is_read(f))
        return digest(repr(stamps(sorted(files))))


def has_rules(name: str) -> bool:
    return Path(name).suffix.lower() == SUFFIX


def _is_read(file: Path) -> bool:
    return file.suffix.lower() in _READ and not file.name.startswith(".")


def _real(path: Path) -> Path:
    """Unlike `resolve`, this raises nothing for a loop of links."""
    return Path(os.path.realpath(path))
