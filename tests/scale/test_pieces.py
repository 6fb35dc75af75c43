"""Input that is cut into pieces reads exactly as the whole does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdpc.errors import InputError
from cdpc.text.formats import Stream
from cdpc.text.listed import ListedWords
from cdpc.text.pieces import cut

LISTED = ListedWords(["tbsp.", "in.", "in", "."])

ROW = "{}\tw\t_\t_\t_\t_\t0\t_\t_\t_\n".format
TEXT = """The dog left. It barked? Dr. Lee J. No. 5 1. ii. a. p.m. etc. ... "Why?" " ” ) :) , so
tbsp. in. end.[2] end.[see it] \u200b end.\u200b
U.S. said." . ! é. \ufeff""".split()  # noqa: SIM905
PARTS = {
    "text": [f"{word}{space}" for word in TEXT for space in (" ", " ", "\n")] + ["\n", "  "],
    "lines": ["The dog", " left.", "\n", "\n", " "],
    "tagged": ["can/VBP ", "can/vbp ", "fish ", "\n"],
    "conllu": [ROW(1) + "\n", ROW(1) + ROW(2) + " \n", "# text\n", "\n", ROW(1)],
    "trees": [
        "(S (A a))\n",
        "(S\n (A a)\n (# #))",
        "(S (A\n# ))\n",
        "\n",
        "# (\n",
        "(S (B b)\n",
        "(S\n (P \\()\n (P \\))\n (P \\)))\n",
        "(S (SYM \\))\n",
    ],
}


def outcome(batches):
    found = []
    try:
        for batch in batches(found.append):
            found += batch
    except InputError as error:
        found.append(str(error))
    return [item for item in found if not isinstance(item, str)], [
        item for item in found if isinstance(item, str)
    ]


@pytest.mark.parametrize("input_format", PARTS)
@settings(max_examples=150)
@given(data=st.data(), size=st.integers(1, 90))
def test_pieces_read_as_the_whole(input_format, data, size):
    text = "".join(data.draw(st.lists(st.sampled_from(PARTS[input_format]), min_size=12)))
    blocks = [text[start : start + size] for start in range(0, len(text), size)]

    def in_pieces(warn):
        for piece in cut(Stream(blocks, input_format, "f"), LISTED):
            yield from piece.batches(None, LISTED, warn)

    whole = outcome(lambda warn: Stream([text], input_format, "f").batches(None, LISTED, warn))
    assert outcome(in_pieces) == whole


@pytest.mark.parametrize("space", [" ", "\n"])
def test_nearly_all_running_text_is_left_to_the_workers(space):
    block = f"The dog left.{space}" * 200
    pieces = list(cut(Stream([block] * 5, "text", "f"), LISTED))
    assert sum(len(piece.ready) for piece in pieces) <= 10


@pytest.mark.parametrize(("input_format", "line"), [("conllu", "no tabs\n"), ("trees", "( (\n")])
def test_a_fault_is_found_in_endless_input_with_no_place_to_cut(input_format, line):
    with pytest.raises(InputError, match="f:1:"):
        list(cut(Stream(iter(lambda: line * 500, None), input_format, "f"), LISTED))
