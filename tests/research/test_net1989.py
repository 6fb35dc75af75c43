"""Kwasny and Faisal's original net."""

import shutil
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

GRAMMARS = Path(__file__).parents[2] / "grammars"
FILE = Path("generated/core/net-1989.safetensors")
CLEAN = "John should have scheduled the meeting ."
ILL_FORMED = "John have should scheduled the meeting ."
AMBIGUOUS = "They can fish ."


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def tokens(line):
    return [tuple(token.split("/")) if "/" in token else token for token in line.split()]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        result = run("train", "--method", "1989", "--force", "core")
    assert "unproved" in result.stdout
    return folder


@pytest.fixture
def parser(trained, monkeypatch):
    monkeypatch.chdir(trained)
    return cdpc.load("core", decider="net-1989")


@pytest.fixture(scope="module")
def rules():
    return cdpc.load("core", decider="rules")


@pytest.mark.parametrize(
    "line", [CLEAN, AMBIGUOUS, "They can/VBP fish .", "They can fish/NN .", "They can/MD fish ."]
)
def test_it_builds_the_rules_trees(parser, rules, line):
    assert str(parser.parse(tokens(line)).tree) == str(rules.parse(tokens(line)).tree)


def test_ill_formed_and_ambiguous_sentences_are_weaker(parser):
    clean, ambiguous, ill_formed = parser.pipe([CLEAN, AMBIGUOUS, ILL_FORMED])
    assert clean.strength > ambiguous.strength > ill_formed.strength
    assert (clean.grammatical, ill_formed.grammatical) == (True, False)
    assert ill_formed.problems
    assert len(ill_formed.word_strengths) == len(ill_formed.tokens)


def test_it_has_its_own_file_and_is_never_the_default(parser):
    assert [path.name for path in FILE.parent.iterdir()] == [FILE.name]
    assert read_tensors(FILE, "1989 net", 1)[0]["proved"] is False
    assert not isinstance(cdpc.load("core"), Net1989Parser)
    assert "fresh" in run("train", "--method", "1989", "core").stdout


def test_a_seed_trains_although_the_net_is_fresh(parser, monkeypatch):
    def refuse(grammar, seed, progress):
        raise cdpc.CdpcError(f"training from seed {seed}")

    monkeypatch.setattr("cdpc.research.net1989.training.train_network", refuse)
    assert "from seed 6" in run("train", "--method", "1989", "--seed", "6", "core").stderr


def test_the_command_line_keeps_blank_lines(parser):
    options = "-g", "core", "--decider", "net-1989", "--input", "tokens", "--format", "penn"
    lines = run("parse", *options, "-t", f"\n{AMBIGUOUS}").stdout.split("\n")
    assert lines == ["", str(parser.parse(AMBIGUOUS).tree), ""]


def test_a_net_for_other_rules_is_refused(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(trained / "generated", "generated")
    edited = (GRAMMARS / "core.cdpg").read_text().replace("[NP | PP]", "[NP]")
    Path("core.cdpg").write_text(edited)
    assert run("compile", "core.cdpg").exit_code == 0
    with pytest.raises(cdpc.CdpcError, match=r"run `cdpc train --method 1989 core\.cdpg`"):
        cdpc.load("core.cdpg", decider="net-1989")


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
        return ((network.outputs(inputs) - targets) ** 2).sum() / 2 / len(inputs)

    for weights, slopes in zip(network, gradients(network, inputs, targets), strict=True):
        before = error()
        weights.flat[1] += 1e-7
        assert (error() - before) / 1e-7 == pytest.approx(slopes.flat[1], abs=1e-5)
