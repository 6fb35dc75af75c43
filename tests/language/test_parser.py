"""The parser against Lark's, and how many errors a slip gives."""

from pathlib import Path
from random import Random

import lark
import pytest

from cdpc.compiler.driver import analyse
from cdpc.language.diagnostics import GrammarError
from cdpc.language.reader import read_with_errors
from cdpc.language.syntax import Leaf
from cdpc.language.tokens import tokens
from tests.language.lark_parser import lark_parser
from tests.language.make_table import TABLE, table_text

ROOT = Path(__file__).parents[2]
EVERY_CONSTRUCT = ROOT / "tests/compiler/every-construct.cdpg"
STARTER = ROOT / "cdpc/tools/starter/sentences.cdpg"
CORE = ROOT / "grammars/core.cdpg"


def slips(text, count):
    """Texts in which a token or its first or last character is missing, or one is added."""
    random, spans = Random(0), [token[2:] for token in tokens(text)]
    for start, end in random.choices(spans, k=count):
        token = text[start:end]
        surplus = [f"{token} {extra}" for extra in (token, *'{}[]()";,', "rule", "packet", "or")]
        slipped = random.choice(random.choice([[""], [token[1:], token[:-1]], surplus]))
        yield text[:start] + slipped + text[end:]


def ours(part):
    if isinstance(part, Leaf):
        return part.start, part.end
    return part and (part.kind, part.start, part.end, *map(ours, part.parts))


def larks(part):
    if isinstance(part, lark.Token):
        return part.start_pos, part.end_pos
    return part and (part.data, part.meta.start_pos, part.meta.end_pos, *map(larks, part.children))


def test_the_table_is_fresh_and_the_syntax_has_no_conflict():
    assert TABLE.read_text() == table_text()


@pytest.mark.parametrize("path", [EVERY_CONSTRUCT, ROOT / "tests/language/laid-out.cdpg"])
def test_trees_and_refusals_are_larks(path):
    for text in ["", path.read_text(), *slips(path.read_text(), 150)]:
        declarations, errors = read_with_errors(text, "g")
        try:
            expected = list(map(larks, lark_parser().parse(text).children))
        except lark.UnexpectedInput:
            assert errors, text
        else:
            assert (errors, list(map(ours, declarations))) == ([], expected)


@pytest.mark.parametrize(("path", "count"), [(STARTER, 600), (CORE, 60)])
def test_one_slip_gives_one_error(path, count):
    refused = 0
    for text in slips(path.read_text(), count):
        try:
            analyse(path, text)
        except GrammarError as error:
            # A name that becomes another is both declared twice and not at all.
            assert len(error.diagnostics) <= 1 + ("[duplicate]" in str(error)), str(error)
            refused += 1
    assert refused > 0.8 * count


@pytest.mark.parametrize(
    ("lines", "faulty"),
    [
        (["rule a { [A] => drop }", "rule b { [A] => drop }", "tag A"], [1]),
        (["packet p {", "tag A", "rule a { [A] => drop }", "}"], [2]),
        (["packet p {", "tag A", "}"], [2]),
        (["packet p {", "packet q {", "packet r { }"], [2, 3]),
        (["packet p", "rule a { [A => drop }", "rule b { [A] => drop }", "}", "tag"], [2, 5]),
        (["packet p {", "rule a { [A]] where (x", "or", "clause or y) => drop }", "}"], [2]),
    ],
)
def test_each_slip_is_found_once(lines, faulty):
    assert [error.span.line for error in read_with_errors("\n".join(lines), "g")[1]] == faulty
