"""Compiling a grammar as it stands in the editor, from files inside the project only."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import attrs

from cdpc.compiler.driver import Analysis, analyse
from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, GrammarError, Span, fault
from cdpc.language.locations import SUFFIX, find_import
from cdpc.language.reader import read_syntax
from cdpc.playground.project import Project
from cdpc.tools.imports import Stamp, stamps


@attrs.frozen
class Draft:
    """A grammar's name, and by name the unsaved text of any of its files."""

    grammar: str
    edits: dict[str, str] = attrs.Factory(dict)


@attrs.frozen
class Compilation:
    draft: Draft
    analysis: Analysis | None
    errors: list[Diagnostic]
    files: list[str]
    """The grammar and its imports."""
    stamps: dict[Path, Stamp]
    """Of each file that was read, and of its folder, where a new file may replace an import."""

    def is_current(self, draft: Draft) -> bool:
        """Never after an error, whose cure may be a file that did not exist."""
        return draft == self.draft and stamps(self.stamps) == self.stamps and not self.errors


def compile_draft(project: Project, draft: Draft) -> Compilation:
    path, files = project.path_of(draft.grammar), _Files(project, draft.edits)
    project.read(draft.grammar)  # for its message, if the grammar itself is gone
    try:
        analysis, errors = analyse(path, read=files.read), []
    except GrammarError as error:
        analysis, errors = None, list(error.diagnostics)
    names = [project.name_of(file) for file in files.rule_texts]
    return Compilation(draft, analysis, errors, names, files.stamps)


class _Files:
    """The compiler opens every file through `read`."""

    def __init__(self, project: Project, edits: Mapping[str, str]) -> None:
        self.project, self.edits = project, edits
        self.rule_texts: dict[Path, str] = {}
        self.stamps: dict[Path, Stamp] = {}
        self._unsearched: list[Path] = []
        self._mentions: dict[Path | None, Span] = {}

    def read(self, path: Path) -> str:
        if not self.project.can_read(path):
            message = "this file is outside the project, and the playground reads only inside"
            remedy = "move the file into the project, or serve a folder that holds both"
            raise fault("outside-project", self._mention_of(path), message, remedy)
        self.stamps |= stamps([path, path.parent])
        name = self.project.name_of(path)
        try:
            text = self.edits[name] if name in self.edits else read_text(path)
        except InputError as error:
            raise fault("unreadable", self._mention_of(path), str(error), "mend it") from None
        if Path(name).suffix.lower() == SUFFIX:
            self.rule_texts[path] = text
            self._unsearched.append(path)
        return text

    def _mention_of(self, path: Path) -> Span:
        """The `import` or `table` that led to a file or, failing that, the top of the grammar."""
        while path not in self._mentions and self._unsearched:
            importer = self._unsearched.pop()
            with suppress(GrammarError):
                nodes = read_syntax(self.rule_texts[importer], str(importer))
                for name in (node.parts[0] for node in nodes if node.kind in ("import", "table")):
                    self._mentions.setdefault(find_import(name.text, importer), name.span)
        return self._mentions.get(path) or Span(str(next(iter(self.rule_texts), path)), 1, 1, 1)
