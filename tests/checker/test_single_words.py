import pytest

from cdpc.checker.articles import article_for
from cdpc.checker.spelling import Speller

COMMON = ["the", "because", "receive", "government", "color", "parse", "usually", "stout", "rate"]
SPELLER = Speller({*COMMON, "stoat"}, COMMON, ["unnecessary", "stoat"])


@pytest.mark.parametrize(
    ("article", "words"),
    [
        ("an", "apple hour honest heir umbrella unusual uninformed onerous Indian upper egg-cup"),
        ("a", "house user unit university European one-way once strong year unanimous utility"),
        (None, "8 FBI SQL x-ray historic herb mp3 nth xml ssh u n"),
    ],
)
def test_the_article_goes_by_sound(article, words):
    assert {word: article_for(word) for word in words.split()} == dict.fromkeys(
        words.split(), article
    )


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("becuase", "because"),
        ("recieve", "receive"),
        ("goverment", "government"),
        ("usualy", "usually"),
        ("guvernmant", "government"),
        ("unnecesary", "unnecessary"),
    ],
)
def test_a_usual_slip_is_corrected(wrong, right):
    assert [word for _, word in SPELLER.corrections(wrong)] == [right]


@pytest.mark.parametrize(
    "word", ["stoat", "colour", "parser", "reparse", "rates", "zxqvw", "thé", "thee" * 500]
)
def test_known_derived_and_merely_unknown_words_are_left_alone(word):
    assert SPELLER.corrections(word) == []
