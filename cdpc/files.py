"""Reading and writing the user's files."""

from __future__ import annotations

import os
import uuid
from pathlib import Path

from cdpc.errors import InputError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, without its BOM and with plain line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, line, "this is not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(path, None, error.strerror or str(error)) from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interrupted run leaves the old one whole."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, None, f"cannot write: {error.strerror}") from None
