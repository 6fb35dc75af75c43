"""A result's fields come from one run of the decider."""

from statistics import harmonic_mean

import attrs
import numpy as np
import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.machine.engine import DECIDERS, Engine
from cdpc.machine.kernel.nearest import score_template
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.text import tokenize
from cdpc.trees.tree import Tree

TEXTS = ["John left.", "The dog bark.", "should of John", ""]


@pytest.mark.parametrize("decider", list(DECIDERS))
def test_no_field_parses_the_sentence_again(decider, monkeypatch):
    parser = cdpc.load("core", decider)
    results, run = list(parser.pipe(TEXTS)), parser.engine.run

    def only_corrections(sentences, decider):
        assert not {tuple(s.tokens) for s in sentences} & {tuple(r.tokens) for r in results}
        return run(sentences, decider)

    monkeypatch.setattr(parser.engine, "run", only_corrections)
    assert [result.as_json()["grammatical"] for result in results] == [True, False, False, False]
    assert [bool(result.problems) for result in results] == [False, True, True, False]
    assert bool(results[1].steps) == (decider == "net")


@pytest.mark.parametrize("grammar", ["core", "english"])
def test_logged_margins_and_distances_are_those_of_the_nets_definition(grammar):
    engine, compared = cdpc.load(grammar, fallback=False).engine, 0
    layer, rules = engine.net.templates, engine.grammar.tables.templates[:, at.RULE]
    peaks = layer.as_losses()[0]
    sentences = [tokenize("John should have scheduled the meeting."), tokenize(TEXTS[0])]
    run = engine.run(sentences, "net", logged=True)
    for number, sentence in enumerate(sentences):
        stepper = Stepper(engine, sentence)
        for row in run.steps(number):
            step, outputs = row[at.STEP], layer.outputs(stepper.bits())
            rivals = [each for each in stepper.templates_in_play() if rules[each] != rules[step]]
            activations = 0.03 * 4 ** (outputs[rivals] / peaks[rivals] - 1)
            distance = np.hypot(0.05, np.linalg.norm(activations))
            assert row[at.DISTANCE] == pytest.approx(distance * at.DISTANCE_UNIT, abs=1)
            if rivals:
                best = outputs[rivals].max()
                assert row[at.RUNNER_UP] in rivals and outputs[row[at.RUNNER_UP]] == best
                assert row[at.MARGIN] == round((1 - best / outputs[step]) * at.DISTANCE_UNIT)
                compared += 1
            stepper.take(step)
    assert compared > 10


def test_a_broken_net_leaves_the_verdict_to_the_rules():
    good = cdpc.load("core")
    net = good.engine.net
    silent = attrs.evolve(net.templates, bias=net.templates.bias * 0 - 10**9)
    parser = DeterministicParser(good.grammar, "net", attrs.evolve(net, templates=silent))
    results = list(parser.pipe(TEXTS))
    assert results[0].steps[0].winner != good.parse(TEXTS[0]).steps[0].winner
    assert [result.grammatical for result in results] == [True, False, False, False]


def test_new_words_between_runs_change_no_tree():
    words = sorted(cdpc.load("english", "rules").grammar.lexicon.entries)[::97][:300]
    sentences = [["They", "saw", "the", word, "."] for word in words]
    singly, together = (cdpc.load("english", fallback=False) for _ in range(2))
    trees = [singly.parse(tokens).tree for tokens in sentences]
    assert trees == [result.tree for result in together.pipe(sentences)]
    assert all(tree.tags() == Tree.from_printed(str(tree)).tags() for tree in trees)


def test_near_misses_are_the_same_in_native_code():
    grammar, sentence = cdpc.load("core").grammar, tokenize(TEXTS[1])
    native, plain = (Stepper(Engine(grammar, mode=m), sentence) for m in ("compiled", "plain"))
    while (step := plain.decide("rules")) is not None:
        native.take(step)
        plain.take(step)
    assert native.near_misses() == plain.near_misses() != []


@pytest.mark.parametrize("text", [TEXTS[1], TEXTS[2], "John and " * 900 + "should of"], ids=len)
def test_a_batchs_near_misses_are_the_best_of_all_rules_in_play(text):
    engine, sentence = cdpc.load("core", "rules").engine, tokenize(text)
    stepper, best = Stepper(engine, sentence), {}
    while (step := stepper.decide("rules")) is not None:
        stepper.take(step)
    weights = engine.tuning[at.FOR_MESSAGES]
    legal = filter(stepper.is_legal, stepper.templates_in_play())
    for template in sorted(
        legal, key=lambda t: -score_template(stepper.tables, stepper.state, t, weights)
    ):
        best.setdefault(stepper.tables.templates[template, at.RULE], template)
    rows = stepper.near_misses()
    assert [row[at.NEAREST] for row in rows] == [*best.values()] != []
    parsed, stuck = engine.near_misses(engine.run([tokenize(TEXTS[0]), sentence], "rules"), 3)
    assert (parsed == at.NONE).all() and stuck[: len(rows)].tolist() == rows[:3]


def test_strengths_are_harmonic_means_of_the_steps():
    for result in cdpc.load("core").pipe(["Who did you see?", *TEXTS, "of of of", ""]):
        by_word = [
            [step.strength for step in result.steps if step.token == token]
            for token in range(len(result.tokens))
        ]
        means = [harmonic_mean(steps) for steps in by_word if steps]
        expected = [
            means[max(sum(map(bool, by_word[: n + 1])), 1) - 1] for n in range(len(by_word))
        ]
        assert (result.word_strengths or []) == pytest.approx(expected, abs=1e-3)
        overall = harmonic_mean(step.strength for step in result.steps) if means else None
        assert result.strength == pytest.approx(overall, abs=1e-3)


def test_strengths_do_not_depend_on_the_order_of_an_outputs_weights():
    good = cdpc.load("core")
    net, layer = good.engine.net, good.engine.net.templates
    owners = np.repeat(np.arange(len(layer.bias)), np.diff(layer.starts))
    order = np.lexsort((np.random.default_rng(0).random(len(owners)), owners))
    shuffled = attrs.evolve(layer, bits=layer.bits[order], weights=layer.weights[order])
    other = DeterministicParser(good.grammar, "net", attrs.evolve(net, templates=shuffled))
    assert [each.steps for each in other.pipe(TEXTS)] == [each.steps for each in good.pipe(TEXTS)]
