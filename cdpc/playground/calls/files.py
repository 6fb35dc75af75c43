"""Listing, opening and saving files."""

from __future__ import annotations

from difflib import unified_diff
from pathlib import Path

import attrs

from cdpc.api.load import DEFAULT_GRAMMAR
from cdpc.errors import CdpcError
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, SUFFIX, digest
from cdpc.playground.answers import Json
from cdpc.playground.copying import copy_bundled
from cdpc.playground.project import Project, has_rules
from cdpc.playground.unsaved import Unsaved, UnsavedTexts


class FileCalls:
    def __init__(self, project: Project, first: Path | None) -> None:
        self.project, self.store = project, UnsavedTexts(project)
        self._first = None if first is None else project.name_of(first)
        self._listed: tuple[str, list[str]] = "", []

    def watch(self, names: list[str]) -> Json:
        """The grammars, each kind with its default first, and the versions of the named files.

        `revision` changes with any file that those grammars may depend on.
        """
        versions = {name: self._version(name) for name in filter(None, [self._first, *names])}
        revision = self.project.revision(filter(versions.get, versions))
        if self._listed[0] != revision:  # telling a part from a grammar may take a compile
            self._listed = revision, self._grammars()
        grammars = self._listed[1]
        return {
            "project": str(self.project.root),
            "revision": revision,
            "first": self._first,
            "rules": [name for name in grammars if has_rules(name)],
            "context_free": [name for name in grammars if not has_rules(name)],
            "versions": versions,
        }

    def open(self, name: str) -> Json:
        text = self.project.read(name)
        return {"text": text, "version": digest(text)}

    def save(self, name: str, text: str, version: str) -> Json:
        return {"name": self.project.save(name, text, version), "version": digest(text)}

    def copy(self, name: str, target: str, edits: dict[str, str]) -> Json:
        """`copies` has the new name of each of the bundled grammar's files."""
        return {"copies": copy_bundled(self.project, name, target, edits)}

    def difference(self, name: str, text: str) -> Json:
        """The lines that saving the text would remove (-) and add (+)."""
        lines = unified_diff(self.project.read(name).split("\n"), text.split("\n"), lineterm="")
        return {"lines": list(lines)[2:]}

    def unsaved(self) -> Json:
        return {name: attrs.asdict(each) for name, each in self.store.read().items()}

    def keep_unsaved(self, changes: dict[str, Unsaved]) -> Json:
        self.store.update(changes)
        return {}

    def _grammars(self) -> list[str]:
        """The project's come before the bundled ones."""
        project = self.project
        default = project.name_of(BUNDLE / GRAMMARS_FOLDER / f"{DEFAULT_GRAMMAR}{SUFFIX}")
        first = [self._first] if self._first and self._version(self._first) else []
        names = project.grammars()
        own = [name for name in names if not project.is_bundled(project.path_of(name))]
        return list(dict.fromkeys([*first, *own, default, *names]))

    def _version(self, name: str) -> str | None:
        try:
            return digest(self.project.read(name))
        except CdpcError:
            return None
