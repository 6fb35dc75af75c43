"""Lemmas in `word` declarations and tables, and the paradigms that they make."""

from pathlib import Path

import pytest

import cdpc
from cdpc.compiler.driver import compile_text
from cdpc.language.diagnostics import GrammarError
from cdpc.net.repair.inflections import Inflections

HEAD = """
tag NN(one), NNS(many), VB, VBD, VBZ  phrase S  feature number = one | many  feature of, x
start top  packet top { rule r { [NN] => create S; attach 1st; finish } }
"""
CLASSES = "paradigm NN, NNS  paradigm VB, VBD  paradigm VBD, VBZ "
TABLE = """\
see 1 VB
saw 1 VBD(x, of , x) of see | NN(of)|VB
saws 1 NNS of saw|VBZ   of saw
bases 1 NNS of base basis
basis 1 NN
"""


@pytest.fixture(autouse=True)
def _table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.tsv").write_text(TABLE)


def paradigms(text):
    return compile_text(f'{HEAD} table "words.tsv" {text}').paradigms


def test_forms_share_a_lemma_and_a_class():
    found = paradigms(CLASSES)
    assert set(found.forms("saw", "VBD")) == {("see", "VB"), ("saw", "VBD")}
    assert set(found.forms("Saws", "NNS")) == {("saw", "NN"), ("saws", "NNS")}
    assert set(found.forms("saws", "VBZ")) == {("saw", "VB"), ("saws", "VBZ")}
    assert {form.word for form in found.forms("saw")} == {"see", "saw", "saws"}
    assert found.lemmas("bases", "NNS") == ("base", "basis")
    assert ("bases", "NNS") in found.forms("basis")
    assert found.forms("unlisted") == found.forms("see", "NN") == []


def test_tags_in_no_paradigm_are_one_class():
    assert {form.tag for form in paradigms("").forms("saws", "NNS")} == {"NN", "NNS", "VB", "VBZ"}


def test_declarations_give_keep_and_replace_lemmas():
    found = paradigms(
        'word "saw" = VBD word "saws" = VB word "bases" of "bas" = NNS '
        'word "went" of "go", "put" = VBD word "went" of "wend" += VBD | NN'
    )
    assert found.lemmas("saw", "VBD") == ("see",)
    assert found.forms("saws") == [("saws", "VB")]
    assert found.lemmas("bases", "NNS") == ("bas",)
    assert found.lemmas("went", "VBD") == ("go", "wend")
    assert found.lemmas("put", "VBD") == ("put",)


@pytest.mark.parametrize(
    ("text", "row", "code"),
    [
        ('word "a" of "b c" = NN', "", "unprintable"),
        ("paradigm NN, S", "", "wrong-kind"),
        ("", "geese 1 NNS of", "syntax"),
        ("", "geese 1 of goose", "syntax"),
    ],
)
def test_faults(text, row, code):
    Path("words.tsv").write_text(row)
    with pytest.raises(GrammarError) as caught:
        paradigms(text)
    assert [fault.code for fault in caught.value.diagnostics] == [code]


def test_forms_are_guessed_where_there_are_no_lemmas():
    grammar = compile_text(f'{HEAD} word "frob", "quux" = NN word "frobs", "quuxes" = NNS')
    assert Inflections(grammar).other_forms("frob", ("NN", "one"))[0] == "frobs"


@pytest.mark.parametrize(
    ("word", "tag", "forms"),
    [
        ("went", "VBD", "go goes going gone went"),
        ("is", "VBZ", "am are be been being is was were"),
        ("had", "VBN", "had has have having"),
        ("dogs", "NNS", "dog dogs"),
        ("Children", "NNS", "child children"),
        ("him", "PRP", "he him himself his"),
        ("these", "DT", "these this"),
        ("better", "JJR", "best better good"),
        ("likes", "VBZ", "like liked likes liking"),
        ("control", "VB", "control controlled controlling controls"),
    ],
)
def test_english(word, tag, forms):
    found = cdpc.load("english").grammar.paradigms.forms(word, tag)
    assert sorted({form.word for form in found}) == forms.split()
