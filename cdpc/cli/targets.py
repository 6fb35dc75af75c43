"""The file that a learning command writes: its options, and the checks before the work starts."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from cdpc.cli.options import PATH, force_option
from cdpc.errors import InputError
from cdpc.files import check_replaceable, has_valid_checksum, with_checksum, write_atomically
from cdpc.trees.penn import TREEBANK_SUFFIXES


class Target(NamedTuple):
    path: Path
    force: bool

    @property
    def file(self) -> Path:
        """Where a link leads, so that the link stays one."""
        return Path(os.path.realpath(self.path))

    def check_text(self, inputs: Iterable[str | Path | None], suffix: str | None = None) -> None:
        if suffix and self.path.suffix.lower() != suffix:
            raise click.UsageError(f"{self.path} must end in {suffix}, or cdpc would not load it")
        self._check(inputs, has_valid_checksum)

    def check_model(self, inputs: Iterable[str | Path | None], *kinds: str) -> None:
        """Nobody edits weights by hand, so any model of these kinds may be replaced."""
        from cdpc.program.tensor_file import stored_kind

        self._check(inputs, lambda path: stored_kind(path) in kinds)

    def write_text(self, text: str) -> None:
        """Checks again, since the file may have been edited during the work."""
        check_replaceable(self.path, has_valid_checksum, self.force)
        write_atomically(self.file, with_checksum(text).encode())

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


def target_options(what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds `-o` and `--force`, and passes them to the command together, as `target`."""
    option = click.option("-o", "--output", required=True, type=PATH, help=f"The {what} to write.")

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def gathered(output: Path, force: bool, **values: Any) -> None:
            command(target=Target(output, force), **values)

        return option(force_option(gathered))

    return decorate
