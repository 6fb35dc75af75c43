import random

import pytest

from cdpc.errors import InputError
from cdpc.trees.parameters import read_parameters
from cdpc.trees.penn import BracketReader, read_tree, read_treebank
from cdpc.trees.scoring import count_crossing, score


def test_every_line_of_evalbs_sample_is_reproduced(data):
    folder = data / "evalb"
    parameters = read_parameters(folder / "sample.prm")
    tests = (folder / "sample.tst").read_text().splitlines()
    rows = [line.split() for line in (folder / "sample.rsl").read_text().splitlines()[3:27]]
    for gold, test, row in zip(read_treebank(folder / "sample.gld"), tests, rows, strict=True):
        s = score(gold, [tree for _, tree in BracketReader("test").feed([(1, test)])], parameters)
        assert [s.length, ("valid", "error", "skipped").index(s.status)] == [*map(int, row[1:3])]
        if s.status == "valid":
            counts = [s.matched, s.gold, s.test, s.crossing, s.words, s.right_tags]
            assert counts == [*map(int, row[5:11])]


def test_defaults_ignore_decoration_and_let_gold_decide_punctuation():
    gold = "( (S (NP-SBJ (-NONE- *)) (VP (VB Go) (PRT (RP on)) (NP-1 (NNS boys) (POS '))) (. .)))"
    test = "(ROOT (S (VP (VB Go) (ADVP (RB on)) (NP (NNS boys) ('' ') (NN .)))))"
    result = score(read_tree(gold), read_tree(test))
    assert (result.status, result.gold, result.test, result.matched) == ("valid", 4, 4, 4)
    assert (result.length, result.words, result.right_tags) == (5, 4, 2)


def test_other_words_are_an_error_and_no_words_a_skip():
    gold = read_tree("(S (NN a) (NN b))")
    assert score(gold, read_tree("(S (NN a) (NN c))")).status == "error"
    assert score(gold, read_tree("(())")).status == score(gold, None).status == "skipped"


def random_brackets(rng, start, end):
    """Parents after their children."""
    if end - start < 2:
        return [("", start, end)] * rng.randrange(2)
    cut = rng.randrange(start + 1, end)
    inner = random_brackets(rng, start, cut) + random_brackets(rng, cut, end)
    return inner + [("", start, end)] * rng.randrange(3)


def test_crossing_agrees_with_comparing_every_pair():
    rng = random.Random(0)
    for _ in range(500):
        length = rng.randrange(1, 12)
        gold, test = random_brackets(rng, 0, length), random_brackets(rng, 0, length)
        slow = sum(any(s < a < e < b or a < s < b < e for _, s, e in gold) for _, a, b in test)
        assert count_crossing(gold, test, length) == slow


def test_parameter_files(tmp_path):
    file = tmp_path / "a.prm"
    file.write_text("# note\nLABELED 0\nDELETE_LABEL ''\nQUOTE_LABEL ''\nQUOTE_LABEL POS\n")
    gold, test = read_tree("(NP (NNS a) (POS '))"), read_tree("(VP (NNS a) ('' '))")
    assert score(gold, test, read_parameters(file)).matched == 1
    file.write_text("\nLABELLED 0\n")
    with pytest.raises(InputError, match=":2: unknown parameter"):
        read_parameters(file)


@pytest.mark.parametrize(
    ("gold", "test", "words"),
    [
        ("(POS ')", "('' ')", 2),
        ("('' /) (. .)", "(POS /)", 2),
        ("(, ,) (POS ') (NN b) (POS ')", "('' ') (NN b) ('' ')", 4),
        ("(POS 's)", "('' 's)", 0),
        ("(POS '')", "('' '')", 0),
        ("(NN ')", "('' ')", 0),
    ],
)
def test_quote_labels_restore_only_quote_marks(tmp_path, gold, test, words):
    lines = [
        "DELETE_LABEL ''",
        "DELETE_LABEL .",
        "DELETE_LABEL ,",
        "QUOTE_LABEL ''",
        "QUOTE_LABEL POS",
    ]
    (tmp_path / "a.prm").write_text("\n".join(lines))
    trees = [read_tree(f"(NP (NN a) {rest})") for rest in (gold, test)]
    assert score(*trees, read_parameters(tmp_path / "a.prm")).words == words


def test_nothing_under_an_empty_tag_is_scored():
    plain = read_tree("(S (NP (N a)) (V b))")
    traced = read_tree("(S (NP (N a)) (-NONE- * (NP (N c))) (V b))")
    assert score(plain, traced) == score(plain, plain)
