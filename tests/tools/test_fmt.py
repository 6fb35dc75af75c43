"""Which files `cdpc fmt` changes, and how it writes them."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.language import locations
from cdpc.tools import formatting

UNTIDY, TIDY = "tag  A,B", "tag A, B\n"
GRAMMAR, PART = Path("grammars/toy.cdpg"), Path("grammars/toy/words.cdpg")


def fmt(*arguments):
    return CliRunner().invoke(main, ["fmt", *map(str, arguments)], catch_exceptions=False)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    write(GRAMMAR, 'import "toy/words"\n')
    write(PART, UNTIDY)


@pytest.mark.parametrize("arguments", [[], ["toy"], [GRAMMAR], [PART], ["."], ["grammars"]])
def test_check_then_format(arguments):
    checked = fmt("--check", *arguments)
    assert (checked.exit_code, PART.read_text()) == (1, UNTIDY)
    assert checked.stdout.startswith(f"would change {PART}\n")
    assert (fmt(*arguments).exit_code, PART.read_text()) == (0, TIDY)
    assert fmt("--check", *arguments).exit_code == 0


def test_a_folder_named_like_the_grammar_does_not_hide_it():
    Path("toy").mkdir()
    assert (fmt("toy").exit_code, PART.read_text()) == (0, TIDY)


def test_a_broken_file_is_left_and_the_others_are_formatted():
    broken = 'import   "toy/words"\npacket {'
    write(GRAMMAR, broken)
    result = fmt()
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{GRAMMAR}:2:8: error")
    assert (GRAMMAR.read_text(), PART.read_text()) == (broken, TIDY)


def test_read_files_other_projects_are_left(monkeypatch):
    bundle = Path(".venv/cdpc/bundled").resolve()
    for module in (locations, formatting):
        monkeypatch.setattr(module, "BUNDLE", bundle)
    foreign = [write(bundle / "grammars/base.cdpg", UNTIDY), write(Path("../other.cdpg"), UNTIDY)]
    write(GRAMMAR, 'import "base"\nimport "../../other"\nimport "missing"\nimport "toy/words"\n')
    assert fmt().stdout == f"changed {PART}\n2 files: 1 changed\n"
    refused = fmt("base")
    assert (refused.exit_code, "is bundled" in refused.stderr) == (2, True)
    assert [file.read_text() for file in foreign] == [UNTIDY, UNTIDY]


def test_an_import_cycle_ends():
    write(PART, 'import  "../toy"')
    assert fmt().stdout.endswith("2 files: 1 changed\n")


def test_bom_line_ends_permissions_and_links_are_kept():
    PART.write_bytes(b"\xef\xbb\xbftag  A\r\ntag B")
    PART.chmod(0o640)
    Path("link.cdpg").symlink_to(PART)
    assert fmt("link.cdpg").exit_code == 0
    assert PART.read_bytes() == b"\xef\xbb\xbftag A\r\ntag B\r\n"
    assert (PART.stat().st_mode & 0o777, Path("link.cdpg").is_symlink()) == (0o640, True)
    assert fmt("--check").exit_code == 0


def test_an_interrupted_write_leaves_the_file(monkeypatch):
    def write_half(path, content):
        path.write_text("ta")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert fmt().exit_code != 0
    assert [file.read_text() for file in PART.parent.iterdir()] == [UNTIDY]


def test_another_encoding_is_named():
    PART.write_text(UNTIDY, encoding="utf-16")
    result = fmt()
    assert (result.exit_code, "not UTF-8" in result.stderr) == (2, True)
