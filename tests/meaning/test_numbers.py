import random

import pytest
from unicode_rbnf import RbnfEngine

from cdpc.errors import CdpcError
from cdpc.meaning.normalising import fold, normalise
from cdpc.meaning.numbers import NumberFinder, NumberRange, spelling_language

LANGUAGES = "en de fr it nl es pt ru pl hu fi tr zh ja ko he ar hi da ro"


def found(numbers, text, start=0):
    key = fold(normalise(text))
    spans = NumberFinder([numbers]).spans(key)
    return [(key[start:end], value) for first, end, _, value, _ in spans if first == start]


def spellings(engine, number):
    return {fold(normalise(text)) for text in engine.format_number(number).text_by_ruleset.values()}


@pytest.mark.parametrize("language", ["en", "de", "fr", "tr", "zh"])
def test_words_are_read_as_by_listing_the_range(language):
    engine = RbnfEngine.for_language(language)
    numbers = NumberRange(0, 99.5, parts=2, language=language)
    values = [*range(100), *(whole + 0.5 for whole in range(100))]
    listed = {(text, value) for value in values for text in spellings(engine, value)}
    listed |= {(text.replace("ß", "ss"), value) for text, value in listed}
    texts, generator = sorted(text for text, _ in listed), random.Random(1)
    for _ in range(100):
        sentence = generator.choice(["", " "]).join(generator.sample(texts, 2))
        expected = {(text, value) for text, value in listed if sentence.startswith(text)}
        assert set(found(numbers, sentence)) == expected


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_a_huge_range_is_not_listed(language):
    engine = RbnfEngine.for_language(language)
    numbers = NumberRange(-(10**12), 10**12, language=language)
    generator = random.Random(2)
    for size in (2, 3, 4, 6, 9):
        number = generator.randrange(10**size)
        for text in sorted(spellings(engine, number) - {""})[:3]:
            assert (text, number) in found(numbers, text)


@pytest.mark.parametrize(
    ("numbers", "text", "expected"),
    [
        (NumberRange(0, 100), "50%", [("50", 50)]),
        (NumberRange(0, 100), "101", []),
        (NumberRange(0, 100), "-5", []),
        (NumberRange(-9, 9), "-5", [("-5", -5)]),
        (NumberRange(-9, 9), "−5", [("−5", -5)]),
        (NumberRange(0, 100), "٤٢", [("٤٢", 42)]),
        (NumberRange(0, 100), "9" * 5000, []),
        (NumberRange(1000, 9000, step=100), "2700", [("2700", 2700)]),
        (NumberRange(1000, 9000, step=100), "2750", []),
        (NumberRange(0, 30, parts=2), "20,5", [("20,5", 20.5)]),
        (NumberRange(0, 30, parts=2), "20.25", []),
        (NumberRange(0, 30, parts=2), "30.5", []),
        (NumberRange(0, 30, parts=10), "0.3", [("0.3", 0.3)]),
        (NumberRange(0, 30, parts=10), "1" * 30 + "." + "1" * 500, []),
        (NumberRange(0, 9, multiplier=-1), "Three", [("three", -3)]),
        (NumberRange(0, 9, digits=False), "3", []),
        (NumberRange(0, 9, words=False), "three", []),
        (NumberRange(21, 99), "twenty-one", [("twenty one", 21)]),
        (NumberRange(101, 999), "one hundred and five", [("one hundred and five", 105)]),
        (NumberRange(-2, -1.5, parts=2), "minus one point five", [("minus one point five", -1.5)]),
        (NumberRange(10, 99, language="de-AT"), "dreissig", [("dreissig", 30)]),
        (NumberRange(10, 99, language="de"), "vier zehn", []),
    ],
)
def test_ranges(numbers, text, expected):
    assert found(numbers, text) == expected


@pytest.mark.parametrize("text", ["25", "-5"])
def test_no_number_starts_inside_another(text):
    assert found(NumberRange(0, 9), text, start=1) == []


def test_what_is_spelt_is_read():
    assert NumberRange(0, 30).spell(21) == "21"
    assert NumberRange(0, 30, digits=False, language="nl").spell(21) == "eenentwintig"


def test_language_tags():
    tags = ["de-CH", "pt-br", "zh-TW", "sr-Latn", "nb", "../en", "xx"]
    assert list(map(spelling_language, tags)) == [
        "de_CH",
        "pt",
        "zh_Hant",
        "sr_Latn",
        "no",
        None,
        None,
    ]
    with pytest.raises(CdpcError, match="'xx' are not known"):
        found(NumberRange(0, 9, language="xx"), "one")


def test_several_ranges_are_found_in_one_pass():
    finder = NumberFinder([NumberRange(0, 9), NumberRange(5, 30, parts=2, multiplier=2)])
    assert finder.spans("at 7.5 someone l'six") == [
        (3, 4, 0, 7, False),
        (3, 6, 1, 15, False),
        (5, 6, 0, 5, False),
        (5, 6, 1, 10, False),
        (17, 20, 0, 6, True),
        (17, 20, 1, 12, True),
    ]
    assert finder.spans("someone", anywhere=True) == [(4, 7, 0, 1, True)]
