"""`parse`, `roles` and `evaluate` over a parser small enough to score by hand."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result
from cdpc.cli import main
from cdpc.printing.results import underline
from cdpc.trees.tree import Tree, escape

ROLES = str(Path(__file__).parents[2] / "grammars" / "roles.cfg")


class Refusal(Result):
    problems = (Problem(0, None, "no [bold]stars[/bold]"),)


class FirstWordIsSubject(Parser):
    """Rejects a sentence that starts with a star."""

    def parse_batch(self, sentences):
        return [self.analyse(sentence) for sentence in sentences]

    def analyse(self, sentence):
        if len(sentence.tokens) < 2 or sentence.tokens[0] == "*":
            return Refusal(sentence, None)
        first, verb, *rest = map(escape, sentence.tokens)
        predicate = Tree("VP", [Tree("VB", [verb]), *(Tree("NN", [word]) for word in rest)])
        return Result(sentence, Tree("S", [Tree("NP", [Tree("NN", [first])]), predicate]))


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.setattr("cdpc.cli.options.load", lambda *_, **__: FirstWordIsSubject())
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=None, status=0, **files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        result = CliRunner().invoke(main, line.split(), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def test_penn_answers_line_for_line_and_explains_on_stderr(run):
    result = run("parse --input tokens --format penn", "\n* no\nI :)\n")
    assert result.stdout == "\n\n(S (NP (NN I)) (VP (VB :-RRB-)))\n"
    assert result.stderr == 'sentence 2: no parse at "*": no [bold]stars[/bold]\n'


def test_json_answers_line_for_line(run):
    output = run("parse --input lines --format json", "I ran.\n\n").stdout
    first, blank = map(json.loads, output.splitlines())
    assert (first["tokens"], first["subjects"], first["verbs"]) == (["I", "ran", "."], [0], [1])
    assert (blank["tokens"], blank["tree"], blank["subjects"]) == ([], None, None)


def test_the_tree_format_underlines_and_keeps_text_as_text(run):
    output = run("parse --input tokens", "* [red] \x1b[2J\n").stdout
    assert output == "no parse\n* [red] \\u001b[2J\n^ no [bold]stars[/bold]\n"


@pytest.mark.parametrize("position", [0, 7, 500, 999, 1000])
def test_an_underline_stays_under_its_word_in_a_long_sentence(position):
    tokens = [f"w{number}" for number in range(1000)]
    text, carets = underline(tokens, position, "why").split("\n")[:2]
    assert len(text) <= 80
    assert text[carets.index("^") :][: carets.count("^")] == "".join(tokens[position:][:1])


def test_bad_input_is_one_message(run):
    assert run("parse absent", status=2).stderr == "absent: No such file or directory\n"
    assert "not both" in run("parse -t two words", status=2).stderr


def test_roles_from_text_and_from_trees(run):
    assert run("roles", "Dogs bark.").stdout == "[S Dogs] [V bark] .\n"
    tree = "(S (NP (NN flag) (NN man)) (VP (VBD ran)))"
    assert run("roles --input trees", tree).stdout == "flag [S man] [V ran]\n"
    output = run("roles --input trees --roles elimination --format json", tree).stdout
    assert json.loads(output)["subjects"] == [0, 1]


def report(run, line, **files):
    return json.loads(run(f"evaluate {line} --format json --errors", **files).stdout)


def test_brackets_of_a_parser(run):
    right = "(TOP (S (NP (NN I)) (VP (VB ran))))\n"
    long = "(S (NP (NN a) (NN b)) (VP (VB c)))\n"
    scores = report(run, "brackets a b", a=right + right.replace(" I", " *"), b=long)
    first, second = scores["groups"].values()
    assert (first["accepted"], first["f1_accepted"]) == (50, 100)
    assert (first["f1_all"], second["f1_all"]) == pytest.approx((200 / 3, 100 / 3))
    assert scores["mean"]["f1_all"] == pytest.approx(50)
    assert [miss["place"] for miss in scores["misses"]] == ["a, tree 2", "b, tree 1"]
    assert report(run, "brackets a b --max-length 2")["total"]["sentences"] == 2


def test_brackets_of_a_file_however_it_is_laid_out(run):
    tree = "(S (NP (NN I)) (VP (VB ran)))\n"
    for test, accepted in [(tree + "\n", 50), (tree.replace(" (", "\n (") * 2, 100)]:
        total = report(run, "brackets --test t g", t=test, g=tree * 2)["total"]
        assert (total["accepted"], total["f1_accepted"]) == (accepted, 100)
    assert "1 trees for 2" in run("evaluate brackets --test t g", status=2, t=tree).stderr


def test_a_faulty_gold_tree_stops_the_run_unless_skipped(run):
    gold = "(S (NN a) (NN b)))\n(S (NN a) (NN b))\n"
    assert run("evaluate brackets g", status=2, g=gold).stderr.startswith("g:1: surplus")
    assert report(run, "brackets g --skip-faults")["total"]["sentences"] == 1


def test_evalbs_totals(run, data):
    sample = data / "evalb" / "sample"
    files = {kind: sample.with_suffix(f".{kind}").read_text() for kind in ("tst", "prm", "gld")}
    summary = report(run, "brackets --test tst --params prm gld", **files)["evalb"]
    lines = sample.with_suffix(".rsl").read_text().splitlines()
    expected = [float(line.split("=")[1]) for line in lines if "= " in line and line[0] != "="]
    assert [round(value, 2) for part in summary.values() for value in part.values()] == expected


def test_a_suite_item_needs_all_its_sentences_accepted(run):
    rows = ['1\tA\t"I said ""go""."', "1\tA\tI ran. * I ran.", "0\t\t* No.", "", "0\tB\tYes I."]
    scores = report(run, "suite s", s="\ufeffWF\tphenomena\tsentence\r\n" + "\r\n".join(rows))
    assert list(scores["total"].values()) == [2, 50, 2, 50]
    assert list(scores["groups"]) == ["(none)", "A", "B"]
    assert [miss["place"] for miss in scores["misses"]] == ["s:3", "s:6"]
    assert run("evaluate suite s").stdout.split()[-5:] == ["total", "2", "50.00", "2", "50.00"]


def test_pairs_and_tags(run):
    pairs = [{"sentence_good": "I ran", "sentence_bad": bad} for bad in ("* ran", "ran I")]
    total = report(run, "pairs p", p="\n".join(map(json.dumps, pairs)))["total"]
    assert total == {"pairs": 2, "good_accepted": 100, "bad_rejected": 50, "both": 50}
    items = "sentence\tposition\ttag\nI can\t1\tVB\nI can\t1\tMD\n* can\t1\tVB\nI go\t0\tNN\n"
    assert report(run, "tags t", t=items)["total"] == {"words": 4, "right": 50}


def test_roles_count_any_word_of_a_name_and_the_copula(run):
    sentences = [
        "Jo:PROPN:2:compound Inc:PROPN:3:nsubj won:VERB:0:root",
        "It:PRON:3:nsubj is:AUX:3:cop red:ADJ:0:root",
        "Go:VERB:0:root now:ADV:1:advmod",
    ]
    rows = [
        "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(number, *word.split(":")) if word else ""
        for sentence in sentences
        for number, word in enumerate([*sentence.split(), ""], 1)
    ]
    total = report(run, "roles u", u="\n".join(rows))["total"]
    assert total == {"sentences": 2, "subject": 100, "verb": 50, "both": 50}


@pytest.mark.parametrize(
    ("measure", "text", "message"),
    [
        ("suite", "wf,sentence\n1,Go\n", "f:1: expected a header"),
        ("suite", "wf\tsentence\nyes\tGo\n", "f:2: wf is 1"),
        ("suite", "wf\tsentence\n", "f: there are no rows"),
        ("tags", "sentence\tposition\ttag\nGo\t1\tVB\n", "f:2: the position"),
        ("pairs", "\n[1]\n", "f:2: expected an object"),
        ("brackets", "", "there is no gold tree"),
        ("roles", "", "f: no sentence"),
    ],
)
def test_bad_gold_data_is_named(run, measure, text, message):
    assert run(f"evaluate {measure} f", status=2, f=text).stderr.startswith(message)


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_a_live_pipe_is_answered_at_once_and_ends_quietly(ending):
    command = [sys.executable, "-m", "cdpc", "parse", "-g", ROLES, "--format", "penn"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, preexec_fn=_obey_interrupts, **pipes) as process:
        process.stdin.write(b"the sheep eat the pie.\n")
        assert process.stdout.readline().startswith(b"(S (NP (Det the) (N sheep))")
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(b"the sheep eat.\n")
        assert process.wait(60) == (130 if ending == "Ctrl-C" else 0)
        assert process.stderr.read() == b""


def _obey_interrupts():
    """A shell ignores them in background jobs, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
