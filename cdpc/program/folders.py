"""The folder `generated/NAME`: writing it, finding it, and refusing it when it is stale."""

from __future__ import annotations

import hashlib
import json
import os
import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cdpc.errors import CdpcError
from cdpc.files import check_replaceable, read_text, replacing
from cdpc.language.locations import (
    BUNDLE,
    digest,
    find_grammar,
    find_import,
    project_of,
    working_project,
)

FORMAT_VERSION = 4
GENERATED_FOLDER = "generated"
PARSER_FILE, TEMPLATES_FILE = "parser.py", "templates.txt"
MANIFEST_FILE, TABLES_FILE = "manifest.json", "tables.safetensors"
MACHINE_FILE, PROGRAM_FILE = "machine.json", "program.json"


class StaleOutput(CdpcError):
    """Generated files are missing, or were made from another version of the grammar."""


def command_for(verb: str, path: Path) -> str:
    """The command line that runs `verb` on this grammar, by its name where that finds it."""
    try:
        by_name = find_grammar(path.stem).samefile(path)
    except CdpcError:
        by_name = False
    return f"cdpc {verb} {shlex.quote(path.stem if by_name else str(path))}"


def folder_in(project: Path, path: Path) -> Path:
    return project / GENERATED_FOLDER / path.stem


def output_folder(path: Path) -> Path:
    """Under the working project for its own grammars, and under the working folder for others."""
    project = working_project()
    is_own = project != Path() and project_of(Path(os.path.abspath(path))) == project.resolve()
    return folder_in(project if is_own else Path(), path)


def candidate_folders(path: Path) -> list[Path]:
    """Where a grammar's output may be: where it would be written, then in its own project."""
    others = Path(), project_of(path.resolve()), BUNDLE
    return list(dict.fromkeys([output_folder(path), *(folder_in(p, path) for p in others)]))


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def check_folder(folder: Path, force: bool) -> None:
    """Refuse to compile over the user's text. The machine's files are of no use once changed."""
    try:
        written = dict(json.loads((folder / MANIFEST_FILE).read_bytes())["texts"])
    except OSError:
        written = {}
    except (ValueError, LookupError, TypeError):
        return  # compiling is the remedy for an old or damaged manifest

    def is_unedited(file: Path) -> bool:
        return digest(read_text(file)) == written.get(file.name)

    for name in (PARSER_FILE, TEMPLATES_FILE):
        check_replaceable(folder / name, is_unedited, force)


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """All the drafts are written before any file is replaced; the last file is replaced last."""
    with ExitStack() as drafts:
        for name, content in reversed(files.items()):
            drafts.enter_context(replacing(folder / name)).write_bytes(content)


def compiled_folder(path: Path) -> Path:
    """The folder that `read_compiled` reads."""
    return fresh_files(path)[0]


def fresh_files(path: Path) -> tuple[Path, dict[str, bytes]]:
    faults = []
    for folder in candidate_folders(path):
        if (folder / MANIFEST_FILE).is_file():
            try:
                return folder, _verified_files(folder, path)
            except StaleOutput as error:
                faults.append(str(error))
    fault = faults[0] if faults else "is not compiled yet"
    commands = f"{command_for('compile', path)} && {command_for('train', path)}"
    raise StaleOutput(f"{path} {fault}; run `{commands}`")


def _verified_files(folder: Path, path: Path) -> dict[str, bytes]:
    damaged = StaleOutput(f"has damaged output in {folder}")
    try:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        if manifest["format"] != FORMAT_VERSION:
            raise StaleOutput("was compiled by another version of cdpc")
        if not _is_unchanged(path, manifest["sources"]):
            raise StaleOutput("or a file that it imports has changed since it was compiled")
        files = {
            name: (folder / name).read_bytes() for name in (TABLES_FILE, MACHINE_FILE, PROGRAM_FILE)
        }
        # The kernel checks no bounds. Stripping forgives a checkout that changed the line end.
        if manifest["files"] != {name: checksum(data.strip()) for name, data in files.items()}:
            raise damaged
    except (OSError, ValueError, LookupError, TypeError):
        raise damaged from None
    return files


def _is_unchanged(path: Path, sources: list[list[Any]]) -> bool:
    paths: list[Path] = []
    for importer, reference, expected in sources:
        found = path if importer < 0 else find_import(reference, paths[importer])
        if found is None or digest(read_text(found)) != expected:
            return False
        paths.append(found)
    return True
