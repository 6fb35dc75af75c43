"""The checks pass on sound files, and can fail."""

import shutil
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner
from hypothesis import given

import cdpc
from cdpc.cli import main
from cdpc.errors import CheckFailed
from cdpc.language.locations import BUNDLE, find_grammar
from cdpc.machine.engine import Engine
from cdpc.machine.net_file import NET_FILE, find_net, write_net
from cdpc.program.folders import PARSER_FILE
from cdpc.program.store import read_compiled
from cdpc.proof import strategies
from cdpc.proof.properties import find_sentence_fault, find_state_fault, symbolic_parser
from cdpc.proof.verification import check_grammar

OUTPUT = Path("generated/core")


@pytest.fixture
def core(tmp_path, monkeypatch):
    """A copy of core's files to spoil, as the grammar and its net."""
    shutil.copytree(BUNDLE / OUTPUT, tmp_path / OUTPUT)
    monkeypatch.chdir(tmp_path)
    grammar = read_compiled(find_grammar("core"))
    return grammar, find_net(find_grammar("core"), grammar)[1]


def without_rule(grammar, net, name):
    bias = net.templates.bias.copy()
    bias[[n for n, t in enumerate(grammar.templates) if t.rule.name == name]] -= 100_000
    return attrs.evolve(net, templates=attrs.evolve(net.templates, bias=bias))


def test_sound_files_pass(core):
    result = CliRunner().invoke(main, ["verify", "core", "--examples", "50"])
    assert result.exit_code == 0
    assert "proved" in result.stdout and "generated sentences" in result.stdout


def test_a_damaged_net_exits_1_with_a_counterexample(core):
    write_net(OUTPUT / NET_FILE, without_rule(*core, "modal"))
    result = CliRunner().invoke(main, ["verify", "core"])
    assert result.exit_code == 1
    assert "rule modal" in result.stderr and "1st [MD]" in result.stderr


def test_an_edited_parser_is_caught_and_not_run(core):
    with (OUTPUT / PARSER_FILE).open("a") as file:
        file.write("open('ran', 'w')\n")
    with pytest.raises(CheckFailed, match="cdpc compile core"):
        check_grammar("core")
    assert not Path("ran").exists()


def test_hypothesis_alone_finds_a_damaged_net_and_shrinks_the_case(core):
    grammar, net = core[0], without_rule(*core, "modal")
    heading, *bits = find_state_fault(grammar, net, examples=2000).splitlines()
    assert heading.startswith("rule modal") and len(bits) <= 6
    symbolic = symbolic_parser((OUTPUT / PARSER_FILE).read_text("utf-8"))
    fault = find_sentence_fault(Engine(grammar, net), symbolic, examples=2000)
    assert len(fault.splitlines()[0].partition(": ")[2].split()) <= 7


def test_a_wrong_tree_from_the_symbolic_parser_is_caught(core):
    source = (OUTPUT / PARSER_FILE).read_text("utf-8").replace('f"-{name}"', 'f"={name}"')
    assert "NP=SBJ" in find_sentence_fault(Engine(*core), symbolic_parser(source))


def test_the_exported_strategies_serve_a_users_test():
    parser = cdpc.load("core")

    @given(strategies.sentences(parser.grammar), strategies.word_strings(parser.grammar))
    def check(sentence, words):
        assert parser.parse(sentence).grammatical
        assert not words or parser.parse(words).tree.words() == words

    check()
