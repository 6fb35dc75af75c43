"""Changing a file that the user wrote."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from cdpc.errors import InputError
from cdpc.files import read_text, write_atomically


def rewrite(path: Path, text: str, change: Callable[[str], str]) -> None:
    """Replace the file in one step, unless it no longer holds `text`.

    `text` is as `read_text` gave it; `change` gets the content with its BOM and line ends.
    """
    file = path.resolve()  # a link stays a link
    if not file.is_file() or not os.access(file, os.W_OK):
        raise InputError(path, None, "cannot write: this is not a writable file")
    if read_text(file) != text:
        raise InputError(path, None, "the file changed during the run; run it again")
    write_atomically(file, change(file.read_bytes().decode()).encode())
