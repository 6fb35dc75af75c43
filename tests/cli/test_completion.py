"""Completion, through the script that bash is given."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from cdpc.cli import main


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("grammars").mkdir()
    for name in "cats", "c d":
        Path(f"grammars/{name}.cdpg").touch()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("par", ["parse"]),
        ("export ", ["onnx"]),
        ("parse --jo", ["--jobs"]),
        ("parse --decider s", ["skip", "scored"]),
        ("parse -g c", ["cats", "core"]),
        ("parse -m t", ["treebank"]),
        ("compile core ca", ["cats"]),
        ("test en", ["english"]),
        ("diff core ca", ["cats"]),
        ("export onnx co", ["core"]),
        ("parse -g ./gr", ["file"]),
    ],
)
def test_offers(line, offered):
    *words, typed = line.split(" ")
    items = ShellComplete(main, {}, "cdpc", "_CDPC_COMPLETE").get_completions(words, typed)
    assert [item.value if item.type == "plain" else item.type for item in items] == offered


def test_bash_completes_with_the_printed_script(tmp_path):
    Path("cdpc").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m cdpc "$@"\n')
    Path("cdpc").chmod(0o755)
    script = """eval "$(./cdpc completion bash)"; COMP_WORDS=(cdpc trace -g c); COMP_CWORD=3
    _cdpc_completion ./cdpc; echo "${COMPREPLY[@]}" """
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    assert subprocess.check_output(["bash", "-c", script], env=environment) == b"cats core\n"
