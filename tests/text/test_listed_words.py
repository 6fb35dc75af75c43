"""A word that a grammar lists is one token, wherever the tokeniser would cut it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.text import split_sentences
from cdpc.text.listed import ListedWords

WORDS = ["gonna", "what's", "5%", ">=", "tbsp.", "Yahoo!", "in.", "in", "."]
GRAMMAR = """
import "core"
table "more.tsv"
word "gonna" = MD
word "Sra." = NNP
"""
TEXT = "Sra. Lee gonna leave. Yahoo! left."
TOKENS = [["Sra.", "Lee", "gonna", "leave", "."], ["Yahoo!", "left", "."]]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Gonna (WHAT’S) gon na what 's", "Gonna ( WHAT’S ) gon na what 's"),
        ("x>=5%, or 6%", "x >= 5% , or 6 %"),
        (
            "Add 2 tbsp. more. Add 1 tbsp. Then stir.",
            "Add 2 tbsp. more .|Add 1 tbsp.|Then stir .",
        ),
        ("Is it 1 tbsp.? Ask Yahoo!'s staff.", "Is it 1 tbsp. ?|Ask Yahoo! 's staff ."),
        ('It is 5 in. long. Come in. "Go in."', 'It is 5 in. long .|Come in .|" Go in . "'),
    ],
)
def test_tokens_and_sentences(text, tokens):
    listed = ListedWords(WORDS)
    sentences = listed.join_all(split_sentences(text, listed))
    assert "|".join(" ".join(sentence.tokens) for sentence in sentences) == tokens
    for sentence in sentences:
        assert [text[start:end] for start, end in sentence.offsets] == sentence.tokens


def run(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.cdpg").write_text(GRAMMAR)
    Path("more.tsv").write_text("Yahoo!\t1\tNNP\n")
    run("compile", "g.cdpg")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_parse(project, jobs):
    output = run(
        "parse", "-g", "g.cdpg", "--decider=rules", "--format=json", "--jobs", jobs, "-t", TEXT
    )
    results = list(map(json.loads, output.splitlines()))
    assert [(r["tokens"], r["grammatical"]) for r in results] == [(t, True) for t in TOKENS]


def test_python_joins_raw_text_and_keeps_given_tokens(project):
    parser = cdpc.load("g.cdpg", "rules")
    text, given = "Lee gonna leave.", ["Lee", "gon", "na", "leave", "."]
    results = parser.pipe([text, *split_sentences(text), given])
    assert [result.tokens for result in results] == [TOKENS[0][1:], TOKENS[0][1:], given]


def test_tools(project):
    assert "(MD gonna)" in run("trace", "-g", "g.cdpg", "-t", "Lee gonna/MD leave.")
    assert json.loads(run("coverage", "-g", "g.cdpg", "--format=json", "-t", TEXT))["accepted"] == 2
    Path("g.corpus").write_text("Lee gonna leave.\n")
    run("test", "g.cdpg")


def test_context_free_terminals(tmp_path):
    (tmp_path / "g.cfg").write_text("""S -> "what's" 'gonna' 'happen'""")
    assert cdpc.load(tmp_path / "g.cfg").parse("what's gonna happen").grammatical


@pytest.mark.parametrize("name", ["core", "english"])
def test_bundled_grammars_keep_the_treebanks_tokens(name):
    assert not cdpc.load(name, "rules").listed_words
