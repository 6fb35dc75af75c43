"""Finding grammar files. This imports no parser, so that loading a compiled grammar is quick."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from cdpc.errors import CdpcError, InputError
from cdpc.language.diagnostics import suggest

SUFFIX = ".cdpg"
FEATURE_GRAMMAR_ADVICE = "feature grammars are written in .cdpg, as `cdpc init` shows"
GRAMMARS_FOLDER = "grammars"

_PACKAGE = Path(__file__).resolve().parent.parent
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
"""Holds the bundled `grammars` and `generated`: in a wheel inside the package, else beside it."""
BUNDLED_MODELS = {"treebank": BUNDLE / "generated" / "treebank" / "model.safetensors"}


def files_in(folder: Path, suffix: str = SUFFIX, pattern: str = "*") -> list[Path]:
    """Those that are not hidden and have the suffix, in any case."""
    visible = (path for path in folder.glob(pattern) if not path.name.startswith("."))
    return sorted(path for path in visible if path.suffix.lower() == suffix and not path.is_dir())


def grammars_in(project: Path) -> list[Path]:
    return files_in(project / GRAMMARS_FOLDER)


def project_of(grammar: Path) -> Path:
    return grammar.parent.parent if grammar.parent.name == GRAMMARS_FOLDER else grammar.parent


def working_project() -> Path:
    """The nearest folder with grammars, from the working folder upward; else the working folder."""
    try:
        here = Path.cwd()
        return Path(os.path.relpath(next(filter(grammars_in, (here, *here.parents)), here)))
    except OSError:  # the working folder was deleted, or one above it is closed to this user
        return Path()


def find_grammar(name: str | Path) -> Path:
    """The file that a path, a name in the project or a bundled name stands for."""
    path = Path(name)
    if path.suffix.lower() == ".fcfg":
        raise InputError(path, None, f"cdpc does not read NLTK's .fcfg; {FEATURE_GRAMMAR_ADVICE}")
    if path.suffix.lower() == SUFFIX or len(path.parts) > 1:
        if not path.is_file():
            raise InputError(path, None, "no such grammar file")
        return path
    known = {file.stem: file for file in (*grammars_in(BUNDLE), *grammars_in(working_project()))}
    if str(name) in known:
        return known[str(name)]
    if path.is_file():
        if path.suffix:
            raise InputError(path, None, f"this command takes a {SUFFIX} grammar")
        return path
    remedy = suggest(str(name), known, f"give a {SUFFIX} file or one of: {', '.join(known)}")
    raise CdpcError(f"there is no grammar named {str(name)!r}; {remedy}")


def find_source(grammar: str | Path) -> Path:
    """As `find_grammar`, for the tools that take no other kind of grammar."""
    path = Path(grammar)
    if path.suffix and path.suffix.lower() != SUFFIX and path.is_file():
        raise InputError(path, None, f"this command takes a {SUFFIX} grammar")
    return find_grammar(grammar)


def import_candidates(reference: str, importer: Path) -> list[Path]:
    folders = importer.parent, BUNDLE / GRAMMARS_FOLDER
    return [folder / name for folder in folders for name in (reference, f"{reference}{SUFFIX}")]


def find_import(reference: str, importer: Path) -> Path | None:
    """A file beside the importer or, failing that, a bundled one; never the importer itself."""
    for candidate in import_candidates(reference, importer):
        try:
            if candidate.is_file() and not (importer.exists() and candidate.samefile(importer)):
                return candidate
        except OSError:  # a name that no file can have
            return None
    return None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
