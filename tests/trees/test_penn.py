import gzip
from itertools import product

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdpc.errors import InputError
from cdpc.trees.drawing import diagram, draw, outline
from cdpc.trees.normalise import (
    category,
    function_tags,
    normalise,
    strip_indices,
    strip_traces,
    strip_wrapper,
)
from cdpc.trees.penn import read_tree, read_treebank
from cdpc.trees.terminal import columns
from cdpc.trees.tree import Tree, escape, read_brackets

words = st.sampled_from(["a", "dog", ":)", "(", "“", "1/2", "猫", "extraordinarily"]).map(escape)
labels = st.sampled_from(["S", "NP-SBJ-1", "PRP$", ".", "WHADVP-TMP"])
trees = st.recursive(
    st.builds(Tree, labels, st.lists(words, max_size=2)),
    lambda inner: st.builds(Tree, labels, st.lists(inner | words, min_size=1, max_size=3)),
    max_leaves=10,
)
PASSIVE = "( (S (NP-SBJ-1 (PRP It)) (VP (VBD was) (VP=2 (VBN read) (NP (-NONE- *-1))))))"


def deep_tree(depth):
    return read_tree("(S (A a) (B b) " * depth + ")" * depth)


@given(trees)
def test_a_printed_tree_reads_back_here_and_in_nltk(tree):
    assert read_tree(str(tree)) == tree
    assert nltk.Tree.fromstring(str(tree)).leaves() == tree.words()
    assert read_tree(str(tree).replace(" ", "\n ")) == tree


def test_reading_without_building_nodes_agrees_with_building_them():
    parts = ["(", "(S ", "(A a)", ")", " ", "b"]
    for text in ("".join(chosen) for n in range(1, 6) for chosen in product(parts, repeat=n)):
        built = read_brackets(text)
        if built and len(built) == 1:
            assert str(read_tree(text)) == str(built[0])
        else:
            with pytest.raises(InputError):
                read_tree(text)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(S (A a))\n(S\n (A a)))\n", 3, "surplus ')' in the tree that starts on line 2"),
        ("(S (A a))\n\n(S (A a\n", 3, "lacks 2 ')'"),
        ("( (S (A a))\n( (S (A a)))\n", 1, "lacks 1 ')'"),
        ("(S (A a))\nplain words\n", 2, "outside any tree"),
    ],
)
def test_faults_name_file_and_line_or_cost_one_tree(tmp_path, text, line, cause):
    file = tmp_path / "bad.mrg"
    file.write_text(text)
    with pytest.raises(InputError) as caught:
        list(read_treebank(file))
    assert str(caught.value).startswith(f"{file}:{line}: ") and cause in str(caught.value)
    faults = []
    assert len(list(read_treebank(file, on_fault=faults.append))) == len(faults) == 1


SENTENCES = [
    f"({root} (NP (DT the) (NN dog{n})) (VP (VBD saw) (S (NP (PRP it)) (VP (VB go)))) (. .))"
    for n, root in enumerate(["S", "SINV", "S", "S", "FRAG", "S"])
]
LAYOUTS = {
    "one a line": lambda tree: tree,
    "indented": lambda tree: tree.replace(" (", "\n  ("),
    "indented, with a comment": lambda tree: "# a (note\n" + tree.replace(" (", "\n  ("),
    "wrapped, off the margin": lambda tree: " ( " + tree.replace(" (", "\n    (") + "\n )",
    "flush, under ROOT": lambda tree: "(ROOT\n" + tree.replace(" (", "\n(") + ")",
}
SLIPS = [
    lambda tree: tree[:-1],
    lambda tree: tree.replace("saw)", "saw"),
    lambda tree: tree + ")",
    lambda tree: tree.replace("saw)", "saw)))"),
    lambda tree: tree.replace("(DT", "DT"),
]


def read_with_faults(file, text):
    file.write_text(text)
    faults = []
    return [str(strip_wrapper(t)) for t in read_treebank(file, on_fault=faults.append)], len(faults)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_faulty_tree_is_counted_and_costs_only_itself(tmp_path, layout, gap):
    for places in [(0,), (2,), (5,), (0, 3), (1, 2), (2, 5)]:
        for slips in product(SLIPS, repeat=len(places)):
            faulty = dict(zip(places, slips, strict=True))
            written = [faulty.get(n, str)(tree) for n, tree in enumerate(SENTENCES)]
            text = gap.join(map(LAYOUTS[layout], written))
            sound = [tree for n, tree in enumerate(SENTENCES) if n not in faulty]
            assert read_with_faults(tmp_path / "a.mrg", text) == (sound, len(faulty)), text
            # Two lines whose slips cancel are also one sound tree.
            if (layout, places) != ("one a line", (1, 2)) or text.count("(") != text.count(")"):
                with pytest.raises(InputError):
                    list(read_treebank(tmp_path / "a.mrg"))


def test_a_wrapped_tree_is_not_taken_for_two_faulty_ones():
    assert read_tree("(NP (NP (NN cap)) (, ,)\n(NP (NN fit)))").words() == ["cap", ",", "fit"]
    assert read_tree("(NP (NP (NN cap))\n(NP (NN fit)))").words() == ["cap", "fit"]


@given(st.randoms())
def test_sound_trees_may_be_broken_into_lines_anywhere(tmp_path_factory, rng):
    text = "".join(rng.choice(" \n") if c == " " else c for c in "\n".join(SENTENCES))
    assert read_with_faults(tmp_path_factory.mktemp("a") / "a.mrg", text) == (SENTENCES, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"(S (-LRB- \() (NN a) (-RRB- \)))", "-LRB- a -RRB-"),
        (r"(S (P \() (NN f\(x\)) (P \)) (SYM \\))", r"-LRB- f-LRB-x-RRB- -RRB- \\"),
        (r"(S (LS 1) (-RRB- \)))", "1 -RRB-"),
        ("(S (-LRB- () (NN a) (-RRB- )))", "-LRB- a -RRB-"),
        (r"(S (CD 1\/2) (SYM \))", "1\\/2 \\"),
        ("(S (NP the theory) (VP holds up))", "the theory holds up"),
    ],
)
def test_unusual_leaves(tmp_path, text, words):
    (tmp_path / "a.mrg").write_text(text)
    assert [tree.words() for tree in read_treebank(tmp_path)] == [words.split()]


@pytest.mark.parametrize(
    ("leaf", "cause"),
    [
        ("(NNS dogs dog)", "lemma"),
        ("(VBD was be)", "lemma"),
        ("(ncmp000 perros perro)", "lemma"),
        (r"(NFP :-\))", "write -RRB-"),
    ],
)
def test_a_leaf_that_would_give_wrong_words_is_refused(tmp_path, leaf, cause):
    (tmp_path / "a.mrg").write_text(f"(S (DT a)\n {leaf})")
    with pytest.raises(InputError, match=f"a.mrg:.: .*{cause}"):
        list(read_treebank(tmp_path))


@pytest.mark.parametrize("wrapper", ["", "ROOT"])
def test_a_faulty_tree_costs_none_that_share_its_line(tmp_path, wrapper):
    a, b, c = (f"({wrapper} (S (NN {word})))" for word in "abc")
    (path := tmp_path / "a.mrg").write_text(f"{a} {b[:-1]}{c}\n")
    faults = []
    assert [t.words() for t in read_treebank(path, on_fault=faults.append)] == [["a"], ["c"]]
    assert len(faults) == 1


def test_a_folder_is_read_in_order_whatever_the_files_were_saved_with(tmp_path):
    (tmp_path / "LICENSE").write_text("Not trees (really")
    (tmp_path / "a.MRG").write_bytes(b"\xef\xbb\xbf(S\r\n (A a))\r\n")
    (tmp_path / "b.ptb.gz").write_bytes(gzip.compress(b"(S (B b)) (S (C c))"))
    assert [tree.words() for tree in read_treebank(tmp_path)] == [["a"], ["b"], ["c"]]


def test_the_public_treebanks_are_read(data):
    faults = []
    counts = {
        name: sum(1 for _ in read_treebank(data / "treebanks" / name, on_fault=faults.append))
        for name in ("gum/dev", "masc", "craft", "mctb")
    }
    assert counts == {"gum/dev": 438, "masc": 6238, "craft": 2780, "mctb": 2500}
    assert [(fault.source[-7:], fault.line) for fault in faults] == [("ch5.mrg", 297)]


def test_labels_come_apart():
    assert category("NP-SBJ=1") == "NP"
    assert all(category(label) == label for label in ("-LRB-", "PRP$", "", "-"))
    assert function_tags("PP-LOC-PRD=2") == {"LOC", "PRD"}
    assert not function_tags("-NONE-")


def test_each_kind_of_decoration_comes_off():
    tree = strip_wrapper(read_tree(PASSIVE))
    assert str(normalise(tree)) == "(S (NP (PRP It)) (VP (VBD was) (VP (VBN read))))"
    assert normalise(strip_traces(tree)) == normalise(read_tree(PASSIVE)) != strip_traces(tree)
    assert str(strip_indices(tree)) == (
        "(S (NP-SBJ (PRP It)) (VP (VBD was) (VP (VBN read) (NP (-NONE- *)))))"
    )
    assert normalise(read_tree("( (CODE <TURN>))"), drop={"CODE"}) is None
    assert str(normalise(read_tree("( (A a) (B b))"))) == "(TOP (A a) (B b))"


def test_a_small_tree_is_a_diagram():
    tree = read_tree("(S (NP (DT The) (NN dog)) (VP (VBD barked)) (. .))")
    assert draw(tree).split("\n") == [
        "            S",
        "   ┌────────┼─────┐",
        "   NP       VP    │",
        " ┌─┴──┐     │     │",
        " DT   NN   VBD    .",
        "The  dog  barked  .",
    ]


def test_a_diagram_lines_up_wide_characters_traces_and_words_without_tags():
    tree = Tree("S", [read_tree("(NP (名 猫猫) (-NONE- *))"), "and", read_tree("(V ran)")])
    assert diagram(tree).split("\n") == [
        "            S",
        "    ┌───────┴──┬────┐",
        "    NP         │    │",
        " ┌──┴───┐      │    │",
        " 名   -NONE-   │    V",
        "猫猫    *     and  ran",
    ]


def test_an_outline_puts_a_phrase_of_tagged_words_on_one_line_if_it_fits():
    tree = read_tree("(S (NP (DT The) (NN dog)) (VP (VBD saw) (NP (JJ enormous) (NNS cats))))")
    assert outline(tree, 24).split("\n") == [
        "S",
        "├ NP  The/DT dog/NN",
        "└ VP",
        "  ├ saw/VBD",
        "  └ NP",
        "    ├ enormous/JJ",
        "    └ cats/NNS",
    ]


@given(trees, st.integers(40, 120))
def test_drawings_keep_the_words_in_order_and_fit(tree, width):
    picture = diagram(tree, width)
    if picture and tree.words():
        assert picture.split("\n")[-1].split() == tree.words()
    assert max(map(columns, draw(tree, width).split("\n"))) <= width
    rest = outline(tree, width)
    for word in tree.words():
        rest = rest[rest.index(word) + len(word) :]


def test_a_very_deep_tree_is_read_normalised_and_drawn_in_linear_space():
    tree = deep_tree(5000)
    assert normalise(tree) == tree
    lines = draw(tree).split("\n")
    assert len(lines) < 15_000 and max(map(len, lines)) <= 80


def test_control_codes_are_spelled_out():
    tree = Tree("S", [Tree("X", ["\x1b[2J"])])
    assert "\\u001b[2J" in draw(tree) and "\x1b" not in draw(tree) + outline(tree)
