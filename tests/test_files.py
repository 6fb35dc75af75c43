"""Replacing a file."""

import os
import stat

import pytest

from cdpc.errors import InputError
from cdpc.files import (
    check_replaceable,
    has_valid_checksum,
    replacing,
    with_checksum,
    write_atomically,
)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("wanted", [0o600, 0o640, 0o444, 0o755, 0o666])
def test_the_mode_is_kept_and_the_draft_is_private(tmp_path, wanted):
    file = tmp_path / ("long" * 63)
    file.write_text("old")
    file.chmod(wanted)
    os.utime(file, (0, 0))
    with replacing(file) as draft:
        draft.write_text("new")
        assert mode(draft) == 0o600
    assert (file.read_text(), mode(file), list(tmp_path.iterdir())) == ("new", wanted, [file])
    assert file.stat().st_mtime > 0


def test_a_new_file_follows_the_umask(tmp_path):
    (tmp_path / "plain").touch()
    write_atomically(tmp_path / "new", b"")
    assert mode(tmp_path / "new") == mode(tmp_path / "plain")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_is_kept_or_else_the_group_loses_its_rights(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (file := tmp_path / "file").touch(0o640)
    os.chown(file, 12, 34)
    write_atomically(file, b"")
    assert (file.stat().st_uid, file.stat().st_gid, mode(file)) == (12, 34, 0o640)
    monkeypatch.setattr(os, "chown", refuse)
    write_atomically(file, b"")
    assert mode(file) == 0o600


def test_the_checksum_notices_edits_but_not_line_ends(tmp_path):
    file, text = tmp_path / "file", with_checksum("a\nb\n")
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    check_replaceable(file, has_valid_checksum, force=False)
    for content in f"{text}c\n".encode(), f"c{text}".encode(), b"a\nb\n", b"\xff":
        file.write_bytes(content)
        with pytest.raises(InputError, match="--force"):
            check_replaceable(file, has_valid_checksum, force=False)


def test_force_replaces_only_regular_files(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in tmp_path, tmp_path / "pipe":
        with pytest.raises(InputError, match="no file can be written"):
            check_replaceable(path, has_valid_checksum, force=True)
