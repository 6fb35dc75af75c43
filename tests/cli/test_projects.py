"""Which grammar a command takes, and which files it may replace."""

import json
import stat
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.language.locations import BUNDLE
from cdpc.playground.project import Project
from cdpc.tools.project import default_grammar

RULES = """import "words"
clause S
start top
packet top { rule whole { [N] [V] => create S; attach 1st; attach 1st; finish } }
"""
WORDS = 'tag N, V\nword "dogs" = N\nword "bark" = V\n'
TREE = "(S (N dogs) (V bark))\n"
CONLLU = "1\tdogs\t_\tNOUN\tN\t_\t2\tnsubj\t_\t_\n2\tbark\t_\tVERB\tV\t_\t0\troot\t_\t_\n\n"


def cdpc(line, status=0):
    done = CliRunner().invoke(main, line.split(), input="dogs bark\n", catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grammars").mkdir()
    Path("grammars/toy.cdpg").write_text(RULES)
    Path("grammars/words.cdpg").write_text(WORDS)
    Path("a.mrg").write_text(TREE)
    Path("a.txt").write_text("dogs bark\n")
    Path("a.conllu").write_text(CONLLU)
    cdpc("compile")
    cdpc("train --no-repair")


@pytest.mark.parametrize("folder", [".", "grammars"])
def test_the_projects_grammar_is_the_default(monkeypatch, folder):
    monkeypatch.chdir(folder)
    assert cdpc("parse --format penn") == TREE
    assert cdpc("generate -n 1").lower() == "dogs bark\n"
    assert "whole=1" in cdpc("coverage")
    assert "stuck" in cdpc("trace -t bark")


def test_several_grammars_are_named_and_an_imported_whole_one_counts():
    Path("grammars/more.cdpg").write_text('import "toy"\nword "cats" = N\n')
    for line in "parse", "generate", "coverage", "trace -t a", "export onnx", "evaluate repair":
        assert "several grammars: more, toy; choose one with -g" in cdpc(line, 2)
    assert [line.split(":")[0] for line in cdpc("compile").splitlines()] == ["more", "toy"]


def test_english_is_the_default_in_a_clone_and_outside_projects(tmp_path, monkeypatch):
    for folder in BUNDLE, tmp_path.parent:
        monkeypatch.chdir(folder)
        assert default_grammar() == "english"


@pytest.mark.parametrize("folder", ["grammars", "tests/deep"])
def test_commands_work_from_a_subfolder_and_write_to_the_project(tmp_path, monkeypatch, folder):
    Path("grammars/words.cdpg").write_text(WORDS + 'word "cats" = N\n')
    Path(folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)
    for line in "fmt", "check", "test", "compile", "train toy --no-repair":
        cdpc(line)
    assert cdpc("parse -g toy --format penn") == TREE
    assert list(tmp_path.rglob("generated")) == [tmp_path / "generated"]


def test_a_context_free_grammar_is_not_called_missing():
    Path("a.cfg").write_text("S -> 'a'\n")
    assert "a.cfg: this command takes a .cdpg grammar" in cdpc("generate -g a.cfg", 2)


@pytest.mark.parametrize("line", ["compile", "train --no-repair", "check", "test"])
def test_a_part_is_no_grammar(line):
    assert "words" not in cdpc(line)


def test_the_playground_lists_no_part(tmp_path):
    assert [name for name in Project(tmp_path).grammars() if "/" in name] == ["grammars/toy.cdpg"]


@pytest.mark.parametrize(("text", "code"), [('import "toy"', "import-cycle"), ("tag {", "words")])
def test_a_broken_part_is_reported(text, code):
    Path("grammars/words.cdpg").write_text(text)
    assert code in cdpc("compile", 2)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("compile", "generated/toy/parser.py"),
        ("compile", "generated/toy/templates.txt"),
        ("learn pcfg a.mrg -o out.pcfg", "out.pcfg"),
        ("learn rules a.mrg -o out.cdpg", "out.cdpg"),
        ("learn net a.mrg --epochs 1 --units 8 -o out", "out"),
        ("learn roles a.conllu -g toy -o out", "out"),
        ("learn traces a.txt -o out", "out"),
        ("export onnx", "toy.onnx"),
        ("parse a.txt -o out", "out/a.txt.txt"),
    ],
)
def test_own_output_is_replaced_with_its_mode_and_an_edit_needs_force(line, name):
    file = Path(name)
    cdpc(line)
    file.chmod(0o640)
    cdpc(line)
    for content in file.read_bytes() + b"# mine\n", b"mine\n":
        file.write_bytes(content)
        assert "--force replaces it" in cdpc(line, 2)
        assert file.read_bytes() == content
    cdpc(f"{line} --force")
    assert b"mine\n" not in file.read_bytes()
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "line", ["induce a.txt", "learn words a.mrg --wordnet none --classes none", "learn pcfg none"]
)
def test_the_refusal_comes_before_the_work(line):
    Path("mine.pcfg").write_text("S -> 'a' [1]\n")
    assert "--force replaces it" in cdpc(f"{line} -o mine.pcfg", 2)


def test_force_never_replaces_an_input_and_another_kind_of_model_needs_it():
    assert "is an input" in cdpc("learn net . -o a.mrg --force", 2)
    assert "--force" in cdpc("learn traces a.txt -o generated/toy/net.safetensors", 2)


def test_a_linked_output_stays_a_link():
    Path("link.pcfg").symlink_to("real.pcfg")
    cdpc("learn pcfg a.mrg -o link.pcfg")
    assert Path("link.pcfg").is_symlink() and "dogs" in Path("real.pcfg").read_text()


def test_compiling_replaces_older_output_but_no_file_without_a_manifest():
    file = Path("generated/toy/manifest.json")
    manifest = json.loads(file.read_text())
    del manifest["texts"]
    file.write_text(json.dumps(manifest))
    cdpc("compile")
    file.unlink()
    assert "--force" in cdpc("compile", 2)


def test_init_replaces_only_with_force():
    cdpc("init pets")
    (grammar := Path("pets/grammars/pets.cdpg")).write_text("mine")
    assert "--force" in cdpc("init pets", 2) and grammar.read_text() == "mine"
    cdpc("init pets --force")
    assert "packet" in grammar.read_text()


def test_a_seed_trains_although_a_net_is_there():
    assert "wrote" in cdpc("train --no-repair --seed 6")
    assert "fresh" in cdpc("train --no-repair")
