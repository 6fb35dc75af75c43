"""Repaired meanings, and the problems of sentences that match no pattern."""

import pytest

from tests.meaning.grammars import HOME, parser_for

SWITCH = {"device": "kitchen", "state": True}
WORDS = ["turn", "on", "the", "kitchen", "light"]


@pytest.mark.parametrize("place", range(len(WORDS)))
@pytest.mark.parametrize("extra", ["um", "you know", "just,", None])
def test_a_filler_or_a_doubled_word_is_skipped(place, extra):
    result = parser_for(HOME).parse(
        " ".join([*WORDS[:place], extra or WORDS[place], *WORDS[place:]])
    )
    assert (result.meaning, result.repaired_meaning, result.source) == (None, SWITCH, "repair")
    (problem,) = result.problems
    assert (problem.kind, problem.replacement) == ("filler" if extra else "doubled-word", "")
    assert [*result.tokens[: problem.token], *result.tokens[problem.end :]] == WORDS
    assert result.tree.label == "command"


@pytest.mark.parametrize(
    "text",
    [
        "um turn turn on the the uh kitchen light",
        "turn on turn on kitchen light",
        "turn zorp on kitchen light",
    ],
)
def test_other_repairs(text):
    assert parser_for(HOME).parse(text).repaired_meaning == SWITCH


@pytest.mark.parametrize(
    "text",
    [
        "don't turn on the lamp",
        "do not turn on the lamp",
        "never turn on the lamp",
        "turn on the lamp not",
        "um don’t turn on the lamp",
        "turn on the lamp tomorrow",
        "turn on off the lamp",
        "turn on the lamp front door",
        "turn on the kitchen lamp",
        "set the lamp to 5 6",
        "set the lamp to 500",
        "set the lamp to five thousand",
        "set the lamp to minus five",
        "unlock lock the front door",
        "turn on the zorp lamp",
        "lights on in the cellar",
        "dismantle the lamp",
    ],
)
def test_no_repair_drops_a_negation_a_name_or_a_number(text):
    result = parser_for(HOME).parse(text)
    assert result.meaning is result.repaired_meaning is None
    assert result.problems


def test_an_unknown_word_is_not_skipped_where_a_verb_or_a_name_could_stand():
    grammar = 'list room pattern p { "[the]" [room] "lamp" => {room} | "stop the lamp" => 0 }'
    for text in ("dismantle the lamp", "the cellar lamp"):
        assert parser_for(grammar).parse(text).repaired_meaning is None


@pytest.mark.parametrize(
    ("declarations", "word", "is_skipped"),
    [
        ("", "zorp", True),
        ('keep "zorp"', "zorp", False),
        ('language "de"', "nicht", False),
        ('language "de"', "zorp", True),
        ('language "tlh"', "zorp", False),
        ('language "tlh"', "uh", True),
        ('language "pt"', "um", False),
        ("", "нет", False),
    ],
)
def test_what_may_be_skipped_depends_on_the_language(declarations, word, is_skipped):
    parser = parser_for(f'{declarations} pattern p {{ "aaa bbb ccc" => 1 }}')
    assert parser.parse(f"aaa {word} bbb ccc").repaired_meaning == (1 if is_skipped else None)


@pytest.mark.parametrize(
    ("text", "span", "kind", "message", "replacement"),
    [
        ("set the lamp 50", (3, 3), "missing-word", '"to" is missing', "to"),
        ("turn the lamp", (1, 1), "missing-word", '"on" or "off" is missing', None),
        ("set the lamp to", (4, 4), "missing-word", "level is missing", None),
        ("lock the cellar door", (2, 3), "unknown-word", "expected device", None),
        ("lock the lamp", (0, 3), "context", "not with these names", None),
    ],
)
def test_problems(text, span, kind, message, replacement):
    result = parser_for(HOME).parse(text)
    (problem,) = result.problems
    assert ((problem.token, problem.end), problem.kind) == (span, kind)
    assert (problem.rule, problem.replacement) == ("command", replacement)
    assert message in problem.message
    assert (result.repaired_meaning is None) == (replacement is None)


def test_the_rules_alone_repair_nothing():
    result = parser_for(HOME, "rules").parse("um turn on the lamp")
    assert (result.repaired_meaning, result.tree, result.problems[0].token) == (None, None, 0)


TIMERS = 'number n = 1 to 9 text name pattern p { "stop" (n "minute" | name) "timer" => [n, name] }'


@pytest.mark.parametrize(
    ("text", "sure", "repaired"),
    [
        ("stop 5 just minute timer", None, [5]),
        ("stop 5 5 minute timer", None, [5]),
        ("stop egg timer timer", None, ["egg"]),
        ("stop um egg uh timer", None, ["egg"]),
        ("stop Duran Duran timer", ["Duran Duran"], None),
        ("stop Just Dance timer", ["Just Dance"], None),
        ("stop hello timer", ["hello"], None),
    ],
)
def test_free_text_takes_a_filler_or_repetition_only_where_it_may_be_meant(text, sure, repaired):
    result = parser_for(TIMERS).parse(text)
    assert (result.meaning, result.repaired_meaning) == (sure, repaired)
    assert result.grammatical == (not result.problems) == (sure is not None)
    assert parser_for(TIMERS, "rules").parse(text).meaning is not None


def test_free_text_that_could_take_the_whole_sentence_is_not_advised():
    parser = parser_for('text song pattern p { "play" song | "turn (on|off) the lamp" => 1 }')
    assert parser.parse("turn the lamp").problems[0].message == '"on" or "off" is missing'
