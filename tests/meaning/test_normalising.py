import sys

import pytest
from hassil.util import normalize_for_matching

from cdpc.meaning.normalising import fold, kept_offsets, normalise


@pytest.mark.parametrize(
    "text",
    [
        "¿Qué hora es?",
        "  Well, turn it on!!  Now... ",
        "set it to 20.5, or 20,5° at 7:30",
        "the A.C. is at -5%",
        "turn on the A.C.",
        "nell’ ingresso",
        "打开灯，好吗。",
        "good night—",
        "a,,b",
    ],
)
def test_text_is_normalised_as_hassil_does(text):
    assert normalise(text) == normalize_for_matching(text).text


@pytest.mark.parametrize(
    ("text", "unspaced", "offsets"),
    [
        ("", False, []),
        (" a,\tb’!", False, [1, 3, 4, 5]),
        ("e\u0301t\u1100\u1161x", False, [0, 2, 3, 5]),
        ("开 灯 a", True, [0, 2, 3, 4]),
    ],
)
def test_offsets_lead_back_to_the_text(text, unspaced, offsets):
    assert kept_offsets(text, unspaced) == offsets


def test_folding_keeps_the_length_of_every_character():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    assert len(fold(everything)) == len(everything)


def test_only_a_minus_sign_survives_folding():
    assert fold("Lamp-2 to -5, 5-minute a_b 调到-5") == "lamp 2 to -5, 5 minute a b 调到-5"
