"""Published answers, and those that can be worked out on paper."""

import math
import re
from itertools import islice

import pytest

from cdpc.api.earley import EarleyParser
from cdpc.earley.reading import grammar_from_text
from cdpc.errors import CdpcError, InputError
from cdpc.text.sentence import Sentence
from cdpc.trees.penn import read_tree

ATTACHMENT = """
S -> NP VP
NP -> Det N | NP PP | 'Papa'
VP -> V NP | VP PP
PP -> P NP
Det -> 'the' | 'a'
N -> 'caviar' | 'spoon'
V -> 'ate'
P -> 'with'
"""


def parse(grammar, sentence, **options):
    return EarleyParser(grammar_from_text(grammar), **options).parse(sentence.split())


def catalan(n):
    return math.comb(2 * n, n) // (n + 1)


def test_atis_parse_counts(data):
    parser = EarleyParser.from_file(data / "cfg/atis.cfg")
    lines = (data / "cfg/atis_sentences.txt").read_text("latin-1").splitlines()
    rows = [line.split() for line in lines if line[:1].isdigit()]
    assert len(rows) == 98
    assert [parser.parse(row[2:]).parses for row in rows] == [int(row[0]) for row in rows]
    assert len({parse.tree for parse in parser.parse(rows[0][2:]).ranked()}) == 2085


def test_wallstreet_weights(data):
    parser = EarleyParser.from_file(data / "cfg/wallstreet.gr")
    rows = [row.split() for row in (data / "cfg/wallstreet.weights.tsv").read_text().splitlines()]
    assert len(rows) == 9
    for weight, *tokens in rows:
        result = parser.parse(tokens)
        assert -result.log2_probability == pytest.approx(float(weight), abs=1e-5)
        assert result.tree.words() == tokens


def test_arithmetic_parses(data):
    parser = EarleyParser.from_file(data / "cfg/arith.gr")
    answers = re.findall(r"NONE|(?s:(\(.*?\))\n([\d.]+)\n)", (data / "cfg/arith.par").read_text())
    sentences = filter(None, map(str.split, (data / "cfg/arith.sen").read_text().splitlines()))
    for result, (tree, weight) in zip(parser.pipe(sentences), answers, strict=True):
        assert result.tree == (read_tree(tree) if tree else None)
        assert result.log2_probability == (pytest.approx(-float(weight)) if tree else None)


@pytest.mark.parametrize("spoons", [0, 1, 2, 5, 29, 30, 31, 40, 100])
def test_catalan_numbers(spoons):
    result = parse(ATTACHMENT, "Papa ate the caviar" + " with a spoon" * spoons)
    assert result.parses == catalan(spoons + 1)


def test_a_count_past_the_largest_float():
    kinds = "".join(f"W -> W{n}\nW{n} -> 'a'\n" for n in range(50))
    assert parse(f"S -> S W | W\n{kinds}", "a " * 200).parses == 50**200


def test_only_a_cycle_in_this_sentences_forest_makes_it_infinite():
    grammar = "S -> 'a' 'b' | A 'c'\nA -> A | 'a'"
    assert parse(grammar, "a b").parses == 1
    assert parse(grammar, "a c").parses is None
    large = parse("S -> T 'b' | A 'c'\nT -> T T | 'a'\nA -> A | T", "a " * 50 + "b")
    assert large.parses == catalan(49)


def test_endless_parses_come_smallest_first():
    result = parse("S -> S | 'a'", "a")
    trees = [str(tree) for tree, _ in islice(result.ranked(), 3)]
    assert trees == ["(S a)", "(S (S a))", "(S (S (S a)))"]
    assert result.log2_probability is result.log2_sentence_probability is result.surprisals is None


def test_a_repeated_rule_is_one_rule_with_both_weights():
    result = parse("S -> 'a' [0.25] | 'b' [0.5]\nS -> 'a' [0.25]", "a")
    assert (result.parses, result.log2_probability) == (1, -1)


def test_a_rule_of_weight_zero_builds_nothing():
    assert parse("S -> 'a' [0] | 'b' [1]", "a").parses == 0


def test_a_long_deep_sentence():
    result = parse("S -> S 'a' [1e-5] | 'a' [0.99999]", "a " * 3000, max_length=3000)
    expected = 2999 * math.log2(1e-5) + math.log2(0.99999)
    assert result.log2_probability == pytest.approx(expected)
    assert result.log2_sentence_probability == pytest.approx(expected)
    assert result.surprisals[-1] == pytest.approx(-math.log2(1e-5))
    assert [tree for tree, _ in result.ranked()] == [result.tree]


def test_a_long_cycle_of_unary_rules():
    chain = "".join(f"A{n} -> A{n + 1} [1]\n" for n in range(2000))
    result = parse(chain + "A2000 -> 'a' [0.5] | A0 [0.5]", "a")
    assert (result.parses, result.log2_probability) == (None, -1)
    assert result.log2_sentence_probability == pytest.approx(0)
    assert result.surprisals == pytest.approx([0])


def test_a_critical_grammar_sums_to_one():
    prefixes = parse("S -> S S [0.5] | 'x' [0.5]", "x x x").log2_prefix_probabilities
    assert [2**prefix for prefix in prefixes] == pytest.approx([1, 1 / 2, 3 / 8], rel=1e-12)


def test_derivations_that_never_end_are_not_counted():
    result = parse("S -> S S [0.75] | 'x' [0.25]", "x x")
    assert [2**p for p in result.log2_prefix_probabilities] == pytest.approx([1 / 3, 1 / 12])
    assert result.surprisals == pytest.approx([0, 2])


def test_sums_that_diverge():
    looping = parse("S -> S [1] | 'a' [0.5]", "a")
    assert (str(looping.tree), looping.log2_sentence_probability) == ("(S a)", math.inf)
    assert parse("S -> S S [1] | 'x' [1]", "x x x").probabilities_as_json() == {
        "log2_sentence_probability": 1,
        "log2_prefix_probabilities": [None] * 3,
        "surprisals": [None] * 3,
        "diverges": True,
    }


@pytest.mark.parametrize("grammar", ["S -> 'a' [1]\nS -> S [2]", "S -> [1]\nS -> S S [2]"])
def test_a_cycle_that_gains_weight_is_refused(grammar):
    with pytest.raises(InputError, match=":2: S can rewrite as itself"):
        parse(grammar, "a")


def test_astronomical_empty_trees_are_refused():
    doubling = "".join(f"A{n} -> A{n + 1} A{n + 1}\n" for n in range(40)) + "A40 -> | B\nB ->"
    assert "nodes" in parse(doubling, "").problems[0].message
    with pytest.raises(CdpcError, match="bits"):
        _ = parse(doubling, "").parses


@pytest.mark.parametrize(
    ("sentence", "problems"),
    [
        ("Papa ate caviar", [(2, "expected 'Papa', 'a' or 'the'")]),
        ("Papa ate the", [(3, "the sentence ends too soon; expected 'caviar' or 'spoon'")]),
        ("Papa ate Papa the", [(3, "expected 'with' or the end of the sentence")]),
        (
            "Papa runs far",
            [(1, "unknown word \"runs\"; expected 'ate' or 'with'"), (2, 'unknown word "far"')],
        ),
    ],
)
def test_where_the_chart_died(sentence, problems):
    result = parse(ATTACHMENT, sentence)
    assert (result.tree, result.parses, result.grammatical) == (None, 0, False)
    assert [(problem.token, problem.message) for problem in result.problems] == problems


def test_limits():
    long = parse("S -> S S | 'x'", "x " * 501)
    assert (long.tree, long.parses, long.grammatical) == (None, None, None)
    assert "--max-length" in long.problems[0].message
    assert "--max-memory" in parse("S -> S S | 'x'", "x " * 400, max_memory=1).problems[0].message


def test_brackets_empty_nodes_and_mixed_rules():
    result = parse("f(x) -> '(' E 'x)' E\nE ->", "( x)")
    assert str(result.tree) == "(f-LRB-x-RRB- -LRB- (E) x-RRB- (E))"
    assert result.tokens == ["(", "x)"]


def test_pins_choose_among_tags():
    parser = EarleyParser(grammar_from_text("S -> N [0.75] | V [0.25]\nN -> 'a' [1]\nV -> 'a' [1]"))
    result = parser.parse([("a", "V")])
    assert (str(result.tree), result.parses, result.surprisals) == ("(S (V a))", 1, [2])
    assert parser.parse_batch([Sentence(["a"], ["S"])])[0].problems[0].token == 0


def test_rankings_in_progress_do_not_disturb_each_other():
    parser = EarleyParser(grammar_from_text("S -> S S | 'x' | 'y'"))
    both = [parser.parse([word] * 6).ranked() for word in "xy"]
    pairs = [
        (str(x.tree), str(y.tree), parser.parse("x").parses) for x, y in zip(*both, strict=True)
    ]
    assert len(set(pairs)) == catalan(5)
    assert all(x.replace("x", "y") == y for x, y, _ in pairs)
