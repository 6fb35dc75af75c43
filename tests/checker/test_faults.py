"""What the bundled scorer and `english` find. The sentences are model-labelled."""

import json
import re
from pathlib import Path

import pytest

import cdpc
from cdpc.checker.kinds import KINDS
from cdpc.checker.proposals import joined
from cdpc.evaluation.faults import evaluate_corrected, read_intended
from cdpc.text.splitter import tokenize

FILLER = "After the storm, which had closed the roads (and the port) for a week, "


@pytest.fixture(scope="module")
def parser():
    return cdpc.load()


def corrected(result):
    tokens = list(result.sentence.tokens)
    for problem in reversed(result.problems):
        if problem.replacement is not None:
            tokens[problem.token : problem.end] = tokenize(problem.replacement).tokens
    return re.sub(r" (?=[.,?)])|(?<=\() ", "", joined(tokens))


@pytest.mark.parametrize(
    ("kind", "text", "right"),
    [
        ("subject-verb-agreement", "She don't like it.", "She doesn't like it."),
        ("determiner-noun-agreement", "This books were sold.", "These books were sold."),
        ("verb-form", "He did not went home.", "He did not go home."),
        ("verb-form", "They have took the bus.", "They have taken the bus."),
        ("noun-number", "He is one of my best friend.", "He is one of my best friends."),
        ("noun-number", "The childs are asleep.", "The children are asleep."),
        ("pronoun-case", "Them wrote the report.", "They wrote the report."),
        ("a-an", "A hour went by.", "An hour went by."),
        ("a-an", "It is an useful tool.", "It is a useful tool."),
        ("missing-word", "We want go home.", "We want to go home."),
        ("extra-word", "You must to work.", "You must work."),
        ("doubled-word", "She read the the book.", "She read the book."),
        ("doubled-word", "The the book is here.", "The book is here."),
        ("word-order", "We have should seen it.", "We should have seen it."),
        ("confused-word", "It is bigger then mine.", "It is bigger than mine."),
        ("confused-word", "The firm lost it's way.", "The firm lost its way."),
        ("confused-word", "We should of known.", "We should have known."),
        ("spelling", "We recieved it.", "We received it."),
        ("spelling", "It was controled.", "It was controlled."),
        ("spelling", "We dont know.", "We don't know."),
        ("spelling", "Then i left.", "Then I left."),
    ],
)
def test_a_fault_gets_its_kind_and_correction(parser, kind, text, right):
    result = parser.parse(text)
    assert (result.grammatical, [problem.kind for problem in result.problems]) == (False, [kind])
    assert corrected(result) == right


def test_several_faults_are_found_where_the_rules_never_reach(parser):
    text = FILLER + "the farmers was unable to sold there crops at a auction."
    result = parser.parse(text)
    found = [result.sentence.tokens[problem.token] for problem in result.problems]
    assert found == ["was", "sold", "there", "a"]


def test_a_fault_is_found_far_into_a_run_of_words(parser):
    tokens = tokenize("we met them and they said that it was fine , and " * 200).tokens
    (problem,) = parser.parse([*tokens, "he", "did", "not", "went", "home", "."]).problems
    assert (problem.token, problem.replacement) == (len(tokens) + 3, "go")


def test_the_rule_that_the_correction_lets_fire_is_named(parser):
    (problem,) = parser.parse("The boy did hitting Jack.").problems
    assert problem.rule == "do-support"
    assert problem.message == '"hitting" is the wrong form of the verb here; try "hit"'


def test_a_doubtful_correction_is_no_replacement(parser):
    (problem,) = parser.parse("She goed home.").problems
    assert (problem.kind, problem.replacement) == ("verb-form", None)
    assert '"went"' in problem.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Me and him went to the store.", ["Me", "him"]),
        ("My friend and me went home.", ["me"]),
        ("We need more informations.", ["informations"]),
    ],
)
def test_faults_that_the_rules_accept(parser, text, words):
    result = parser.parse(text)
    assert [result.sentence.tokens[problem.token] for problem in result.problems] == words


@pytest.mark.parametrize(
    "text",
    ["We need investigation. and study.", "I looked, an there is one.", "He sat an listenin'."],
)
def test_and_is_never_made_an_article(parser, text):
    assert "a" not in [problem.replacement for problem in parser.parse(text).problems]


def test_the_rules_find_a_function_word_that_disagrees(parser):
    (problem,) = parser.parse("We blamed myself.").problems
    assert (problem.token, problem.kind, problem.replacement) == (2, "agreement", None)


@pytest.mark.parametrize(
    "text",
    [
        "Installing the Package on Windows",
        "Report of committee on new rules",
        "turn on kitchen light please",
        "i think we should go now",
        "Phoenix please.",
        "Yep, works for me.",
        "I wanted John to do it.",
        "I gave Sue the book.",
        "Adds a reading after the others.",
        "The tag chosen for each token.",
        "The more, the merrier -- or so (we hear).",
        "She had had enough, and said that that was all.",
        "The tokeniser copies executables and docstrings.",
        "Plot the line from a to b for each i in the list.",
        "Wir haben gestern einen langen Brief geschrieben.",
    ],
)
def test_headings_fragments_speech_and_jargon_are_no_faults(parser, text):
    assert parser.parse(text).problems == []


def test_an_answer_does_not_depend_on_the_batch(parser):
    texts = ["The boys is leaving.", "", FILLER + "we was late.", "It is fine."]
    alone = [parser.parse(text).problems for text in texts]
    assert [result.problems for result in parser.pipe(texts)] == alone


def test_each_fault_of_a_very_long_sentence_is_reported_once(parser):
    problems = parser.parse("the boys is leaving and " * 60).problems
    assert [problem.token // 5 for problem in problems] == list(range(60))


def test_a_word_form_is_never_replaced_unasked(parser):
    (problem,) = parser.parse("Health is very importance.").problems
    assert (problem.kind, problem.replacement) == ("word-form", None)


def test_every_kind_is_documented_with_a_true_example(parser):
    page = (Path(__file__).parents[2] / "docs" / "reference" / "faults.md").read_text()
    examples = dict(re.findall(r"^\| `([a-z-]+)` \| `([^`]+)`", page, re.MULTILINE))
    assert sorted(examples) == sorted(KINDS)
    found = {kind: [p.kind for p in parser.parse(text).problems] for kind, text in examples.items()}
    assert found == {kind: [kind] for kind in KINDS}


def test_reported_sentences(parser, data):
    for line in (data / "suites" / "reported.jsonl").read_text().splitlines():
        case = json.loads(line)
        if "faults" in case:
            assert len(parser.parse(case["text"]).problems) == case["faults"], case
        if "fault_at" in case:
            result = parser.parse(case["text"])
            assert [result.sentence.tokens[p.token] for p in result.problems] == [case["fault_at"]]


def test_ill_formed_sentences(parser, data):
    """Three of them have several corrections."""
    total = evaluate_corrected(parser, read_intended(data / "suites" / "ill-formed.tsv")).total
    assert (total["flagged"], total["matched"]) == (0, 100)
    assert total["replacements"] >= total["faulty"] - 3


def test_giving_up_on_a_sentence_early_changes_no_fault(parser, monkeypatch):
    words = tokenize(f"{FILLER}she gave the boys a book that they had wanted to read.").tokens
    sentences = [
        [*whole[:place], *whole[place : place + 1] * times, *whole[place + 1 :]]
        for whole in (words, words[-13:], [*words[-13:-8], "."], words[-13:-1])
        for place in range(len(whole))
        for times in (0, 2)
    ]
    quick = [result.problems for result in parser.pipe(sentences)]
    monkeypatch.setattr(parser.checker._trials, "_is_reported", lambda *_: True)
    monkeypatch.setattr("cdpc.checker.scorer._FAR_BEHIND", -1e9)
    assert quick == [result.problems for result in parser.pipe(sentences)]
    assert 5 < sum(map(bool, quick)) < len(quick) - 5


def test_faults_name_their_rules_without_reading_the_program():
    parser = cdpc.load()
    texts = ["We blamed myself.", "The boys is leaving."]
    clash, fault = (result.problems[0] for result in parser.pipe(texts))
    assert "program" not in vars(parser.grammar)
    messages = {rule.name: rule.message for rule in parser.grammar.program.rules}
    assert clash.message.endswith(messages[clash.rule]) and fault.rule in messages


@pytest.mark.parametrize(
    ("text", "is_good"),
    [
        ("The trash can was smelly.", True),
        ("The paper will was destroyed.", True),
        ("Her living will was signed.", True),
        ("The boy can was here.", False),
        ("The meeting will starts at noon.", False),
    ],
)
def test_a_modal_that_the_rules_read_as_a_noun_needs_no_base_form(parser, text, is_good):
    assert parser.parse(text).grammatical is is_good
