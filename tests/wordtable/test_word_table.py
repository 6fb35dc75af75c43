"""The committed table, grammars/english/words.tsv."""

import re
from pathlib import Path

import pytest

from cdpc.wordtable.classes import read_classes
from cdpc.wordtable.features import CLASS_OF_TAG, FEATURES, FREQUENCIES, TAGS

FOLDER = Path(__file__).parents[2] / "grammars" / "english"


@pytest.fixture(scope="module")
def table():
    lines = (FOLDER / "words.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {
        form: {
            text.partition("(")[0]: set(re.findall("[a-z-]+", text))
            for text in re.sub(r" of [^|]*[^ |]", "", readings).split(" | ")
        }
        for form, _, readings in rows
    }


def test_it_is_large_sorted_and_uses_only_declared_features(table):
    assert len(table) >= 50_000
    assert list(table) == sorted(table)
    allowed = {tag: {*FEATURES[kind], *FREQUENCIES} for tag, kind in CLASS_OF_TAG.items()}
    assert all(features <= allowed[tag] for row in table.values() for tag, features in row.items())


def test_it_agrees_with_the_lists(table):
    classes = read_classes(FOLDER / "word-classes.tsv")
    assert not classes.closed & set(table)
    for (lemma, word_class), changes in classes.changes.items():
        features = table.get(lemma, {}).get(TAGS[word_class][0])
        if features is not None:
            wanted = {name for name, on in changes.items() if on and name != "thing"}
            assert features & (set(changes) - {"thing"}) == wanted, lemma


@pytest.mark.parametrize(
    ("forms", "tags"),
    [
        ("wore took began swam went", "VBD"),
        ("worn taken begun swum gone", "VBN"),
        ("come run become", "VB VBP VBN"),
        ("put cut let", "VB VBP VBD VBN"),
        ("cacti radii analyses axes oases alumni geese people police teeth men", "NNS"),
        ("deer sheep fish", "NN NNS"),
    ],
)
def test_irregular_forms(table, forms, tags):
    family = set(TAGS[CLASS_OF_TAG[tags.split()[0]]])
    for form in forms.split():
        assert set(table[form]) & family == set(tags.split()), form


def test_forms_are_spelled_in_the_british_or_the_american_way(table):
    good = """controlled controlling mimicked enveloped whizzes freer bluest fishwives breastfed
        traveled travelled canceling cancelling combated focused enrolled stomachs flakier"""
    bad = """controled controling mimiced envelopped whizes freeer blueest fishwifes breastfeeded
        corraled enroled inlayinging stomaches flakeyer tomatos palatialer"""
    assert set(good.split()) <= set(table)
    assert not set(bad.split()) & set(table)


def test_capitals_are_for_names_alone(table):
    assert {"Mark", "Sue", "American", "Americans"} <= set(table)
    assert not {"The", "Block", "Manager", "Schedule", "New", "american"} & set(table)
