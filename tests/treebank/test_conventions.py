"""What is done to trees and to WordNet before training."""

import pytest

from cdpc.treebank.training.conventions import penn_trees
from cdpc.treebank.training.sources import hold_out
from cdpc.treebank.training.word_classes import wordnet_classes
from cdpc.treebank.words import feature_columns
from cdpc.trees.penn import read_tree

HYPHENATED = "(ADJP (NN life) (HYPH -) (JJ long))"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("(NP (NML (NNP New) (NNP York)) (NN law))", ["(NP (NNP New) (NNP York) (NN law))"]),
        (f"(NP {HYPHENATED} (NN job))", ["(NP (JJ life-long) (NN job))"]),
        (f"(VP (VBZ is) {HYPHENATED})", ["(VP (VBZ is) (ADJP (JJ life-long)))"]),
        ("(PP (IN to) (NP (WDT which)))", ["(WHPP (TO to) (WHNP (WDT which)))"]),
        ("(S (EDITED (PRP I)) (NP (PRP we)) (SU /))", ["(S (NP (PRP we)))"]),
        ("(CAPTION (NP (NN a)) (. .) (S (NN b)))", ["(NP (NN a))", "(S (NN b))"]),
        ("(NP (N a) (-LSB- [) (N b) (-RSB- ]))", ["(NP (N a) (PRN (-LRB- [) (N b) (-RRB- ])))"]),
        ("(TOP (CODE <TURN>))", []),
    ],
)
def test_penn_conventions(given, expected):
    first = read_tree(f"(NP {HYPHENATED} (NN job))")
    kept, *converted = penn_trees([first, read_tree(given)])
    assert kept == first
    assert list(map(str, converted)) == expected


@pytest.mark.parametrize(("count", "held"), [(19, 0), (100, 5), (30_000, 500)])
def test_held_out_trees_are_not_trained_on(count, held):
    kept, dev = hold_out(range(count))
    assert len(dev) == held
    assert sorted(kept + dev) == list(range(count))


@pytest.mark.parametrize(
    "pair", [("(", "-LRB-"), ("“", "``"), ("”", "''"), ("1984", "2020"), ("é", "e\u0301")]
)
def test_spellings_of_one_thing_look_alike(pair):
    assert all(first == second for first, second in feature_columns(pair, {}))


def test_wordnet_classes_cover_inflected_forms(tmp_path):
    files = {
        "index.verb": "wear v 1 0 1 0 00000001",
        "data.verb": "00000001 29 v 01 wear 0 000 01 + 08 00 | be dressed in",
        "verb.exc": "wore wear",
        "index.noun": "wear n 1 0 1 0 00000002",
        "data.noun": "00000002 06 n 01 wear 0 000 | clothing",
        "cntlist.rev": "wear%2:29:00:: 1 50",
    }
    empty = ("index.adj", "index.adv", "data.adj", "data.adv", "noun.exc", "adj.exc", "adv.exc")
    for name in (*empty, *files):
        (tmp_path / name).write_text(files.get(name, ""))
    classes = wordnet_classes(tmp_path)
    assert classes["wore"] == ("verb+ed", "verb+ed", "", "29", "transitive")
    assert classes["wears"] == ("verb+s", "noun+s verb+s", "6", "29", "transitive")


def test_a_words_features_do_not_depend_on_its_neighbours():
    words = ["ΟΔΟΣ", "Σ", "-LRB-", "Covid-19", "xxx", "x" * 12 + "-" + "X" * 12, "İ", "``"]
    singly = [[column[0] for column in feature_columns([word], {})] for word in words]
    assert list(map(list, zip(*feature_columns(words, {}), strict=True))) == singly
    assert [singly[number][7] for number in (3, 5)] == ["Xxx-00", "xxXX"]
