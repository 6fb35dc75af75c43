import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.compiler.driver import compile_text
from cdpc.language.locations import find_grammar
from cdpc.machine.engine import Engine
from cdpc.program.folders import PARSER_FILE, compiled_folder
from cdpc.program.store import read_compiled
from cdpc.proof.generation import generate
from cdpc.proof.properties import symbolic_parser
from cdpc.text.sentence import Sentence

FINITE = """
clause S
tag D, N, V, STOP
word "the" = D
word "cat", "dog" = N
word "sleeps", "eats" = V
word "." = STOP
start one
packet one { rule subject { [D] [N] [V] => create S; attach 1st; attach 1st; activate two } }
packet two { rule verb { [V] [STOP] => attach 1st; attach 1st; finish } }
"""
NESTED = """
phrase P
tag A, B
word "a" = A
guess "*z" = B
start open
packet open { rule open { [A] => create P; attach 1st; activate open, close } }
packet close {
  rule inner { [P] [B] => attach 1st }
  rule close { [B] [B] => attach 1st; drop }
  rule end { [B] [empty] => attach 1st; finish }
}
"""


def test_ten_thousand_core_sentences_fire_every_rule_and_all_parsers_agree():
    path = find_grammar("core")
    grammar = read_compiled(path)
    found = generate(grammar, 10_000, seed=1)
    assert len(set(found)) == 10_000
    fired = Engine(grammar).fired_templates(list(map(Sentence, found)))
    assert {grammar.templates[n].rule for n in fired} == set(grammar.program.rules)
    symbolic = symbolic_parser((compiled_folder(path) / PARSER_FILE).read_text("utf-8"))
    expected = list(map(symbolic, found))
    for decider in ("rules", "net"):
        assert [str(r.tree) for r in cdpc.load("core", decider).pipe(found)] == expected
    assert 5 < sum(map(len, found)) / len(found) < 12
    assert len({word for tokens in found for word in tokens}) > 200


def test_the_seed_fixes_the_sentences():
    grammar = read_compiled(find_grammar("core"))
    assert generate(grammar, 50, 3) == generate(grammar, 900, 3)[:50] != generate(grammar, 50, 4)


def test_a_finite_language_without_examples_is_found_whole():
    found = {" ".join(tokens) for tokens in generate(compile_text(FINITE), 100)}
    assert found == {f"the {n} {v} ." for n in ("cat", "dog") for v in ("sleeps", "eats")}


def test_nesting_and_guessed_words_are_found_without_examples():
    found = generate(compile_text(NESTED), 100)
    assert len(found) == 100 and max(map(len, found)) >= 8
    assert all(2 * tokens.count("a") == len(tokens) for tokens in found)


@pytest.mark.parametrize(
    ("text", "code", "lines", "message"),
    [
        (FINITE, 0, 4, "found only 4 of 10"),
        (FINITE.replace("; finish", ""), 1, 0, "found no sentence"),
    ],
)
def test_the_command_says_when_it_runs_dry(tmp_path, monkeypatch, text, code, lines, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.cdpg").write_text(text)
    assert CliRunner().invoke(main, ["compile", "g.cdpg"]).exit_code == 0
    result = CliRunner().invoke(main, ["generate", "-g", "g.cdpg"])
    assert (result.exit_code, len(result.stdout.splitlines())) == (code, lines)
    assert message in result.stderr
