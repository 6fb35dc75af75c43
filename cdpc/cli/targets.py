"""The file that learning or importing writes: its options, and the checks before the work."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import click

from cdpc.cli import options
from cdpc.errors import InputError
from cdpc.files import check_replaceable, has_valid_checksum, with_checksum, write_atomically
from cdpc.trees.penn import TREEBANK_SUFFIXES


class Target(NamedTuple):
    path: Path
    force: bool
    writer: str = "learning"
    """What the comment with the checksum says will not overwrite the file."""

    @property
    def file(self) -> Path:
        """Where a link leads, so that the link stays one."""
        return Path(os.path.realpath(self.path))

    def check_text(self, inputs: Iterable[str | Path | None], suffix: str | None = None) -> None:
        if suffix and self.path.suffix.lower() != suffix:
            raise click.UsageError(f"{self.path} must end in {suffix}, or cdpc would not load it")
        self._check(inputs, self._is_unedited_text)

    def check_model(self, inputs: Iterable[str | Path | None], *kinds: str) -> None:
        """Nobody edits weights by hand, so any model of these kinds may be replaced."""
        from cdpc.program.tensor_file import stored_kind

        self._check(inputs, lambda path: stored_kind(path) in kinds)

    def write_text(self, text: str) -> None:
        """Checks again, since the file may have been edited during the work."""
        check_replaceable(self.path, self._is_unedited_text, self.force)
        write_atomically(self.file, with_checksum(text, self.writer).encode())

    def _is_unedited_text(self, path: Path) -> bool:
        return has_valid_checksum(path, self.writer)

    def _check(
        self, inputs: Iterable[str | Path | None], is_unedited: Callable[[Path], bool]
    ) -> None:
        if os.path.exists(self.path):
            files = (file for path in inputs if path for file in _files(Path(path)))
            if any(os.path.exists(file) and self.path.samefile(file) for file in files):
                raise InputError(self.path, None, "this is an input; write to another file")
        check_replaceable(self.path, is_unedited, self.force)
        folder = next(filter(os.path.exists, self.file.parents))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(self.path, None, f"cannot write: {folder} is not a writable folder")


def _files(path: Path) -> Iterable[Path]:
    """A file, or the treebank files of a folder."""
    if not os.path.isdir(path):
        return [path]
    return (file for file in path.rglob("*") if set(file.suffixes) & set(TREEBANK_SUFFIXES))


def target_options(what: str) -> options.Decorator:
    text = f"The {what} to write."
    output = click.option("-o", "--output", "path", required=True, type=options.PATH, help=text)
    return options.group("target", Target, output, options.force)
