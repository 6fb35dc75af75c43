"""`cdpc lint` from the command line."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.cli.commands import linting
from cdpc.errors import InputError
from cdpc.files import replace_exactly

TEXT = "\ufeff# Dogs\r\n\r\n犬\tThe dogs is here. See the\r\nthe dog. \r\nA dog are here"
FIXED = TEXT.replace("dogs is", "dogs are").replace("\nthe dog", "\ndog")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_bytes(TEXT.encode())


@pytest.fixture
def listed(parser, monkeypatch):
    monkeypatch.setattr(linting, "load", lambda *_, **__: parser)


def run(*arguments, text=None):
    return CliRunner().invoke(main, ["lint", *arguments], input=text, catch_exceptions=False)


def found(*arguments, field="file"):
    lines = run("--format=json", *arguments).stdout.splitlines()
    return [json.loads(line)[field] for line in lines]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_the_bundled_grammar_tells_a_fault_from_sound_text():
    assert run("--fix", text="The boys is leaving.\n").stdout == "The boys are leaving.\n"
    clean = run(text="# Getting started\n\n- a short list\n\nRun `make`, or so they say.\n")
    assert (clean.exit_code, clean.output) == (0, "")


def test_text_and_json(listed):
    shown = run("a.md")
    assert shown.exit_code == 1 and shown.stderr == "3 faults, 2 of which --fix can mend\n"
    assert shown.stdout.splitlines()[:3] == [
        "a.md:3:12: wrong [agreement]",
        "  犬 The dogs is here. See the",
        "              ^^",
    ]
    first = json.loads(run("--format=json", "a.md").stdout.splitlines()[0])
    place = {"file": "a.md", "line": 3, "column": 12, "start": 22, "end": 24}
    assert first == {**place, "kind": "agreement", "message": "wrong", "replacement": "are"}


def test_a_long_line_is_cut_around_the_fault(listed):
    _, line, carets = run(text=f"{'word ' * 99}dogs is {'word ' * 99}\x1b").stdout.splitlines()
    assert len(line) < 120 and line[carets.index("^") :].startswith("is word")


def test_fix_changes_no_other_byte_and_keeps_the_link_and_mode(listed):
    Path("a.md").chmod(0o640)
    Path("link.md").symlink_to("a.md")
    fixed = run("--fix", "link.md", "a.md")
    assert fixed.exit_code == 1 and fixed.stderr == "2 faults fixed, 1 fault left\n"
    assert Path("a.md").read_bytes() == FIXED.encode()
    assert Path("link.md").is_symlink() and Path("a.md").stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in Path().iterdir()) == ["a.md", "link.md"]


def test_a_file_that_changed_meanwhile_is_kept():
    with pytest.raises(InputError, match="changed"):
        replace_exactly(Path("a.md"), TEXT.replace("\r", ""), FIXED)
    assert Path("a.md").read_bytes() == TEXT.encode()


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the patch")
def test_the_diff_is_a_patch_for_what_fix_does(listed):
    patch = run("--diff", "a.md")
    assert patch.exit_code == 1 and Path("a.md").read_bytes() == TEXT.encode()
    subprocess.run(["git", "apply", "-p0"], input=patch.stdout_bytes, check=True)
    assert Path("a.md").read_bytes() == FIXED.encode()


def test_folders_and_settings(listed):
    names = "b.TXT sub/c.md sub/old/d.md .git/e.md node_modules/f.md requirements.txt g.py"
    for name in names.split():
        write(f"docs/{name}", "The dogs is at the the door.")
    assert found("docs") == 2 * ["docs/b.TXT"] + 2 * ["docs/sub/c.md"] + 2 * ["docs/sub/old/d.md"]
    write("pyproject.toml", '[tool.cdpc.lint]\nignore = ["agreement"]\nexclude = ["docs/*/old"]')
    write("docs/sub/pyproject.toml", "[tool.other]")
    assert found("docs", field="kind") == ["doubled-word"] * 2
    assert run("docs", "--ignore", "doubled-word").exit_code == 0


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('ignore = ["agremeent"]', "the kinds are"),
        ('ignore = "agreement"', "list of strings"),
        ("ignored = []", "takes only"),
        ("ignore = [", "not valid TOML"),
    ],
)
def test_a_mistaken_setting_is_an_error(listed, setting, cause):
    write("pyproject.toml", f"[tool.cdpc.lint]\n{setting}")
    refused = run("--fix", "a.md")
    assert refused.exit_code == 2 and cause in refused.stderr
    assert Path("a.md").read_bytes() == TEXT.encode()


def test_a_bad_file_does_not_stop_the_others(listed):
    Path("latin.txt").write_bytes(b"ok\ncaf\xe9")
    Path("z.txt.gz").write_bytes(gzip.compress(b"The dogs is here."))
    result = run("latin.txt", "gone.md", "z.txt.gz")
    assert result.exit_code == 2 and result.stdout.startswith("z.txt.gz:1:10")
    assert "latin.txt:2: this is not UTF-8" in result.stderr and "gone.md" in result.stderr
    assert "compressed" in run("--fix", "z.txt.gz").stderr


def test_a_grammar_without_a_fallback_holds_the_text_to_its_rules():
    write("c.md", "# Some title\n\nJohn has left. The boy did hitting Jack.\n\nSo what?")
    assert found("-g", "core", "c.md", field="line") == [3, 5]
    write("g.cfg", "S -> 'open' 'it' '.'")
    write("d.txt", "open it. open it")
    assert found("-g", "g.cfg", "d.txt", field="start") == [16]
    assert run("-g", "treebank", "c.md").exit_code == 2


def test_patterns_take_lists_and_a_skipped_word_is_not_deleted():
    write("g.cdpg", 'list name\nstart on\npattern on { "turn on the" name }')
    write("names.json", '{"name": ["lamp"]}')
    write("e.txt", "turn on the lamp\nnever turn on the lamp\nturn on the the lamp\n")
    for command in ("compile", "train --no-repair"):
        assert CliRunner().invoke(main, [*command.split(), "g.cdpg"]).exit_code == 0
    fixed = run("-g", "g.cdpg", "--lists", "names.json", "--input=lines", "--fix", "e.txt")
    assert fixed.exit_code == 1 and fixed.stdout.startswith("e.txt:2:1:")
    assert Path("e.txt").read_text().endswith("never turn on the lamp\nturn on the lamp\n")
