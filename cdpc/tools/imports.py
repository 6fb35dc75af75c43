"""Which files make up a grammar, found without compiling it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.language import tokens
from cdpc.language.locations import SUFFIX, find_import
from cdpc.language.sources import Read

Stamp = tuple[int, int, int] | None

file_names = lru_cache(maxsize=128)(tokens.file_names)


def files_of(grammar: Path, read: Read = read_text) -> list[Path]:
    """The grammar and all that it imports, each once. Faults are left for the compiler to name."""
    files, seen = [grammar], {grammar.resolve()}
    for importer in files:
        try:
            names = file_names(read(importer), ("import",))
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


def stamps(paths: Iterable[Path]) -> dict[Path, Stamp]:
    """A path's stamp changes when a file there is made, written, replaced or removed."""
    found: dict[Path, Stamp] = dict.fromkeys(paths)
    for path in found:
        with suppress(OSError, ValueError):
            status = path.stat()
            found[path] = status.st_ino, status.st_size, status.st_ctime_ns
    return found
