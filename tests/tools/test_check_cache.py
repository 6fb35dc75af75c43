from pathlib import Path

from click.testing import CliRunner

from cdpc.cli import main
from cdpc.tools.check_cache import is_known_clean

GRAMMAR = """
phrase S
tag W
word "go" = W
start top
packet top { rule whole { [W] => create S; attach 1st; finish } }
"""


def test_a_clean_verdict_lasts_only_until_the_grammar_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, run = Path("tiny.cdpg"), lambda *words: CliRunner().invoke(main, [*words, "tiny.cdpg"])
    path.write_text(GRAMMAR)
    assert not is_known_clean(path)
    run("compile")
    assert is_known_clean(path)
    assert run("check").stdout == "no findings\n"

    path.write_text(GRAMMAR + "feature spare\n")
    assert run("check").exit_code == 1
    run("compile")
    assert not is_known_clean(path)
    assert "spare" in run("check").stdout
