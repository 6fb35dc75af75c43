"""The folder `generated/NAME`: writing it, finding it, and refusing it when it is stale."""

from __future__ import annotations

import hashlib
import json
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.numpy

from cdpc.errors import CdpcError
from cdpc.files import check_replaceable, read_text, replacing
from cdpc.language.locations import BUNDLE, GRAMMARS_FOLDER, digest, find_grammar, find_import
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.layout import Tables
from cdpc.program.lexicon import Lexicon
from cdpc.program.program import Program

FORMAT_VERSION = 3
GENERATED_FOLDER = "generated"
PARSER_FILE, TEMPLATES_FILE = "parser.py", "templates.txt"
MANIFEST_FILE, _TABLES = "manifest.json", "tables.safetensors"
_MACHINE, _PROGRAM = "machine.json", "program.json"
_PLAIN_FIELDS = ("name", "fingerprint", "atom_names", "register_count")


class StaleOutput(CdpcError):
    """Generated files are missing, or were made from another version of the grammar."""


def command_for(verb: str, path: Path) -> str:
    """The command line that runs `verb` on this grammar, by its name where that finds it."""
    try:
        by_name = find_grammar(path.stem).samefile(path)
    except CdpcError:
        by_name = False
    return f"cdpc {verb} {shlex.quote(path.stem if by_name else str(path))}"


def output_folder(path: Path) -> Path:
    return Path(GENERATED_FOLDER, path.stem)


def candidate_folders(path: Path) -> list[Path]:
    """Where a grammar's output may be: under the working folder, then in its own project."""
    home = path.resolve().parent
    project = home.parent if home.name == GRAMMARS_FOLDER else home
    return [output_folder(path), project / output_folder(path), BUNDLE / output_folder(path)]


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def serialise(
    grammar: CompiledGrammar, sources: Sequence[tuple[Any, ...]], texts: dict[str, bytes]
) -> dict[str, bytes]:
    """`texts`, which are for people, the files that `read_compiled` reads, and their manifest."""
    from cdpc.program.program_json import unstructure_program

    plain = {field: getattr(grammar, field) for field in _PLAIN_FIELDS}
    files = {
        _TABLES: safetensors.numpy.save(grammar.tables._asdict()),
        _MACHINE: _json({**plain, "lexicon": grammar.lexicon.data}),
        _PROGRAM: _json(unstructure_program(grammar.program)),
    }
    checksums = {name: _checksum(content.strip()) for name, content in files.items()}
    manifest = {"format": FORMAT_VERSION, "sources": sources, "files": checksums}
    manifest["texts"] = {name: _checksum(content) for name, content in texts.items()}
    return texts | files | {MANIFEST_FILE: _json(manifest)}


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


def read_compiled(path: Path) -> CompiledGrammar:
    return deserialise(_fresh_files(path)[1])


def compiled_folder(path: Path) -> Path:
    """The folder that `read_compiled` reads."""
    return _fresh_files(path)[0]


def _fresh_files(path: Path) -> tuple[Path, dict[str, bytes]]:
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
        files = {name: (folder / name).read_bytes() for name in (_TABLES, _MACHINE, _PROGRAM)}
        # The kernel checks no bounds. Stripping forgives a checkout that changed the line end.
        if manifest["files"] != {name: _checksum(data.strip()) for name, data in files.items()}:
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


def deserialise(files: dict[str, bytes]) -> CompiledGrammar:
    fields = json.loads(files[_MACHINE])
    arrays = safetensors.numpy.load(files[_TABLES])
    return CompiledGrammar(
        tables=Tables(**{name: array.copy() for name, array in arrays.items()}),
        lexicon=Lexicon(fields.pop("lexicon")),
        read_program=partial(_read_program, files[_PROGRAM]),
        **fields,
    )


def _read_program(content: bytes) -> Program:
    from cdpc.program.program_json import structure_program

    return structure_program(json.loads(content))
