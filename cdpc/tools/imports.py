"""Which files make up a grammar, found without compiling it."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.language.locations import SUFFIX, find_import
from cdpc.language.sources import Read
from cdpc.language.tokens import imported_names

_imported_names = lru_cache(maxsize=128)(imported_names)


def files_of(grammar: Path, read: Read = read_text) -> list[Path]:
    """The grammar and all that it imports, each once. Faults are left for the compiler to name."""
    files, seen = [grammar], {grammar.resolve()}
    for importer in files:
        try:
            names = _imported_names(read(importer))
        except InputError:
            continue
        for file in filter(None, (find_import(name, importer) for name in names)):
            if file.resolve() not in seen:
                seen.add(file.resolve())
                files.append(file)
    return files


def grammars_beside(folder: Path) -> list[Path]:
    """The grammar files directly in a folder."""
    visible = (file for file in folder.glob("*") if not file.name.startswith("."))
    return sorted(file for file in visible if file.suffix.lower() == SUFFIX and file.is_file())
