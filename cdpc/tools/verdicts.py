"""Keeping the verdict that a grammar has no findings, so that checking it again is instant.

The verdict lies with the compiled output and holds only while that output is fresh.
"""

from __future__ import annotations

from pathlib import Path

from cdpc.errors import CdpcError
from cdpc.files import read_text, write_atomically
from cdpc.language.locations import digest, find_grammar
from cdpc.program import folders

_VERDICT_FILE = "checked.txt"


def _clean_verdict(folder: Path) -> str:
    return f"no findings in {digest(read_text(folder / folders.MANIFEST_FILE))}\n"


def record_verdict(path: Path, finding_count: int) -> None:
    """Note the outcome of checking a grammar that has just been compiled."""
    folder = folders.output_folder(path)
    verdict = f"{finding_count} findings\n" if finding_count else _clean_verdict(folder)
    write_atomically(folder / _VERDICT_FILE, verdict.encode())


def is_known_clean(grammar: str | Path) -> bool:
    try:
        folder = folders.compiled_folder(find_grammar(grammar))
        return read_text(folder / _VERDICT_FILE) == _clean_verdict(folder)
    except CdpcError:
        return False
