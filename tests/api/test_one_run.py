"""A result's fields come from one run of the decider."""

import attrs
import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.machine.engine import DECIDERS
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.text import tokenize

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


def test_logged_margins_are_those_of_the_nets_definition():
    engine, compared = cdpc.load("core").engine, 0
    sentences = [tokenize("John should have scheduled the meeting."), tokenize(TEXTS[0])]
    run = engine.run(sentences, "net", logged=True)
    for number, sentence in enumerate(sentences):
        stepper = Stepper(engine, sentence)
        for step, rival, margin in run.steps(number)[:, [at.STEP, at.RUNNER_UP, at.MARGIN]]:
            outputs = engine.net.templates.outputs(stepper.bits())
            # The kernel stops summing an output once it is far below zero.
            if rival != at.NONE and outputs[rival] > -4 * engine.weights.ranked[rival, 0]:
                assert margin == round((1 - outputs[rival] / outputs[step]) * at.DISTANCE_UNIT)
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
