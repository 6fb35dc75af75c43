"""`cdpc parse` with context-free grammars, and `cdpc learn pcfg`."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdpc.cli import main

TREES = [
    "(S (NP (PRP$ My) (JJ old) (JJ red) (NN dog)) (VP (VBD barked)) (. .))",
    "(S (NP (-LRB- -LRB-) (NNS cats) (-RRB- -RRB-)) (, ,) (VP (VBD hid) (NP (# #) (CD 5'2\"))))",
    "(FRAG (`` ``) (A^B<C> (UH oh)) ('' '') (. .))",
]


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("g.pcfg").write_text("S -> S S [0.25] | 'x' [0.5] | 'x' 'x' E [0.25]\nE -> [1]")

    def run(line, stdin=None, status=0):
        result = CliRunner().invoke(main, line.split(), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_line_is_answered(run):
    line = "parse -g g.pcfg --input tokens --format json --surprisal --max-length 3"
    good, blank, unknown, long, last = objects(run(line, "x x\n\nx y\nx x x x\nx\n"))
    assert (good["tree"], good["parses"], good["log2_probability"]) == ("(S x x (E))", 2, -2)
    assert good["log2_sentence_probability"] == pytest.approx(math.log2(5 / 16))
    assert good["surprisals"] == pytest.approx([0, 1])
    assert (blank["tree"], blank["parses"], unknown["parses"], last["parses"]) == (None, 0, 0, 1)
    assert 'unknown word "y"' in unknown["problems"][0]["message"]
    assert (unknown["surprisals"], unknown["diverges"]) == ([pytest.approx(0), None], False)
    assert "limit is 3" in long["problems"][0]["message"]


def test_lists_of_parses(run):
    line = "parse -g g.pcfg --input tokens"
    listed = run(f"{line} --all --format penn", "x x\ny\nx\n")
    assert listed.stdout == "(S x x (E))\n(S (S x) (S x))\n\n\n(S x)\n\n"
    assert "sentence 2" in listed.stderr
    rows = objects(run(f"{line} --best 2 --format json", "x x x\ny\n"))
    assert [(row["rank"], row["parses"]) for row in rows] == [(1, 4), (2, 4), (None, 0)]
    assert "parse 2, log2 probability -4.000" in run(f"{line} --best 5", "x x").stdout


def test_chart(run):
    assert "column 1, after \"x\"\n  0  S -> 'x' •" in run("parse -g g.pcfg --chart", "x").stdout
    (row,) = objects(run("parse -g g.pcfg --chart --format json", "x"))
    assert {"origin": 0, "rule": "S -> S • S"} in row["chart"][1]


def test_endless_parses_stream_until_the_reader_stops(tmp_path):
    (tmp_path / "g.cfg").write_text("S -> S | 'x'")
    command = [sys.executable, "-m", "cdpc", "parse", "-g", str(tmp_path / "g.cfg"), "-t", "x"]
    with subprocess.Popen([*command, "--all", "--format=penn"], stdout=subprocess.PIPE) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"(S x)\n", b"(S (S x))\n"]
        process.stdout.close()
        assert process.wait() == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("parse -g core --best 2", "--best needs a .cfg"),
        ("parse --max-length 9", "--max-length needs a .cfg"),
        ("parse -g g.pcfg --best 2 --all", "not both"),
        ("parse -g g.pcfg --chart --format penn", "--format tree or json"),
        ("parse -g missing.gr", "missing.gr: No such file"),
        ("learn pcfg t.mrg -o t.txt", "must end in .pcfg"),
        ("learn pcfg t.mrg -o t.pcfg --markov x", "whole number or 'all'"),
    ],
)
def test_bad_usage(run, line, message):
    assert message in run(line, "x", status=2).stderr


@pytest.mark.parametrize("options", ["", "--parents 0 --markov all", "--parents 2 --markov 0"])
@pytest.mark.parametrize(
    ("written", "printed"), [("{}", "{}"), ("( {})", "{}"), ("(ROOT {})", "(ROOT {})")]
)
def test_learned_parses_have_the_treebanks_shape(run, options, written, printed):
    Path("t.mrg").write_text("\n".join(map(written.format, TREES)))
    run(f"learn pcfg t.mrg -o t.pcfg {options}")
    parses = run("parse -g t.pcfg --input trees --format penn t.mrg").stdout.splitlines()
    assert parses == list(map(printed.format, TREES))


def test_unknown_words_brackets_and_pins(run):
    Path("t.mrg").write_text("\n".join(TREES))
    run("learn pcfg t.mrg -o t.pcfg")
    text = "My old red zebra jumped .\n( cats ) , hid # 日本/CD\n"
    first, second = run("parse -g t.pcfg --input tagged --format penn", text).stdout.splitlines()
    assert first == TREES[0].replace("dog", "zebra").replace("barked", "jumped")
    assert second == TREES[1].replace("5'2\"", "日本")


def test_relative_frequencies_without_traces_or_function_tags(run):
    Path("t.mrg").write_text("(S (NP-SBJ (N a)) (V b) (NP (-NONE- *)))\n" * 3 + "(S (V b))")
    run("learn pcfg t.mrg -o t.pcfg --parents 0 --markov all --rare 0")
    assert "S -> NP V [0.75]\nS -> V [0.25]\n" in Path("t.pcfg").read_text()
    assert "unknown word" in run("parse -g t.pcfg", "z").stdout


def test_nltk_reads_a_learned_grammar(run):
    nltk = pytest.importorskip("nltk")
    Path("t.mrg").write_text("\n".join(TREES))
    run("learn pcfg t.mrg -o t.pcfg")
    peer = nltk.ViterbiParser(nltk.PCFG.fromstring(Path("t.pcfg").read_text()))
    tokens = ["My", "old", "red", "dog", "hid", "."]
    (row,) = objects(run("parse -g t.pcfg --input tokens --format json", " ".join(tokens)))
    assert row["log2_probability"] == pytest.approx(next(peer.parse(tokens)).logprob())


def test_an_ordinary_grammar_keeps_its_labels(run):
    Path("g.pcfg").write_text("S^T -> S<A> [1]\nS<A> -> 'x' [0.5] | '<unknown word>' [0.5]")
    assert (
        run("parse -g g.pcfg --input tokens --format penn", "x\ny").stdout == "(S^T (S<A> x))\n\n"
    )


def test_an_empty_treebank_leaves_the_old_grammar(run):
    Path("t.mrg").write_text("")
    assert "no tree" in run("learn pcfg t.mrg -o g.pcfg --force", status=2).stderr
    assert Path("g.pcfg").read_text().startswith("S -> S S")
