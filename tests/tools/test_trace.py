import json

import pytest

from cdpc.errors import CdpcError
from cdpc.program import layout as at
from cdpc.text.sentence import Sentence
from cdpc.tools.tracing import trace, trace_lines
from cdpc.tools.workbench import Workbench

LOOP = (
    'extend packet sentence { rule spin priority 1 { ["barks"] => create NP; activate sentence } }'
)


def verdicts(found):
    return {step.number: step.why for step in found.steps if step.why}


def test_each_step_has_its_state_rule_and_rivals(toy):
    assert list(trace_lines(trace(toy(), "Her fish bark."))) == [
        "1  stack: -  buffer: [Her PRP$|NN] [fish NN|NNS|VB] [bark VB|NN]",
        "   packets: sentence  rule: determiner  rivals: bare",
        "2  stack: -  buffer: [Her fish NP] [bark VB|NN] [. STOP]",
        "   packets: sentence  no rule matches",
        "   nearest subject: wants 1st and 2nd to agree in number, "
        "finds [Her fish NP(singular)] and [bark VB(plural) | NN(singular)]",
        "stuck at step 2",
    ]


def test_the_buffer_shows_only_the_readings_that_are_left(toy):
    steps = trace(toy(), "Dogs fish.").steps
    assert [step.buffer[-2].categories() for step in steps[:3]] == ["NN|NNS|VB"] * 2 + ["VB"]
    assert [node.categories() for node in steps[2].stack] == ["S"]


def test_why_names_the_winner_or_the_failed_test(toy):
    found = trace(toy(), "Her dogs bark.", why="bare")
    beaten, failed = verdicts(found).values()
    assert (beaten.beaten_by, failed.misses[0].test) == ("determiner", "1st [NN | NNS]")
    assert found.why == (
        "bare never fired; it came closest at step 1: "
        "matches, but determiner beats it (priority 10 before 12)"
    )


def test_the_nearest_rule_is_shown_even_where_none_is_legal(toy):
    nearest = trace(toy(), "Dogs bark").steps[-1].nearest
    assert (nearest.rule, nearest.message) == ("stop", "wants STOP at 1st, finds nothing")


def test_why_names_a_precondition(toy):
    miss = verdicts(trace(toy(), "Dogs bark. dogs", why="stop"))[4].misses[0]
    assert miss.precondition
    assert miss.message.startswith("its actions need the end of the sentence at 2nd, finds [dogs")


def test_why_tells_when_tests_hold_only_of_different_readings(toy):
    bench = toy("extend packet sentence { rule odd { [NN, plural] => create NP; attach 1st } }")
    message = verdicts(trace(bench, "fish bark.", why="odd"))[1].message
    assert "in the reading that meets its other tests" in message


def test_why_says_that_the_packet_was_never_active(toy):
    found = trace(toy(), "The barks.", why="verb")
    assert found.why == "verb was never tried: its packet predicate was never active"


@pytest.mark.parametrize(
    ("name", "hint"), [("subjet", "did you mean subject"), ("predicate", "rules verb, stop")]
)
def test_an_unknown_rule_gets_a_hint(toy, name, hint):
    with pytest.raises(CdpcError, match=hint):
        trace(toy(), "Dogs bark.", why=name)


@pytest.mark.parametrize(
    ("decider", "repair"), [("skip", "skip"), ("scored", "force subject"), ("rules", None)]
)
def test_other_deciders_show_repairs(toy, decider, repair):
    assert trace(toy(), "The dog bark.", decider=decider).steps[1].repair == repair


def test_a_loop_ends_with_its_rule_and_a_bounded_stack(toy):
    found = trace(toy(LOOP), "barks")
    assert list(trace_lines(found))[-1] == "ran out of steps, looping in spin"
    assert len(found.steps[-1].stack) < 20 < found.steps[-1].depth


@pytest.mark.parametrize(
    ("text", "tokens", "pins"),
    [
        ("her/PRP$ fish/VB.", ["her", "fish", "."], ["PRP$", "VB", None]),
        ("dog/NN's ./.", ["dog", "'s", "."], ["NN", None, "."]),
        ("fish/NNS and/or", ["fish", "and/or"], ["NNS", None]),
        (r"fish\/NN", ["fish/NN"], None),
    ],
)
def test_pins_in_raw_text(toy, text, tokens, pins):
    sentence = toy().sentence(text, pytest.fail)
    assert (sentence.tokens, sentence.pins) == (tokens, pins)


def test_traces_agree_with_whole_runs(random_grammars):
    sentences = [Sentence(text.split()) for text in ("a b", "x ab b", "b x a ab")]
    for bench in random_grammars[:12]:
        run = bench.engine.run(sentences, "skip")
        names = dict(enumerate(template.rule.name for template in bench.grammar.templates))
        for number, (sentence, rule) in enumerate(zip(sentences, bench.rules, strict=False)):
            found = trace(bench, sentence, decider="skip", why=rule)
            logged = run.steps(number)[:, at.STEP].tolist()
            assert [step.rule for step in found.steps] == list(map(names.get, logged))
            for step in found.steps:
                assert (step.rule is None) == (step.repair is not None)
                matched = rule in (step.rule, *step.rivals)
                assert matched == bool(step.why and not step.why.misses)


def test_the_command_reads_the_source_as_it_is_now(toy, cdpc):
    toy()
    arguments = "trace", "-g", "toy.cdpg", "-t", "Cats bark.", "--format", "json"
    assert json.loads(cdpc(*arguments).stdout)["outcome"] == "stuck"
    toy('word "cats" = NNS')
    assert json.loads(cdpc(*arguments).stdout)["tree"] == (
        "(S (NP-SBJ (NNS Cats)) (VP (VB bark)) (. .))"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-t", " "], "the sentence is empty"),
        (["-t", "Dogs bark.", "--decider", "net"], "cdpc compile"),
        (["-t", "Dogs bark.", "-g", "toy.cfg"], "takes a .cdpg grammar"),
    ],
)
def test_bad_usage(toy, cdpc, tmp_path, arguments, message):
    toy()
    (tmp_path / "toy.cfg").write_text("S -> 'a'")
    result = cdpc("trace", "-g", "toy.cdpg", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_bundled_net_repairs():
    found = trace(Workbench("core"), "The dog bark.", decider="net")
    assert found.outcome == "repaired"
    assert any(step.repair for step in found.steps)
