"""Compiling a grammar as it stands in the editor, from files inside the project only."""

from __future__ import annotations

from pathlib import Path

import attrs

from cdpc.compiler.driver import Analysis, analyse
from cdpc.files import read_text
from cdpc.language.diagnostics import Diagnostic, GrammarError, Span, fault
from cdpc.language.locations import SUFFIX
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
        """Never after an error, since a missing file may have been made."""
        return draft == self.draft and stamps(self.stamps) == self.stamps and not self.errors


def compile_draft(project: Project, draft: Draft) -> Compilation:
    names, stamped = list[str](), dict[Path, Stamp]()

    def read(path: Path) -> str:
        if not project.can_read(path):
            message = "this file is outside the project, and the playground reads only inside"
            remedy = "move the file into the project, or serve a folder that holds both"
            raise fault("outside-project", Span(str(path), 1, 1, 1), message, remedy)
        stamped.update(stamps([path, path.parent]))
        name = project.name_of(path)
        text = draft.edits[name] if name in draft.edits else read_text(path)
        names.append(name)
        return text

    project.read(draft.grammar)  # for its message, if the grammar itself is gone
    try:
        analysis, errors = analyse(project.path_of(draft.grammar), read=read), []
    except GrammarError as error:
        analysis, errors = None, list(error.diagnostics)
    files = [name for name in names if Path(name).suffix.lower() == SUFFIX]
    return Compilation(draft, analysis, errors, files, stamped)
