"""The formatter gives one layout, and changes nothing but white space."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdpc.language.diagnostics import GrammarError
from cdpc.language.formatter import format_text
from cdpc.language.layout import WIDTH

HERE = Path(__file__).parent
LAID_OUT = (HERE / "laid-out.cdpg").read_text()
EVERY_CONSTRUCT = (HERE.parent / "compiler" / "every-construct.cdpg").read_text()
PIECE = re.compile(r'#.*|"(?:\\.|[^"\\])*"|[\w$-]+|=>|\+=|\S')

SPACES = [" ", "  ", "\t", "\n", "\n   ", "\x0c", "\u2028"]
GAPS = [*SPACES, "\n\n\n", " # after \n", '\n # own "line {\n', "#\n\n#a\n\n\n# b\x0cc\n\n"]


def pieces(text):
    """Tokens and comments, each comment with whether it has a line to itself."""
    return [
        (piece[0].rstrip(), piece[0][0] == "#" and not line[: piece.start()].strip())
        for line in text.split("\n")
        for piece in PIECE.finditer(line)
    ]


def tokens(text):
    return [piece for piece, _ in pieces(text) if piece[0] != "#"]


def scattered(text, gaps, random, share=1.0):
    gap = lambda: random.choice(gaps) if random.random() < share else " "  # noqa: E731
    return gap() + "".join(token + gap() for token in tokens(text))


samples = st.sampled_from([LAID_OUT, EVERY_CONSTRUCT])
randoms = st.randoms(use_true_random=True)


def test_the_layout():
    squeezed = re.sub(r"(?m)^ +| +(?= )", "", LAID_OUT).replace("\n\n", "\n\n\n")
    assert format_text(squeezed) == LAID_OUT


@settings(max_examples=20)
@given(samples, randoms, st.sampled_from([0.02, 0.2, 1.0]))
def test_tokens_and_comments_stay_and_a_second_pass_changes_nothing(sample, random, share):
    text = scattered(sample, GAPS, random, share)
    formatted = format_text(text)
    assert pieces(formatted) == pieces(text)
    assert format_text(formatted) == formatted
    assert not re.search(r" \n|\n\n\n|\A\n|\n\n\Z", formatted)


@settings(max_examples=20)
@given(samples, randoms)
def test_the_layout_does_not_depend_on_the_spacing(sample, random):
    assert format_text(scattered(sample, SPACES, random)) == format_text(" ".join(tokens(sample)))


@settings(max_examples=20)
@given(randoms)
def test_lines_fit_whatever_the_lengths_of_names(random):
    def resized(name):
        return "n" * random.randint(1, 16)

    text = re.sub(r"\b[A-Z]{2,}\b", resized, " ".join(tokens(LAID_OUT)))
    assert max(map(len, format_text(text).split("\n"))) <= WIDTH


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_and_bom_are_kept(start, end):
    text = f"{start}tag  A # a{end}{end}start  p"
    assert format_text(text) == f"{start}tag A  # a{end}{end}start p{end}"


@pytest.mark.parametrize(
    ("text", "formatted"),
    [
        ("", ""),
        (" \n\n", ""),
        ("\n  # only", "# only\n"),
        ("packet p{\n\n}", "packet p { }\n"),
        ("packet p{use q\n# last\n\n}", "packet p {\n  use q\n  # last\n}\n"),
        ('word "#","\\""=A', 'word "#", "\\"" = A\n'),
        ("action rule{drop;}", "action rule { drop; }\n"),
    ],
)
def test_edges(text, formatted):
    assert format_text(text) == formatted


@pytest.mark.parametrize("text", ["packet p {", f"define d = {'(' * 5000}A{')' * 5000}"])
def test_what_the_compiler_cannot_read_is_refused(text):
    with pytest.raises(GrammarError, match=r"g\.cdpg:1:"):
        format_text(text, "g.cdpg")
