"""Unsaved text, kept in one file of the project, since a browser keeps it only for one port."""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping

import attrs
import cattrs

from cdpc.errors import InputError
from cdpc.files import read_text, replacing
from cdpc.playground.project import Project

UNSAVED_FILE = ".cdpc-unsaved.json"


@attrs.frozen
class Unsaved:
    text: str | None
    """None once it is saved or given up."""
    base: str
    """The version on disk that the edits started from."""
    time: float
    """By the browser's clock."""


class UnsavedTexts:
    """The file exists only while something is unsaved."""

    def __init__(self, project: Project) -> None:
        self.project, self.path = project, project.root / UNSAVED_FILE
        self._lock = threading.Lock()

    def read(self) -> dict[str, Unsaved]:
        self.project.check_inside(self.path)
        if not self.path.exists():
            return {}
        try:
            return cattrs.structure(json.loads(read_text(self.path)), dict[str, Unsaved])
        except (ValueError, cattrs.BaseValidationError, AttributeError):
            cause = "this file of unsaved edits is damaged; take what you need, and delete it"
            raise InputError(UNSAVED_FILE, None, cause) from None

    def update(self, changes: Mapping[str, Unsaved]) -> None:
        """A change may come late, from a page that was cut off, and then a newer text stays."""
        with self._lock:
            before = self.read()
            newer = {n: new for n, new in changes.items() if new.time >= before.get(n, new).time}
            kept = {name: each for name, each in (before | newer).items() if each.text is not None}
            if kept == before:
                return
            if not kept:
                return self.path.unlink()
            with replacing(self.path) as draft:
                draft.chmod(0o600)  # the text may be that of a private file
                draft.write_text(json.dumps(cattrs.unstructure(kept)), encoding="utf-8")
