"""A folder with one output shard for each input file, which a rerun completes.

For a shard NAME, the folder `.cdpc/NAME` holds `input`, the path of its input file, and
`stamp`, a line with the digests of what it was made from and of the shard itself. The line of the
shard that it replaced is kept too, in case the run was stopped before the replacement.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple, TextIO

import cdpc
from cdpc.errors import InputError
from cdpc.files import DRAFT_SUFFIX, check_replaceable, replacing, write_atomically

RECORDS = ".cdpc"
_MOST_NAME_BYTES = 200


class Shard(NamedTuple):
    """Both paths are absolute, since a worker may have another working folder."""

    source: Path
    target: Path

    @property
    def record(self) -> Path:
        return self.target.parent / RECORDS / self.target.name

    def make(
        self, settings_digest: str, write: Callable[[TextIO], None], force: bool = False
    ) -> bool:
        """Write the shard in one step, unless it is up to date. Says whether it was written."""
        if not self.record.is_dir():
            cause = "a worker cannot see this folder; all machines must share the files"
            raise InputError(self.target.parent, None, cause)
        try:
            origin = f"{_code_digest()} {settings_digest} {_digest(self.source)}"
            if any(stamp.startswith(origin) for stamp in self._stamps()):
                return False
            self._check_target(force)
            self._write(origin, write, force)
        except OSError as error:
            raise InputError(error.filename or self.target, None, str(error.strerror)) from None
        return True

    def _stamps(self) -> list[str]:
        """The lines of the stamp that describe the shard as it is now."""
        try:
            stamps = (self.record / "stamp").read_text(errors="replace").splitlines()
            content = _digest(self.target)
        except FileNotFoundError:
            return []
        return [stamp for stamp in stamps if stamp.endswith(content)]

    def _check_target(self, force: bool) -> None:
        check_replaceable(self.target, lambda _: bool(self._stamps()), force)

    def _write(self, origin: str, write: Callable[[TextIO], None], force: bool) -> None:
        with replacing(self.target, self.record) as draft:
            with open(draft, "w", encoding="utf-8", newline="\n") as stream:
                write(stream)
                stream.flush()
                os.fsync(stream.fileno())
            self._check_target(force)  # it may have been edited meanwhile
            stamps = [f"{origin} {_digest(draft)}", *self._stamps()[:1]]
            write_atomically(self.record / "stamp", "\n".join(stamps).encode())

    def discard_drafts(self) -> None:
        """Remove what killed workers left."""
        for draft in self.record.glob(f"*{DRAFT_SUFFIX}"):
            draft.unlink(missing_ok=True)


def _digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _code_digest() -> str:
    files = sorted(Path(cdpc.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def plan_shards(
    files: Sequence[str | os.PathLike[str]], folder: Path, suffix: str, warn: Callable[[str], None]
) -> list[Shard]:
    """Give each input the shard that it had in earlier runs, or else a name that no file has."""
    sources = list(dict.fromkeys(map(_checked_source, files)))
    try:
        home = folder.resolve()
        (home / RECORDS).mkdir(parents=True, exist_ok=True)
        owners = {home / p.parent.name: p.read_bytes() for p in home.glob(f"{RECORDS}/*/input")}
        _refuse_shards_as_input(sources, set(owners))
        known = {owner: target for target, owner in owners.items() if target.suffix == suffix}
        shards = [
            Shard(source, known.get(_stored_path(source, home)) or _claim(source, home, suffix))
            for source in sources
        ]
    except OSError as error:
        raise InputError(folder, None, f"cannot write shards here: {error.strerror}") from None
    unused = set(known.values()) - {shard.target for shard in shards}
    if others := sorted(filter(Path.exists, unused)):
        warn(f"{folder} also holds shards of other inputs: {len(others):,}, as {others[0].name}")
    return shards


def _checked_source(file: str | os.PathLike[str]) -> Path:
    if not os.path.isfile(file):
        exists = os.path.exists(file) or os.fspath(file) == "-"
        cause = "-o needs files that can be read again" if exists else "No such file or directory"
        raise InputError(file, None, cause)
    return Path(file).parent.resolve() / Path(file).name


def _refuse_shards_as_input(sources: list[Path], targets: set[Path]) -> None:
    for source in sources:
        if source in targets or source.resolve() in targets:
            raise InputError(source, None, "this input is a shard of the output folder")


def _stored_path(source: Path, home: Path) -> bytes:
    """Relative, so that the corpus and its shards can be moved together."""
    return os.fsencode(os.path.relpath(source, home) if source.drive == home.drive else source)


def _claim(source: Path, home: Path, suffix: str) -> Path:
    for name in _names(source):
        shard = Shard(source, home / f"{name}{suffix}")
        if not os.path.lexists(shard.target):
            with suppress(FileExistsError):
                shard.record.mkdir()
                write_atomically(shard.record / "input", _stored_path(source, home))
                break
    return shard.target


def _names(source: Path) -> Iterator[str]:
    """`a.txt`, then `folder-a.txt`, then with a tag made from the whole path."""
    name = source.stem if source.suffix.lower() == ".gz" else source.name
    longer = f"{source.parent.name}-{name}"
    name, longer = (
        os.fsencode(n)[-_MOST_NAME_BYTES:].decode(errors="ignore") for n in (name, longer)
    )
    yield name
    yield longer
    tag = hashlib.sha256(os.fsencode(source)).hexdigest()[:6]
    yield f"{longer}-{tag}"
    yield from (f"{longer}-{tag}-{number}" for number in count(2))
