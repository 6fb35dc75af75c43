"""Each grammar in broken/ lies beside the messages that it must give."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.compiler.driver import analyse
from cdpc.language.diagnostics import MOST_SHOWN, GrammarError

BROKEN = Path(__file__).parent / "broken"
ROOT = Path(__file__).parents[2]


def messages(path, text=None):
    try:
        return analyse(path, text).warnings
    except GrammarError as error:
        return list(error.diagnostics)


@pytest.mark.parametrize("name", sorted(path.stem for path in BROKEN.glob("*.cdpg")))
def test_messages(name, monkeypatch):
    monkeypatch.chdir(BROKEN)
    found = "\n\n".join(map(str, messages(Path(f"{name}.cdpg"))))
    assert f"{found}\n" == Path(f"{name}.txt").read_text()


def test_errors_exit_with_2_and_write_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["compile", str(BROKEN / "undeclared.cdpg")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("[undeclared]") > 5
    assert list(tmp_path.iterdir()) == []


def test_warnings_do_not_stop_the_compiler(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["compile", str(BROKEN / "overlap.cdpg")])
    assert result.exit_code == 0
    assert "[overlap]" in result.stderr
    assert Path("generated/overlap/parser.py").is_file()


def test_a_flood_of_errors_is_cut_short():
    text = "packet p { } start p\n" + "".join(f'word "w{n}" = T{n}\n' for n in range(500))
    with pytest.raises(GrammarError, match=f"and {500 - MOST_SHOWN} more$"):
        analyse(Path("flood.cdpg"), text)


def test_an_ordered_packet_may_overlap():
    rules = "packet p { rule a { [N] => create S } rule b { [N] [N] => create S } }"
    grammar = 'tag N phrase S word "n" = N start p '
    assert [m.code for m in messages(Path("g.cdpg"), grammar + rules)] == ["overlap"]
    assert messages(Path("g.cdpg"), f"{grammar} ordered {rules}") == []


def test_core_compiles_without_a_warning():
    assert messages(ROOT / "grammars" / "core.cdpg") == []


def test_the_reference_lists_every_code():
    files = [*ROOT.glob("cdpc/language/*.py"), *ROOT.glob("cdpc/compiler/*.py")]
    source = "".join(file.read_text() for file in files)
    codes = set(re.findall(r'(?:fault|Diagnostic)\(\s*"([\w-]+)"', source))
    reference = (ROOT / "docs" / "reference" / "language.md").read_text()
    assert len(codes) > 10
    assert {code for code in codes if f"| `{code}` |" not in reference} == set()
