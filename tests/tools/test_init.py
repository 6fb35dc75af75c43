"""A new project works at once, and replaces nothing."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main

ROOT = Path(__file__).parents[2]


def cdpc(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


NAMES = ["toy", "core", "treebank", 'it\'s "my" $x', "-v1.2", ".a.cfg", "深/é[1]*", "a\nb", "..."]


@pytest.mark.parametrize("name", [*NAMES, "."])
def test_the_printed_steps_work(name, monkeypatch):
    created = cdpc("init", "--", name)
    assert created.exit_code == 0
    steps = shlex.split(created.stdout.split("Next:")[1])
    if name != ".":
        monkeypatch.chdir(steps[1])
    assert "7 examples, 5 corpus sentences; all passed" in cdpc("test").stdout
    for command in ("check", "fmt --check", "compile", "train --no-repair"):
        assert cdpc(*command.split()).exit_code == 0
    parsed = cdpc(*steps[steps.index("parse") :], "--format", "penn")
    assert parsed.stdout.startswith("(S (NP-SBJ (DT The) (NN dog)) (VP (VBZ chases)")
    assert len(list(Path("generated").iterdir())) == 1


def test_the_command_starter_gives_a_meaning():
    steps = shlex.split(cdpc("init", "--starter", "commands", ".").stdout.split("Next:")[1])
    assert "3 examples, 5 corpus sentences; all passed" in cdpc("test").stdout
    for command in ("check", "fmt --check", "compile", "train"):
        assert cdpc(*command.split()).exit_code == 0
    parsed = json.loads(cdpc(*steps[steps.index("parse") :]).stdout)
    assert parsed["meaning"] == {"intent": "switch", "device": "lamp", "state": False}


def test_its_pytest_check_passes_until_the_grammar_breaks():
    def run_pytest():
        command = [sys.executable, "-m", "pytest", "-q", "toy"]
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    cdpc("init", "toy")
    assert "2 passed" in run_pytest()
    grammar = Path("toy/grammars/toy.cdpg")
    grammar.write_text(grammar.read_text().replace("DT(singular)", "DT"))
    assert "starred, but accepted: A dogs sleep." in run_pytest()


@pytest.mark.parametrize(
    "existing", ["toy", "toy/tests", "toy/grammars/toy.cdpg", "toy/tests/test_grammars.py"]
)
def test_a_file_in_the_way_stops_everything(existing):
    Path(existing).parent.mkdir(parents=True, exist_ok=True)
    Path(existing).write_text("mine")
    before = contents()
    result = cdpc("init", "toy")
    assert (result.exit_code, contents()) == (2, before)
    assert result.stderr.startswith(existing)


@pytest.mark.parametrize("name", ["", "x" * 300, "x" * 253, "\udcff"])
def test_an_impossible_name_is_refused(name):
    assert (cdpc("init", name).exit_code, contents()) == (2, {})
