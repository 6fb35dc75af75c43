"""Checking where a long run will write, before it starts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from cdpc.errors import InputError
from cdpc.trees.penn import TREEBANK_SUFFIXES


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder, one of the inputs, or a place that cannot be written."""
    if os.path.isdir(output):
        raise InputError(output, None, "this is a folder; name the file to write")
    if os.path.exists(output):
        files = (file for path in inputs for file in _files(path))
        if any(os.path.exists(file) and output.samefile(file) for file in files):
            raise InputError(output, None, "this is an input; write to another file")
    folder = next(filter(os.path.exists, output.absolute().parents))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(output, None, f"cannot write: {folder} is not a writable folder")


def _files(path: Path) -> Iterable[Path]:
    """A file, or the treebank files of a folder."""
    if not os.path.isdir(path):
        return [path]
    return (file for file in path.rglob("*") if set(file.suffixes) & set(TREEBANK_SUFFIXES))
