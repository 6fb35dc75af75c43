import copy

import attrs
import numpy as np
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli.commands.learn.models import traces_command as command
from cdpc.compiler.driver import compile_grammar
from cdpc.errors import CdpcError, InputError
from cdpc.machine.kernel.matching import write_bits
from cdpc.machine.stepper import Stepper
from cdpc.proof.generation import generate
from cdpc.research.recording import accepted
from cdpc.research.traces.parser import Legality, TraceParser, write_model
from cdpc.research.traces.training import record, train_on_traces
from cdpc.text.sentence import Sentence
from tests.research.measures import acquired_rules


@pytest.fixture(scope="module")
def rules():
    return cdpc.load("core", decider="rules")


@pytest.fixture(scope="module")
def sentences(rules):
    return list(map(Sentence, generate(rules.grammar, 600, seed=3)))


@pytest.fixture(scope="module")
def traces(rules, sentences):
    return record(rules.engine, accepted(rules.engine, sentences[:400]))


@pytest.fixture(scope="module")
def network(rules, traces):
    return train_on_traces(rules.grammar, traces)


def test_400_sentences_teach_most_of_core(rules, sentences, network):
    unseen = sentences[400:]
    found = TraceParser(rules.grammar, network).parse_batch(unseen)
    same = [a.tree == b.tree for a, b in zip(found, rules.parse_batch(unseen), strict=True)]
    assert np.mean(same) >= 0.9
    traces = record(rules.engine, accepted(rules.engine, unseen))
    acquired, fired = acquired_rules(rules.grammar, network, traces)
    assert 0.7 * fired <= acquired <= fired


def test_training_is_the_same_with_the_patterns_erased(rules, traces, network):
    program = rules.grammar.program
    erased = [attrs.evolve(r, patterns=(None,) * len(r.patterns)) for r in program.rules]
    blind = copy.copy(rules.grammar)
    blind.program, blind.cubes = attrs.evolve(program, rules=erased), []
    blind.encoding = attrs.evolve(rules.grammar.encoding, cubes=[])
    assert np.array_equal(train_on_traces(blind, traces).weights, network.weights)


def test_compiled_bits_and_the_mask_match_the_plain_machine(rules, sentences):
    steps = np.arange(len(rules.grammar.templates))
    legality = Legality(rules.grammar, steps)
    for sentence in sentences[:5]:
        stepper = Stepper(rules.engine, sentence)
        while not stepper.is_over:
            plain = np.empty(len(stepper.tables.bits), np.uint8)
            write_bits(stepper.tables, stepper.state, plain)
            assert np.array_equal(stepper.bits(), plain)
            assert legality.mask(stepper.bits()).tolist() == list(map(stepper.is_legal, steps))
            stepper.take(stepper.decide("rules"))


@pytest.mark.parametrize("text", ["", ".", "the the the", "of left John , barks ( ?", "dog " * 60])
def test_any_words_come_out_in_a_tree(rules, network, text):
    result = TraceParser(rules.grammar, network).parse(text.split())
    assert len(result.tree.words() if text else []) == len(text.split())
    assert len(result.as_json()["word_strengths"] or []) == len(text.split())
    assert not result.grammatical


def test_the_model_loads_with_no_grammar_beside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.cdpg").write_text(
        'tag A phrase S word "a" = A start p\n'
        "packet p { rule begin { [A] => create S; activate q } }\n"
        "packet q { rule take { [A] => attach 1st } rule end { [empty] => finish } }"
    )
    compile_grammar(tmp_path / "tiny.cdpg")
    (tmp_path / "s.txt").write_bytes(b"\xef\xbb\xbfa a\r\n\r\nb\r\n")
    result = CliRunner().invoke(command, ["-g", "tiny.cdpg", "s.txt", "-o", "out/m"])
    assert "left out 1 of 2" in result.output
    assert "3 of the 3 rules" in result.output
    (tmp_path / "tiny.cdpg").unlink()
    monkeypatch.chdir(tmp_path / "out")
    assert str(cdpc.load("m").parse("a a a").tree) == "(S (A a) (A a) (A a))"


def test_a_damaged_model_is_refused(tmp_path, rules, network):
    write_model(path := tmp_path / "m.model", rules.grammar, network)
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        cdpc.load(path)


def test_sentences_that_are_all_rejected_are_refused(tmp_path):
    (tmp_path / "s.txt").write_text("of of\n")
    arguments = ["-g", "core", str(tmp_path / "s.txt"), "-o", str(tmp_path / "m")]
    with pytest.raises(CdpcError, match="accept none"):
        CliRunner().invoke(command, arguments, catch_exceptions=False)
