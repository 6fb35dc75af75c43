"""Kwasny and Faisal's original net."""

import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.machine.stepper import Stepper
from cdpc.program.tensor_file import read_tensors
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.network import Network, gradients, ideal_outputs, layer_shapes
from cdpc.research.net1989.parser import Net1989Parser
from cdpc.text.sentence import Sentence

TINY = """
tag A, B  phrase S  word "a" = A  word "b" = B  start first
packet first { rule begin { [A] => create S; attach 1st; activate rest  example "a b" } }
packet rest { rule take { [B] [empty] => attach 1st }  rule end { [empty] => finish } }
"""
FILE = Path("generated/tiny/net-1989.safetensors")
CLEAN = "John should have scheduled the meeting ."
ILL_FORMED = "John have should scheduled the meeting ."
AMBIGUOUS = "They can fish ."


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def tokens(line):
    return [tuple(token.split("/")) if "/" in token else token for token in line.split()]


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("core")):
        run("train", "--method", "1989", "--force", "core")
        return cdpc.load("core", decider="net-1989")


@pytest.fixture(scope="module")
def trained_tiny(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("tiny")):
        Path("tiny.cdpg").write_text(TINY)
        run("compile", "tiny.cdpg")
        assert "unproved" in run("train", "--method", "1989", "tiny.cdpg").stdout
    return folder


@pytest.fixture
def tiny(trained_tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained_tiny, tmp_path / "project"))


@pytest.fixture(scope="module")
def rules():
    return cdpc.load("core", decider="rules")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", [CLEAN, AMBIGUOUS, "They can/VBP fish .", "They can fish/NN .", "They can/MD fish ."]
)
def test_it_builds_the_rules_trees(parser, rules, line):
    assert str(parser.parse(tokens(line)).tree) == str(rules.parse(tokens(line)).tree)


@pytest.mark.slow
def test_ill_formed_and_ambiguous_sentences_are_weaker(parser):
    clean, ambiguous, ill_formed = parser.pipe([CLEAN, AMBIGUOUS, ILL_FORMED])
    assert clean.strength > ambiguous.strength > ill_formed.strength
    assert (clean.grammatical, ill_formed.grammatical) == (True, False)
    assert ill_formed.problems
    assert len(ill_formed.word_strengths) == len(ill_formed.tokens)


def test_it_has_its_own_file_and_is_never_the_default(tiny):
    assert [path.name for path in FILE.parent.glob("net*")] == [FILE.name]
    assert read_tensors(FILE, "1989 net", 1)[0]["proved"] is False
    assert "fresh" in run("train", "--method", "1989", "tiny.cdpg").stdout
    with pytest.raises(cdpc.CdpcError, match=r"run `cdpc train tiny\.cdpg`"):
        cdpc.load("tiny.cdpg")


def test_the_command_line_keeps_blank_lines(tiny):
    options = "-g", "tiny.cdpg", "--decider", "net-1989", "--input", "tokens", "--format", "penn"
    assert run("parse", *options, "-t", "\na b").stdout == "\n(S (A a) (B b))\n"


def test_a_net_for_other_rules_is_refused(tiny):
    Path("tiny.cdpg").write_text(TINY.replace("[B]", "[A | B]"))
    assert run("compile", "tiny.cdpg").exit_code == 0
    with pytest.raises(cdpc.CdpcError, match=r"run `cdpc train --method 1989 tiny\.cdpg`"):
        cdpc.load("tiny.cdpg", decider="net-1989")


def test_a_word_is_the_union_of_its_readings_and_packets_are_unseen(rules):
    coding = Coding(rules.grammar)
    on = {coding.inputs[n] for n in coding.inputs_on(Stepper(rules.engine, Sentence(["can"])))}
    assert {("1st", tag) for tag in ("MD", "VB", "VBP", "NN")} <= on
    assert not any(name.startswith("packet") for _, name in coding.inputs)


def random_network(inputs, outputs, seed):
    random = np.random.default_rng(seed)
    return Network(*(random.normal(0, 0.3, shape) for shape in layer_shapes(inputs, outputs)))


@pytest.mark.parametrize("seed", range(5))
def test_any_weights_give_a_tree_with_every_word(rules, seed):
    coding = Coding(rules.grammar)
    network = random_network(len(coding.inputs), len(coding.outputs), seed)
    for result in Net1989Parser(rules.grammar, network).pipe([CLEAN, "the the ? of", "."]):
        assert [word for word, _ in result.tree.tagged_words()] == result.tokens


def test_backpropagation_against_finite_differences():
    network, inputs, targets = random_network(4, 3, 0), np.eye(4), ideal_outputs([0, 1, 2, 0], 3)

    def error():
        return ((network.activations(inputs)[1] - targets) ** 2).sum() / 2 / len(inputs)

    for weights, slopes in zip(network, gradients(network, inputs, targets), strict=True):
        before = error()
        weights.flat[1] += 1e-7
        assert (error() - before) / 1e-7 == pytest.approx(slopes.flat[1], abs=1e-5)
