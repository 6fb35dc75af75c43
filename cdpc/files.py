"""Reading and writing the user's files."""

from __future__ import annotations

import hashlib
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cdpc.errors import InputError

BOM = "\ufeff"
DRAFT_SUFFIX = ".draft"

_NOT_UTF8_CAUSE = "this is not UTF-8 text; save the file as UTF-8"
_NUL_CAUSE = "this is not UTF-8 text: it holds a NUL, as UTF-16 does; save the file as UTF-8"
_CHECKSUM_COMMENT = "\n# Once this file is edited, {} will not overwrite it. Checksum: "
_CHANGED_CAUSE = "the file changed during the run; run it again"


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, without any BOM and with plain line ends."""
    try:
        return without_nul(path.read_text(encoding="utf-8"), path).replace(BOM, "")
    except UnicodeDecodeError as error:
        raise undecodable(error, path) from None
    except OSError as error:
        raise InputError(path, None, error.strerror or str(error)) from None


def undecodable(error: UnicodeDecodeError, name: str | Path, first_line: int = 1) -> InputError:
    line = first_line + error.object.count(b"\n", 0, error.start)
    return InputError(name, line, _NUL_CAUSE if b"\0" in error.object else _NOT_UTF8_CAUSE)


def without_nul(text: str, name: str | Path, first_line: int = 1) -> str:
    """The text, which is refused if it holds a NUL: UTF-16 without a BOM often decodes as UTF-8."""
    if (position := text.find("\0")) >= 0:
        raise InputError(name, first_line + text.count("\n", 0, position), _NUL_CAUSE)
    return text


def cache_folder() -> Path:
    """For what is slow to make, and can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "cdpc")


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that an interrupted run leaves the old one whole."""
    with replacing(path) as draft:
        draft.write_bytes(content)


def rewrite(path: Path, text: str, change: Callable[[str], str]) -> None:
    """Replace the file in one step, unless it no longer holds `text`.

    `text` is as `read_text` gave it; `change` gets the content with its BOM and line ends.
    """
    file = _writable(path)
    if read_text(file) != text:
        raise InputError(path, None, _CHANGED_CAUSE)
    write_atomically(file, change(file.read_bytes().decode()).encode())


def replace_exactly(path: Path, old: str, new: str) -> None:
    """As `rewrite`, for texts that have the file's own BOM and line ends."""
    file = _writable(path)
    if file.read_bytes() != old.encode():
        raise InputError(path, None, _CHANGED_CAUSE)
    write_atomically(file, new.encode())


def _writable(path: Path) -> Path:
    file = path.resolve()  # a link stays a link
    if not file.is_file() or not os.access(file, os.W_OK):
        raise InputError(path, None, "cannot write: this is not a writable file")
    return file


@contextmanager
def replacing(path: Path, draft_folder: Path | None = None) -> Iterator[Path]:
    """An empty draft, which takes the file's place and permissions if the block succeeds."""
    draft = (draft_folder or path.parent) / f".{uuid.uuid4().hex}{DRAFT_SUFFIX}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
            yield draft
            if path.exists():
                _copy_permissions(path, draft)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, None, f"cannot write: {error.strerror}") from None


def _copy_permissions(original: Path, draft: Path) -> None:
    """The owner, group, mode and access list, as far as this user may give them."""
    old, new = original.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(PermissionError):  # some file systems have no modes
        if draft.stat().st_gid == old.st_gid:
            shutil.copystat(original, draft)
            os.utime(draft)
        else:  # the new group gets only what everybody had
            draft.chmod(old.st_mode & 0o707 | old.st_mode & (old.st_mode << 3) & 0o070)


def check_replaceable(path: Path, is_unedited: Callable[[Path], bool], force: bool) -> None:
    """The rule for all output: without `force`, replace only what is still as cdpc wrote it."""
    if not os.path.exists(path):
        return
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "not a regular file"
        raise InputError(path, None, f"this is {kind}, so no file can be written in its place")
    with suppress(InputError, OSError):  # cdpc can read whatever it wrote
        if force or path.stat().st_size == 0 or is_unedited(path):
            return
    cause = "this file was edited, or cdpc did not write it as this kind of output"
    raise InputError(path, None, f"{cause}; --force replaces it")


def with_checksum(text: str, writer: str = "learning") -> str:
    """The text and a last comment, by which `has_valid_checksum` notices any edit."""
    checksum = hashlib.sha256(text.encode()).hexdigest()[:12]
    return f"{text}{_CHECKSUM_COMMENT.format(writer)}{checksum}\n"


def has_valid_checksum(path: Path, writer: str = "learning") -> bool:
    text = read_text(path)
    return text == with_checksum(text.rpartition(_CHECKSUM_COMMENT.format(writer))[0], writer)
