import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main


@pytest.mark.parametrize(
    ("sentence", "token", "message"),
    [
        (
            "The boy did hitting Jack .",
            3,
            '"hitting": rule do-support wants a base form after "did"',
        ),
        ("The boys is leaving .", 2, 'wants "is" to agree in number with "The boys"; try "are"'),
        ("Has John schedule the meeting ?", 2, 'wants a past participle after "John"'),
        ("John scheduled the the meeting .", 3, '"the" is repeated'),
        ("John have should scheduled the meeting .", 1, '"have should" may be in the wrong order'),
        ("Him scheduled the meeting .", 0, 'an object form at the start; try "He"'),
        ("Bill sold Sue letter .", 3, '"letter": rule '),
    ],
)
def test_the_first_problem_names_the_fault(sentence, token, message):
    problem = cdpc.load("core").parse(sentence).problems[0]
    assert problem.token == token
    assert message in problem.message and f"rule {problem.rule} " in problem.message


def test_a_fault_that_the_rules_notice_late_is_traced_back():
    (problem, *_) = cdpc.load("core").parse("John is schedule the meeting .").problems
    assert problem.message.startswith('"schedule": rule progressive wants an -ing form after "is"')


def test_swapped_auxiliaries_keep_their_tags_and_nesting():
    tree = str(cdpc.load("core").parse("John have should scheduled the meeting .").tree)
    assert tree.startswith("(S (NP-SBJ (NNP John)) (VP (VB have) (VP (MD should) (VP (VBN sch")


def test_rules_say_where_they_stopped_what_was_built_and_the_nearest_rules():
    arguments = ["parse", "-g", "core", "--decider", "rules", "-t", "John is takes the exam."]
    lines = CliRunner().invoke(main, arguments).stdout.splitlines()
    assert lines[:2] == ["no parse", "John is takes the exam ."]
    assert lines[2].startswith('        ^^^^^ "takes": rule progressive wants an -ing form')
    assert lines[3].startswith("also near: rule passive wants a past participle")
    assert lines[-1].startswith("built so far: (S (NP-SBJ (NNP John)) (VP (VBZ is)")


def test_ambiguity_lowers_strength_and_a_fault_lowers_it_more():
    parser = cdpc.load("core")
    pinned = parser.parse(["They", ("can", "MD"), ("fish", "VB"), "."])
    ambiguous, faulty = parser.parse("They can fish ."), parser.parse("They can fishing .")
    assert pinned.strength > ambiguous.strength > faulty.strength
    assert min(ambiguous.word_strengths) == ambiguous.word_strengths[1]
    contest = min(ambiguous.steps, key=lambda step: step.margin)
    assert (contest.token, contest.winner, contest.runner_up) == (1, "modal", "verb-with-objects")
    mean_distance = sum(1 / step.strength for step in faulty.steps) / len(faulty.steps)
    assert faulty.strength == pytest.approx(1 / mean_distance, rel=1e-3)


def test_the_steps_format_shows_the_competition_and_needs_the_net():
    arguments = ["parse", "-g", "core", "--format", "steps", "-t", "They can fish."]
    rows = [line.split()[:3] for line in CliRunner().invoke(main, arguments).stdout.splitlines()]
    assert ["can", "modal", "verb-with-objects"] in rows
    refused = CliRunner().invoke(main, [*arguments, "--decider", "skip"])
    assert refused.exit_code == 2 and "decider net" in refused.stderr


def test_evaluate_repair_reads_text_and_suites(tmp_path):
    (tmp_path / "own.txt").write_text("The boy saw the dog. John has left.\nNot this one one.\n")
    (tmp_path / "own.TSV").write_text("wf\tsentence\n1\tThey can fish.\n0\tFish they.\n")
    (tmp_path / "none.txt").write_text("Not this one one.\n")

    def evaluate(*names):
        paths = [str(tmp_path / name) for name in names]
        return CliRunner().invoke(main, ["evaluate", "repair", "-g", "core", "-n", "20", *paths])

    total = evaluate("own.txt", "own.TSV").stdout.splitlines()[-1].split()
    assert total[0] == "total" and int(total[1]) >= 100 and float(total[2]) > float(total[3])
    assert "accept none of the sentences" in evaluate("none.txt").stderr


@pytest.mark.parametrize(
    ("text", "right"), [("The boys has left.", "have"), ("The dog bark.", "barks")]
)
def test_a_correction_for_agreement_keeps_the_tense(text, right):
    assert cdpc.load("core").parse(text).problems[0].replacement == right
