"""Recording that a grammar has no findings, so that checking it again is instant.

The record lies with the compiled output and holds only while that output is fresh.
"""

from __future__ import annotations

from pathlib import Path

from cdpc.errors import CdpcError
from cdpc.files import read_text, write_atomically
from cdpc.language.locations import digest, find_grammar
from cdpc.program import folders

_FILE = "checked.txt"


def _clean_record(folder: Path) -> str:
    return f"no findings in {digest(read_text(folder / folders.MANIFEST_FILE))}\n"


def record_findings(path: Path, finding_count: int) -> None:
    """Note the outcome of checking a grammar that has just been compiled."""
    folder = folders.output_folder(path)
    record = f"{finding_count} findings\n" if finding_count else _clean_record(folder)
    write_atomically(folder / _FILE, record.encode())


def is_known_clean(grammar: str | Path) -> bool:
    try:
        folder = folders.compiled_folder(find_grammar(grammar))
        return read_text(folder / _FILE) == _clean_record(folder)
    except CdpcError:
        return False
