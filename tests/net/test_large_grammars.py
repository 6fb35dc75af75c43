"""Grammars with many quoted words and packets."""

from itertools import islice
from random import Random

import numpy as np
import pytest

from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import compile_text
from cdpc.language.diagnostics import GrammarError
from cdpc.machine import candidates, groups
from cdpc.machine.engine import Engine
from cdpc.machine.net_file import read_net, write_net
from cdpc.native.vectors import LINE
from cdpc.net.repair import design
from cdpc.net.repair.options import RepairOptions
from cdpc.net.training import train_net
from cdpc.proof.generation import generate
from cdpc.text.sentence import Sentence
from tests.benchmarks.command_grammar import command_grammar
from tests.machine.grammars import compile_both, random_grammar, random_strings


def trees(grammar, decider, net, sentences):
    results = DeterministicParser(grammar, decider, net).pipe(sentences)
    return [str(result.tree) if result.grammatical else None for result in results]


def test_the_rules_and_the_net_parse_commands_as_the_generated_parser_does():
    text, supply = command_grammar(600)
    (grammar, module), random = compile_both(text), Random(0)
    sentences = list(islice(supply, 150))
    sentences += [random.sample(tokens, len(tokens)) for tokens in sentences]
    expected = list(map(module["parse"], sentences))
    assert all(expected[:150]) and not all(expected[150:])
    net = train_net(grammar, repair=None)
    assert trees(grammar, "rules", None, sentences) == expected
    assert trees(grammar, "net", net, sentences) == expected


@pytest.mark.parametrize(
    ("chosen", "cached"), [((1, 1, 0), 1), ((1, 1000, 10**6), 1000), ((1000, 1, 10**6), 2)]
)
def test_indexes_and_caches_change_no_tree(chosen, cached, monkeypatch):
    monkeypatch.setattr(candidates, "thresholds", lambda _: candidates.Thresholds(*chosen))
    monkeypatch.setattr(candidates, "_LONGEST", min(2 * cached, candidates._LONGEST))
    monkeypatch.setattr(groups, "_MOST_CLASSES", cached)
    for seed in range(6):
        (grammar, module), sentences = random_grammar(seed), random_strings(seed, 60)
        expected = [symbolic_tree(module, tokens) for tokens in sentences]
        assert trees(grammar, "rules", None, sentences) == expected
        assert trees(grammar, "net", train_net(grammar, repair=None), sentences) == expected


def test_hundreds_of_features_and_many_registers_change_no_tree():
    values, registers = (f"v{n}" for n in range(600)), (f"r-{n}" for n in range(9))
    unused = f"feature unused = {' | '.join(values)}\nregister {', '.join(registers)}"
    for seed in range(4):
        (grammar, module), sentences = random_grammar(seed, unused), random_strings(seed, 60)
        assert grammar.atoms.blocks > LINE and grammar.register_count > LINE
        expected = [symbolic_tree(module, tokens) for tokens in sentences]
        assert trees(grammar, "net", train_net(grammar, repair=None), sentences) == expected


def symbolic_tree(module, tokens):
    try:
        return module["parse"](tokens)
    except module["RuleLoop"]:
        return None


def test_what_the_engine_holds_grows_with_the_rules_and_no_faster():
    def size(rules):
        grammar = compile_text(command_grammar(rules)[0])
        engine = Engine(grammar, train_net(grammar, repair=None))
        state = engine.new_state(10)._replace(by_class=engine.tuning)  # bounded, and mostly unused
        held = *grammar.tables, *engine.weights, *engine.rivals, *state
        return sum(np.asarray(array).nbytes for array in held)

    assert size(1500) < 11 * size(150)


def test_sentences_are_found_with_no_example():
    grammar = compile_text(command_grammar(600)[0])
    sentences = list(map(Sentence, generate(grammar, 2000)))
    assert len(Engine(grammar).fired_templates(sentences)) > 0.9 * len(grammar.templates)


def test_repairs_with_shared_weights_are_stored_and_skip_a_doubled_word(tmp_path, monkeypatch):
    monkeypatch.setattr(design, "_MOST_WORD_RULES", 10)
    monkeypatch.setattr(design, "_MOST_WORDS", 10)
    text, supply = command_grammar(100)
    grammar = compile_text(text)
    write_net(tmp_path / "net", train_net(grammar, repair=RepairOptions(effort=0.05)))
    net = read_net(tmp_path / "net", grammar)
    assert len(net.repairs.shared_rules) > 50
    assert sum(name.startswith('"') for name in net.repairs.atoms) == 10
    doubled = [[*tokens[:2], *tokens[1:]] for tokens in islice(supply, 50)]
    results = list(DeterministicParser(grammar, "net", net).pipe(doubled))
    assert all(result.tree.label == "COMMAND" for result in results)
    assert sum(str(result.tree).count("(X ") <= 1 for result in results) > 35


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("language.limits.MOST_TEMPLATES", "templates"),
        ("compiler.lowering.MOST_TEMPLATES", "templates"),
        ("language.limits.MOST_PACKETS", "packets"),
        ("compiler.lowering.MOST_USES", "use one"),
    ],
)
def test_a_grammar_past_a_limit_is_refused(limit, words, monkeypatch):
    monkeypatch.setattr(f"cdpc.{limit}", 20)
    with pytest.raises(GrammarError, match=words):
        compile_text(command_grammar(100)[0])


def test_only_declared_rules_and_packets_count_towards_the_limits(monkeypatch):
    monkeypatch.setattr("cdpc.language.limits.MOST_TEMPLATES", 1)
    monkeypatch.setattr("cdpc.language.limits.MOST_PACKETS", 1)
    text = """clause S tag W start top  # rule a { packet b {
    packet top { }
    extend packet top {
      rule # the only one
        one priority 1 { [W] => create S; attach 1st; finish message "rule b { packet c {" }
    }"""
    assert len(compile_text(text).templates) == 1
    with pytest.raises(GrammarError, match="templates"):
        compile_text(text.replace("top { }", "top { rule two{ [W] => create S } }"))
