"""The grammars of a project: the files in its `grammars` folder, without those that are parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from cdpc.api.load import DEFAULT_GRAMMAR
from cdpc.errors import CdpcError
from cdpc.files import read_text
from cdpc.language.locations import (
    BUNDLE,
    GRAMMARS_FOLDER,
    SUFFIX,
    find_grammar,
    grammars_in,
    working_project,
)


def project_grammars(project: Path, read: Callable[[Path], str] = read_text) -> list[Path]:
    """A part is a file that another imports, and that does not compile alone."""
    files = grammars_in(project)
    if len(files) < 2:
        return files
    from cdpc.tools.imports import read_files

    imports = {file.resolve(): set(map(Path.resolve, read_files(file, read))) for file in files}
    # Files that import each other stay grammars, so that the compiler reports their cycle.
    imported = {
        part
        for importer, parts in imports.items()
        for part in parts
        if importer not in imports.get(part, ())
    }
    return [file for file in files if file.resolve() not in imported or _compiles(file, read)]


def _compiles(file: Path, read: Callable[[Path], str]) -> bool:
    from cdpc.compiler.analysis import analyse

    try:
        analyse(file, read=read)
    except CdpcError:
        return False
    return True


def find_grammars(names: Sequence[str]) -> list[Path]:
    """The named grammars or, with no names, those of the working project."""
    paths = [find_grammar(name) for name in names] or project_grammars(working_project())
    if not paths:
        raise CdpcError(f"there is no ./{GRAMMARS_FOLDER}/*{SUFFIX}; name a grammar file")
    seen: dict[str, Path] = {}
    for path in paths:
        other = seen.setdefault(path.stem, path)
        if not other.samefile(path):
            raise CdpcError(f"{other} and {path} would share one output folder; rename one")
    return list(seen.values())


def default_grammar() -> str | Path:
    """The one grammar of the working project; else the bundled default.

    A clone of cdpc, whose grammars are the bundled ones, has the bundled default too.
    """
    project = working_project()
    if _file_names(project) in ([], _file_names(BUNDLE)):
        return DEFAULT_GRAMMAR
    grammars = project_grammars(project)
    if len(grammars) > 1:
        names = ", ".join(path.stem for path in grammars)
        raise CdpcError(f"this project has several grammars: {names}; choose one with -g")
    return grammars[0]


def _file_names(project: Path) -> list[str]:
    return [file.name for file in grammars_in(project)]
