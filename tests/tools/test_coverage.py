import json
from collections import Counter
from itertools import product

import pytest

from cdpc.api.deterministic import DeterministicParser
from cdpc.text.sentence import Sentence
from cdpc.tools.coverage import measure_coverage, measuring
from cdpc.tools.tracing import trace

RIVAL = "extend packet %s { rule rival %s { [%s] => create NP; attach 1st; drop } }"


def test_failures_are_grouped_most_frequent_first(toy):
    texts = ["Dogs bark.", "", "Cats bark.", "Dogs bark", "The dogs fish", "Dogs bark dogs."]
    coverage = measure_coverage(toy(), texts)
    assert (coverage.sentences, coverage.accepted) == (5, 1)
    assert [(c.message, c.sentences.examples) for c in coverage.failures] == [
        ("the end in predicate: stop wants STOP at 1st", ["The dogs [[fish]]", "Dogs [[bark]]"]),
        ("unknown word: subject wants NP at 1st", ["[[Cats]] bark ."]),
        ("NNS in predicate: verb wants VB or VBZ at 1st", ["Dogs bark [[dogs]] ."]),
    ]


def test_coverage_blames_the_rule_and_word_that_parse_does(random_grammars):
    sentences = [Sentence(tokens) for tokens in product(["ab", "b", "zebra"], repeat=2)]
    blamed = set()
    for bench in random_grammars[:8]:
        for result in DeterministicParser(bench.grammar, "rules").parse_batch(sentences):
            causes = measure_coverage(bench, [result.sentence]).failures
            expected = [(p.rule, [result.tokens[p.token]]) for p in result.problems]
            assert [(cause.rule, list(cause.words)) for cause in causes] == expected
            blamed |= {cause.found for cause in causes}
    assert {"unknown word", "A", None} <= blamed


def test_a_loop_is_a_cause(toy):
    bench = toy("extend packet sentence { rule spin priority 1 { [VBZ] => activate sentence } }")
    (cause,) = measure_coverage(bench, ["barks"]).failures
    assert cause.message == "spin loops until the steps run out"


@pytest.mark.parametrize(
    ("rival", "ties"),
    [
        (("phrases", "", "DT"), [("determiner", "rival", ["[[The]] dogs bark ."])]),
        (("sentence", "", "DT"), [("determiner", "rival", ["[[The]] dogs bark ."])]),
        (("phrases", "priority 11", "DT"), []),
        (("predicate", "", "VB"), []),
    ],
)
def test_a_tie_needs_equal_priority_and_no_deliberate_order(toy, rival, ties):
    coverage = measure_coverage(toy(RIVAL % rival), ["The dogs bark."])
    assert [(t.winner, t.loser, t.steps.examples) for t in coverage.ties] == ties
    assert coverage.never_fired == ["rival", "bare"]


def count_by_tracing(bench, sentences):
    firings, ties, stuck = Counter(), Counter(), Counter()
    for found in (trace(bench, sentence) for sentence in sentences):
        stuck[tuple(found.steps[-1].packets)] += found.outcome == "stuck"
        for step in (step for step in found.steps if step.rule):
            firings[step.rule] += 1
            winner = bench.rules[step.rule]
            settled = winner.packet if bench.packets[winner.packet].ordered else None
            rivals = map(bench.rules.get, step.rivals)
            tying = [r for r in rivals if r.priority == winner.priority and r.packet != settled]
            ties.update((step.rule, rival.name) for rival in tying[:1])
    return firings, ties, +stuck


def test_counts_equal_those_of_tracing(random_grammars, monkeypatch):
    monkeypatch.setattr(measuring, "BATCH_SIZE", 4)
    sentences = [Sentence([*tokens, "b"]) for tokens in product(["ab", "b", "x"], repeat=2)]
    tied = 0
    for bench, mode in zip(random_grammars, ["plain", "compiled"] * 4, strict=False):
        monkeypatch.setattr(bench.engine, "mode", mode)
        coverage = measure_coverage(bench, iter(sentences))
        firings, ties, stuck = count_by_tracing(bench, sentences)
        assert +Counter(coverage.firings) == firings
        assert {(tie.winner, tie.loser): tie.steps.count for tie in coverage.ties} == ties
        for cause in (cause for cause in coverage.failures if "loops" not in cause.message):
            stuck[cause.packets] -= cause.sentences.count
        assert not any(stuck.values())
        tied += len(ties)
    assert tied > 3


def test_the_command(toy, cdpc):
    toy()
    text = "Dogs bark. Dogs barks. Cats bark."
    report = json.loads(cdpc("coverage", "-g", "toy.cdpg", "--format", "json", input=text).stdout)
    assert (report["accepted"], report["firings"]["bare"]) == (1, 2)
    assert report["never_fired"] == ["determiner"]
    assert report["failures"][0]["examples"] == ["Dogs [[barks]] ."]
    assert (
        "the first 1 of 2 causes"
        in cdpc("coverage", "-g", "toy.cdpg", "--top", "1", "-t", text).stdout
    )
    assert cdpc("coverage", "-g", "toy.cdpg", input="").stdout.startswith("0 of 0 sentences")
