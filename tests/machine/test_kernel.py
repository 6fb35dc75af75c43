"""The kernel against the generated parser and against the net's definition."""

import numpy as np
import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.machine.engine import DECIDERS, Engine
from cdpc.machine.kernel.printing import print_trees
from cdpc.machine.kernel.running import run_batch
from cdpc.machine.stepper import Stepper
from cdpc.net.training import train_net
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree
from tests.machine.grammars import compile_both, random_grammar, random_strings

LOOPING = """
clause S
tag W
word "w" = W
start first
packet first { rule open { [W] => create S; attach 1st; activate spin } }
packet spin { rule spin { [W] => insert "*" } rule end { [empty] => finish } }
"""


def symbolic_run(module, tokens):
    """The tree, and the first rules that fire."""
    grammar, fired = module["GRAMMAR"], []
    machine = grammar.machine(tokens)
    while machine.root is None and len(fired) < 50 and (machine.buffer or machine.stack[1:]):
        if (rule := grammar.step(machine)) is None:
            break
        fired.append(rule)
    try:
        return grammar.parse(tokens) or "", fired
    except module["RuleLoop"]:
        return "", fired


@pytest.mark.parametrize(("mode", "grammars", "count"), [("compiled", 12, 50), ("plain", 3, 10)])
def test_kernel_takes_the_generated_parsers_steps(mode, grammars, count):
    parsed = 0
    for seed in range(grammars):
        grammar, module = random_grammar(seed)
        sentences = list(map(Sentence, random_strings(seed, count)))
        engine = Engine(grammar, mode=mode)
        run, logged = engine.run(sentences, "rules"), engine.run(sentences, "rules", logged=True)
        for number, sentence in enumerate(sentences):
            steps = logged.steps(number)[:50, at.STEP]
            fired = [grammar.templates[step].rule.name for step in steps if step != at.NONE]
            expected = symbolic_run(module, sentence.tokens)
            assert (run.brackets[number], fired) == expected, (seed, sentence.tokens)
            parsed += bool(run.brackets[number])
    assert parsed > grammars * count / 3


@pytest.mark.parametrize("seed", range(3))
def test_branch_and_bound_finds_the_highest_output(seed):
    grammar, _ = random_grammar(seed)
    engine = Engine(grammar, train_net(grammar, seed, repair=None))
    for tokens in random_strings(seed, 10):
        stepper = Stepper(engine, Sentence(tokens))
        while not (stepper.is_over or stepper.is_over_budget):
            step, outputs = stepper.decide("net"), engine.net.templates.outputs(stepper.bits())
            if outputs.max() > at.REPAIR_CAP:
                assert step == np.argmax(outputs) == stepper.decide("rules")
            else:
                assert step >= len(outputs) and stepper.decide("rules") is None
            stepper.take(step)


@pytest.mark.parametrize("decider", list(DECIDERS))
def test_a_looping_rule_is_named(decider):
    grammar, module = compile_both(LOOPING)
    parser = DeterministicParser(grammar, decider, train_net(grammar, repair=None))
    result = parser.parse(["w", "w"])
    assert not result.grammatical
    assert [(p.token, p.rule) for p in result.problems] == [(1, "spin")]
    assert "loops" in result.problems[0].message
    assert decider == "rules" or result.tree.words() == ["w", "w"]
    with pytest.raises(module["RuleLoop"], match="rule spin loops"):
        module["parse"](["w", "w"])


@pytest.mark.parametrize("decider", ["rules", "net"])
@pytest.mark.parametrize(
    "middle", [["the", *["big"] * 10_000, "dog"], ["the", "end", *["of", "the", "end"] * 3400]]
)
def test_long_and_deep_sentences_parse_and_print(decider, middle):
    tokens = ["John", "saw", *middle, "."]
    result = cdpc.load("core", decider).parse(tokens)
    assert result.grammatical
    assert Tree.from_printed(str(result.tree)).words() == tokens


@pytest.mark.parametrize("decider", ["skip", "scored", "net"])
def test_ten_thousand_words_of_nonsense_get_a_tree(decider):
    words = ["the", "of", "is", "dog", "have", ".", "can", "(", "John", "taken"]
    tokens = np.random.default_rng(0).choice(words, 10_000).tolist()
    result = cdpc.load("core", decider).parse(tokens)
    assert result.tree.words() == [token.replace("(", "-LRB-") for token in tokens]
    assert result.problems


def test_a_stepper_prints_words_skipped_outside_the_root_any_number_of_times():
    parser, tokens = cdpc.load("core", "skip"), ["should", "of", "John", "left", ".", "the"]
    stepper = Stepper(parser.engine, Sentence(tokens))
    while not stepper.is_over:
        stepper.take(stepper.decide("skip"))
    assert stepper.tree() == stepper.tree() == parser.parse(tokens).tree


@pytest.mark.parametrize(("seed", "decider"), list(enumerate(["net", "skip"] * 2)))
@pytest.mark.parametrize("probes", [1, 5])
def test_a_memo_whose_rows_all_collide_changes_no_tree(seed, decider, probes, monkeypatch):
    grammar = random_grammar(seed)[0]
    net, sentences = train_net(grammar, repair=None), list(map(Sentence, random_strings(seed, 30)))
    expected = Engine(grammar, net, "compiled").run(sentences, decider).brackets
    monkeypatch.setattr("cdpc.machine.groups._MOST_CLASSES", 3)
    monkeypatch.setattr("cdpc.machine.groups._MOST_ROWS", 1)
    monkeypatch.setattr("cdpc.machine.kernel.memo.PROBES", probes)
    engine = Engine(grammar, net, "plain")
    assert engine.run(sentences, decider).brackets == expected


class ForwardOnly(np.ndarray):
    def __getitem__(self, index):
        parts = index if isinstance(index, tuple) else (index,)
        assert all(isinstance(part, slice) or part >= 0 for part in parts)
        return super().__getitem__(index)


@pytest.mark.parametrize("decider", list(DECIDERS))
def test_no_array_is_indexed_from_its_end(decider, monkeypatch):
    """Compiled code would read outside it."""

    def guarded(arrays):
        return type(arrays)(*(a.view(ForwardOnly) if np.ndim(a) else a for a in arrays))

    def guard(entry):
        return lambda *given: entry(*(guarded(a) if isinstance(a, tuple) else a for a in given))

    engine = cdpc.load("core").engine
    lines = "The meeting was scheduled .", "should the of John", "Has the boys left ? .", ""
    sentences = [Sentence(line.split()) for line in lines]
    expected = engine.run(sentences, decider, logged=True).brackets
    monkeypatch.setattr("cdpc.machine.engine.run_batch", guard(run_batch))
    monkeypatch.setattr("cdpc.machine.tree_batch.print_trees", guard(print_trees))
    plain = Engine(engine.grammar, engine.net, "plain")
    assert plain.run(sentences, decider, logged=True).brackets == expected
