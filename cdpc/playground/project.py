"""The files that the playground may touch: the project's and, for reading, the bundled grammars."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from pathlib import Path

from cdpc.api.load import CONTEXT_FREE_SUFFIXES
from cdpc.errors import CdpcError, InputError
from cdpc.files import read_text, rewrite, write_atomically
from cdpc.language.diagnostics import Span, fault
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, SUFFIX, digest, grammars_in
from cdpc.language.tokens import saved_like
from cdpc.tools.project import project_grammars

BUNDLED = "bundled:"
SUFFIXES = (SUFFIX, *CONTEXT_FREE_SUFFIXES)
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

    def name_of(self, path: Path) -> str:
        """One name for each file, whatever links lead to it."""
        if self.is_bundled(path):
            return BUNDLED + _real(path).relative_to(_BUNDLED_GRAMMARS).as_posix()
        if not self.holds(path):
            raise Outside(f"{path} is outside the project; run cdpc serve in its folder")
        return _real(path).relative_to(self.root).as_posix()

    def path_of(self, name: str) -> Path:
        if "\0" in name or Path(name).suffix.lower() not in SUFFIXES:
            raise CdpcError(f"{name!r} is not a grammar file ({', '.join(SUFFIXES)})")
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

    def read(self, name: str) -> str:
        path = self.path_of(name)
        if not os.path.isfile(path):
            raise InputError(name, None, "no such grammar file")
        return read_text(path)

    def read_file(self, path: Path, edits: Mapping[str, str] | None = None) -> str:
        """For the compiler, which follows imports. `edits` has unsaved text, by name."""
        if not self.can_read(path):
            message = "this file is outside the project, and the playground reads only inside"
            remedy = "move the file into the project, or serve a folder that holds both"
            raise fault("outside-project", Span(str(path), 1, 1, 1), message, remedy)
        text = (edits or {}).get(self.name_of(path))
        return read_text(path) if text is None else text

    def save(self, name: str, text: str, version: str) -> str:
        """Write over the text whose digest is `version`, and return the name that was written.

        A bundled grammar is saved as a new file in ./grammars.
        """
        path = self.path_of(name)
        with _SAVING:
            if self.is_bundled(path):
                return self._save_copy(path, text)
            old = self.read(name)
            if digest(old) != version:
                raise Conflict(f"{name} has changed on disk since it was opened; it was not saved")
            rewrite(path, old, lambda content: saved_like(content, text))
            return name

    def _save_copy(self, original: Path, text: str) -> str:
        copy = self.root / GRAMMARS_FOLDER / original.name
        if not self.holds(copy):
            raise Outside(f"{GRAMMARS_FOLDER}/{copy.name} is outside the project")
        if os.path.lexists(copy):
            raise CdpcError(f"the project already has {GRAMMARS_FOLDER}/{copy.name}; edit that")
        write_atomically(copy, text.encode())
        return self.name_of(copy)


def _real(path: Path) -> Path:
    """Unlike `resolve`, this raises nothing for a loop of links."""
    return Path(os.path.realpath(path))
