"""Each tool says first that a word is unknown."""

import pytest

from cdpc.api.deterministic import DeterministicParser
from cdpc.checker.complaints import UNKNOWN_WORD
from cdpc.net.training import train_net
from cdpc.tools.testing import run_tests
from cdpc.tools.tracing import trace, trace_lines

SAID = f'"zebra": {UNKNOWN_WORD}'
SENTENCES = [
    "zebra barks.",
    "The zebra barks.",
    "The dog zebra.",
    "Dogs bark zebra.",
    "Dogs bark. zebra",
]


@pytest.mark.parametrize("decider", ["rules", "skip", "scored", "net"])
def test_parse(toy, decider):
    grammar = toy().grammar
    parser = DeterministicParser(grammar, decider, train_net(grammar, repair=None))
    by_rules = DeterministicParser(grammar, "rules")
    for text in SENTENCES:
        result = parser.parse(text)
        first = result.problems[0]
        assert first.message.startswith(SAID) and result.tokens[first.token] == "zebra"
        assert first.rule == by_rules.parse(text).problems[0].rule


@pytest.mark.parametrize("text", SENTENCES)
def test_trace_and_test(toy, tmp_path, text):
    bench = toy()
    printed = "\n".join(trace_lines(trace(bench, text)))
    assert printed.index(SAID) < printed.index("nearest")
    (tmp_path / "toy.corpus").write_text(text)
    assert run_tests(bench).failures[0].details[0] == SAID


def test_an_unknown_word_that_a_rule_took_is_not_blamed(toy):
    rule = "rule any priority 20 { [not phrase] => create NP; attach 1st; drop }"
    bench = toy(f"extend packet phrases {{ {rule} }}")
    (problem,) = DeterministicParser(bench.grammar, "rules").parse("zebra barks the").problems
    assert problem.message.startswith('"the": rule ')
