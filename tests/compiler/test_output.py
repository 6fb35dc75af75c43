"""What `cdpc compile` and `cdpc train` write, and when it is refused as stale."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.compiler.driver import analyse, generated_files
from cdpc.net import training

ROOT = Path(__file__).parents[2]
CORE = ROOT / "grammars" / "core.cdpg"
WORDS = 'tag N, V\nword "dogs" = N\nword "bark" = V\n'
RULES = """import "parts/words"
clause S
start top
packet top {
  rule sentence {
    [N] [V]
    => create S; attach 1st; attach 1st; finish
  }
}
"""
TREE = "(S (N dogs) (V bark))\n"
GRAMMAR, IMPORTED = Path("grammars/toy.cdpg"), Path("grammars/parts/words.cdpg")
NET = Path("generated/toy/net.safetensors")


def cdpc(*arguments):
    if arguments[0] == "train":
        arguments += ("--no-repair",)
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def parse(grammar="toy", decider="net"):
    return cdpc("parse", "-g", grammar, "--decider", decider, "--format", "penn", "-t", "dogs bark")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def advice(result):
    """The commands that a refusal names."""
    assert (result.exit_code, result.stdout) == (2, "")
    return re.search(r"run `(.*)`", result.stderr)[1]


def follow(commands):
    for command in commands.split(" && "):
        assert cdpc(*shlex.split(command)[1:]).exit_code == 0


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def sources(tmp_path, monkeypatch):
    project = tmp_path / "my project"
    (project / IMPORTED).parent.mkdir(parents=True)
    monkeypatch.chdir(project)
    GRAMMAR.write_text(RULES)
    IMPORTED.write_text(WORDS)
    return project


@pytest.fixture
def project(sources):
    follow("cdpc compile && cdpc train")
    return sources


def test_each_missing_step_is_named(sources):
    assert advice(parse()) == advice(cdpc("train")) == "cdpc compile toy && cdpc train toy"
    follow("cdpc compile")
    assert parse(decider="rules").stdout == TREE
    assert advice(parse()) == "cdpc train toy"
    follow("cdpc train")
    assert parse().stdout == TREE


@pytest.mark.parametrize("decider", ["rules", "net"])
@pytest.mark.parametrize("path", [GRAMMAR, IMPORTED])
def test_an_edit_makes_the_output_stale(project, path, decider):
    edit(path, "\n", " \n")
    follow(advice(parse(decider=decider)))
    assert parse(decider=decider).stdout == TREE


def test_new_rules_need_a_new_net(project):
    edit(GRAMMAR, "[V]", "[V, not N]")
    follow("cdpc compile")
    assert advice(parse()) == "cdpc train toy"


def test_comments_names_and_words_leave_the_net_fresh(project):
    before = NET.read_bytes()
    edit(GRAMMAR, "  rule sentence", "  # The only rule.\n  rule whole")
    edit(IMPORTED, '"dogs"', '"dogs", "cats"')
    follow("cdpc compile")
    assert parse().stdout == TREE
    assert "fresh" in cdpc("train").stdout
    assert NET.read_bytes() == before


def test_a_grammar_in_another_folder(project, monkeypatch):
    monkeypatch.chdir(project.parent)
    path = Path(project.name) / GRAMMAR
    assert parse(path).stdout == TREE
    edit(path, "[V]", "[V, not N]")
    commands = advice(parse(path))
    assert commands.startswith("cdpc compile 'my project/grammars/toy.cdpg'")
    follow(commands)
    assert parse(path).stdout == TREE


def test_a_namesake_does_not_get_this_grammars_output(project):
    namesake = GRAMMAR.parent / "parts" / "toy.cdpg"
    namesake.write_text(RULES.replace("parts/", ""))
    assert advice(parse(namesake)).startswith(f"cdpc compile {namesake}")


@pytest.mark.parametrize("name", ["manifest.json", "tables.safetensors", NET.name])
def test_a_truncated_file_is_refused_and_mended(project, name):
    file = NET.with_name(name)
    file.write_bytes(file.read_bytes()[:-20])
    follow(advice(parse()))
    assert parse().stdout == TREE


def test_a_failed_compile_leaves_the_old_output(project):
    before = contents(NET.parent)
    edit(GRAMMAR, "[V]", "[W]")
    assert cdpc("compile").exit_code == 2
    assert contents(NET.parent) == before


def test_a_failed_proof_leaves_the_old_net(project, monkeypatch):
    def too_weak(*arguments):
        layer = train_bands(*arguments)
        return attrs.evolve(layer, bias=layer.bias - 10**6)

    before, train_bands = contents(NET.parent), training.train_bands
    monkeypatch.setattr(training, "train_bands", too_weak)
    result = cdpc("train", "--force")
    assert result.exit_code == 1
    assert "rule sentence matches" in result.stderr
    assert contents(NET.parent) == before


def test_an_interrupted_write_leaves_the_old_net(project, monkeypatch):
    def write_half(path, content):
        write_bytes(path, content[: len(content) // 2])
        raise KeyboardInterrupt

    before, write_bytes = contents(NET.parent), Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert cdpc("train", "--force", "--seed", "1").exit_code != 0
    assert contents(NET.parent) == before


def test_training_is_seeded(project):
    nets = []
    for seed in (1, 2, 1):
        follow(f"cdpc train --seed {seed}")
        nets.append(NET.read_bytes())
    assert nets[0] == nets[2] != nets[1]


def test_a_bom_and_crlf_make_no_difference(project):
    clean = generated_files(analyse(GRAMMAR))
    for path in (GRAMMAR, IMPORTED):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert generated_files(analyse(GRAMMAR)) == clean
    assert parse().stdout == TREE


def test_another_encoding_is_named(sources):
    GRAMMAR.write_text(RULES, encoding="utf-16")
    result = cdpc("compile")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{GRAMMAR}:1: this is not UTF-8")


@pytest.mark.parametrize("seed", ["0", "4242"])
def test_core_compiles_to_the_committed_bytes_under_any_hash_seed(tmp_path, seed):
    environment = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "cdpc", "compile", CORE]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    written, committed = (contents(top / "generated" / "core") for top in (tmp_path, ROOT))
    assert "parser.py" in written
    assert [name for name in written if written[name] != committed[name]] == []


def test_the_generated_parser_runs_alone(project, tmp_path):
    alone = tmp_path / "alone.py"
    alone.write_bytes(NET.with_name("parser.py").read_bytes())
    command = [sys.executable, "-I", "-S", alone]
    lines = "\ufeffdogs bark\r\n\r\nbark dogs\r\ndogs bark/V\r\n".encode()
    assert subprocess.check_output([*command, "dogs", "bark"], text=True) == TREE
    assert subprocess.check_output(command, input=lines).decode() == f"{TREE}\n\n{TREE}"


def test_each_rule_stands_above_its_code(project):
    shown = "#   => create S; attach 1st; attach 1st; finish\n# }\ndef rule_1_sentence(m):"
    assert shown in NET.with_name("parser.py").read_text()
