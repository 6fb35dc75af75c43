"""The English grammar against outside test suites."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main


def totals(measure, *arguments):
    command = ["evaluate", measure, "-g", "english", "--decider", "rules", "--format", "json"]
    result = CliRunner().invoke(main, [*command, *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["total"]


@pytest.mark.parametrize("decider", ["rules", "net"])
def test_marcus_sentences_get_their_gaps_and_controllers(data, decider):
    """The stored trees are model-labelled, and have _ for each word of the suite."""
    expected = Path(__file__).with_name("marcus-trees.txt").read_text().splitlines()
    sentences = (data / "suites" / "marcus.txt").read_text().splitlines()
    trees = [str(result.tree) for result in cdpc.load("english", decider).pipe(sentences)]
    assert [re.sub(r"\((?!-NONE-)(\S+) [^\s()]+\)", r"(\1 _)", tree) for tree in trees] == expected


def test_csli(data):
    total = totals("suite", data / "suites" / "csli.tsv")
    assert total["accepted"] >= 95
    assert total["rejected"] >= 93


def test_blimp(data):
    assert totals("pairs", data / "suites" / "blimp")["both"] >= 90


def test_ambiguous_words(data):
    assert totals("tags", data / "suites" / "ambiguous.tsv")["right"] >= 95


def test_short_sentences_of_real_text(data):
    total = totals("brackets", "--max-length", 12, data / "treebanks" / "mctb")
    assert total["accepted"] >= 50
    assert total["f1_accepted"] >= 80


def test_english_is_the_default_and_guesses_unknown_words():
    result = cdpc.load().parse("The wug glorped the blickets.")
    assert result.grammatical
    assert result.tags == ["DT", "NN", "VBD", "DT", "NNS", "."]


@pytest.mark.parametrize(
    ("sentence", "tag"),
    [
        ("They re-elected the mayor.", "VBD"),
        ("Re-elect the mayor.", "VB"),
        ("She co-wrote the book.", "VBD"),
        ("She fine-tunes the engine.", "VBZ"),
        ("They are re-blogging it.", "VBG"),
        ("They ice-skated.", "VBD"),
        ("His great-grandchildren hate him.", "NNS"),
        ("The passers-by were angry.", "NNS"),
        ("The state-owned bank failed.", "JJ"),
        ("He re-elect the mayor.", None),
        ("They have co-wrote it.", None),
    ],
)
def test_hyphenated_words(sentence, tag):
    result = cdpc.load("english", "rules").parse(sentence)
    position = next(n for n, token in enumerate(result.tokens) if "-" in token)
    assert (result.tags and result.tags[position]) == tag
