import json

import nltk
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import cdpc
from cdpc import CdpcError, Tree
from cdpc.cli import main
from cdpc.trees.penn import read_tree
from cdpc.trees.spans import constituents, joined_offsets

WORDS = st.sampled_from(["a", "dog", "-LRB-", "é"])
LEAVES = st.builds(Tree, st.sampled_from(["NN", "-NONE-"]), st.tuples(WORDS))
TREES = st.recursive(
    LEAVES, lambda below: st.builds(Tree, st.sampled_from(["S", "NP"]), st.lists(below, max_size=3))
) | st.builds(Tree, st.just("S"), st.lists(WORDS | LEAVES, min_size=2, max_size=4))


def is_phrase(tree):
    return [type(child) for child in tree.children] != [str]


@given(TREES)
def test_each_constituent_covers_its_words_and_lies_in_its_parent(tree):
    text, found = " ".join(tree.words()), constituents(tree, joined_offsets(tree.words()))
    phrases = list(filter(is_phrase, tree.subtrees()))
    assert [(label, text[start:end]) for label, start, end in found] == [
        (phrase.label, " ".join(phrase.words())) for phrase in phrases
    ]
    for number, (phrase, outer) in enumerate(zip(phrases, found, strict=True)):
        for inner in found[number : number + sum(map(is_phrase, phrase.subtrees()))]:
            assert outer.start <= inner.start <= inner.end <= outer.end


def test_offsets_count_characters_of_the_text_or_of_the_joined_tokens():
    parser, text = cdpc.load("core"), "  Zoë😀  can't\n(leave)."
    result = parser.parse(text)
    assert [text[start:end] for start, end in result.offsets] == result.tokens
    assert result.constituents[0][1:] == (2, len(text))
    assert parser.parse(["John", ("left", "VBD"), "."]).offsets == [(0, 4), (5, 9), (10, 11)]
    assert cdpc.load("core", "rules").parse("left left").constituents is None


@pytest.mark.parametrize(
    ("input_format", "second"),
    [("text", [[12, 16], [18, 22], [22, 23]]), ("lines", [[1, 5], [7, 11], [11, 12]])],
)
@pytest.mark.parametrize("saved", [b"John left.\n", b"\xef\xbb\xbfJohn left.\r\n"])
def test_offsets_in_json(input_format, second, saved):
    arguments = ["parse", "-g", "core", "--format", "json", "--input", input_format]
    output = CliRunner().invoke(main, arguments, saved + b" Mary  left.").stdout
    row = json.loads(output.splitlines()[1])
    assert row["offsets"] == second
    assert row["constituents"][1] == ["NP-SBJ", *second[0]]


@given(TREES)
def test_nltk_reads_the_same_tree(tree):
    assert tree.to_nltk() == nltk.Tree.fromstring(str(tree))
    assert Tree.from_nltk(tree.to_nltk()) == tree


def test_a_deep_tree_converts():
    tree = read_tree("(S " * 5000 + "a" + ")" * 5000)
    assert Tree.from_nltk(tree.to_nltk()) == tree


def test_other_nltk_trees():
    chunked = nltk.Tree("S", [nltk.Tree("NP", [("New York", "NNP")]), ("(", "(")])
    assert str(Tree.from_nltk(chunked)) == "(S (NP (NNP New_York)) (-LRB- -LRB-))"
    assert str(Tree.from_nltk(nltk.ParentedTree.fromstring("( (S a))"))) == "( (S a))"
    for bad in "(S a)", nltk.Tree("S", [3]), nltk.Tree("S", [""]):
        with pytest.raises(CdpcError):
            Tree.from_nltk(bad)
