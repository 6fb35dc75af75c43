"""SVG and LaTeX, from trees, results and the command line."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import cdpc
from cdpc.cli import main
from cdpc.trees.latex import escape_latex, to_forest
from cdpc.trees.penn import read_tree
from cdpc.trees.svg import to_svg
from cdpc.trees.tree import Tree

TWO_SENTENCES = "The meeting was scheduled. The dog bark."


def found(svg, kind):
    return ElementTree.fromstring(svg).findall(f".//*[@class='{kind}']")


def texts(svg):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))


def words(svg):
    return [text.text for text in texts(svg)]


def parse(*arguments):
    return CliRunner().invoke(main, ["parse", *arguments])


def test_words_stand_in_one_row_in_order():
    svg = to_svg(read_tree("(S (NP (DT a) (NN b)) c (VP (V d) (NP (NP (N e)))) (. f))"))
    leaves = sorted((text for text in texts(svg) if text.text.islower()), key=lambda t: t.text)
    assert len(leaves) == 6 and len({leaf.get("y") for leaf in leaves}) == 1
    assert all(int(a.get("x")) < int(b.get("x")) for a, b in pairwise(leaves))


def test_traces_are_linked_to_their_antecedents_and_nothing_else_is():
    tree = read_tree(
        "(SBARQ (WHNP-1 (WP Who)) (SQ (NP-SBJ-2=3 (NN F-1)) (VP (V got) (NP (-NONE- *-2))"
        " (NP (-NONE- *T*-1)) (NP (-NONE- *-7)) (NP (-NONE- *)))))"
    )
    titles = [link[0].text for link in found(to_svg(tree), "trace-link")]
    assert titles == ["*-2 stands for NP-SBJ-2=3", "*T*-1 stands for WHNP-1"]


@given(st.text(st.characters() | st.sampled_from("<>&]\ufffe\ud800\x00"), min_size=1))
def test_any_text_stays_text_in_svg(text):
    assert len(texts(to_svg(Tree(text, [Tree("N", [text])])))) == 3


def test_markup_is_shown_as_written():
    assert "<b>&amp;</b>" in words(to_svg(Tree("N", ["<b>&amp;</b>"])))


@given(st.text("\\{}$&#^_%~[],=\n\ra"))
def test_any_text_stays_text_in_latex(text):
    spelled_out = r"\\[#$%&_{}]|\\text(backslash|asciicircum|asciitilde)\{\}|\{\}"
    assert not set(re.sub(spelled_out, "", escape_latex(text))) & set("\\{}$&#^_%~\n\r")


def test_forest_syntax_is_kept_inside_braces():
    forest = to_forest(Tree("A=1", [Tree(",", ["[5%]"]), Tree(":", ["--"])]))
    assert forest.splitlines()[1:-1] == [
        "  [{A=1}",
        r"    [{,} [{[5\%]}]]",
        "    [{:} [{-{}-}]]]",
    ]


@pytest.mark.parametrize("export", [to_svg, to_forest])
def test_a_deep_tree_takes_linear_room(export):
    tree = Tree("N", ["w"])
    for _ in range(5000):
        tree = Tree("S", [Tree("N", ["w"]), tree])
    assert 5000 * 20 < len(export(tree)) < 5000 * 400


def test_results_and_trees_draw_themselves():
    result = cdpc.load("core").parse("The dog bark.")
    assert len(found(result._repr_svg_(), "problem")) == 1
    assert result.problems[0].message in " ".join(words(result._repr_svg_()))
    assert "dog" in words(result.tree._repr_svg_())


def test_several_sentences_make_one_image():
    done = parse("-g", "core", "--decider", "rules", "--format", "svg", "-t", TWO_SENTENCES)
    assert {"meeting", "no parse: The dog bark ."} <= set(words(done.stdout))
    assert len(found(done.stdout, "trace-link")) == 1
    assert done.stderr.startswith("sentence 2: no parse")


def test_no_sentences_make_an_empty_image():
    assert words(parse("-g", "core", "--format", "svg", "-t", "").stdout) == []


def test_several_sentences_make_a_forest_each():
    done = parse("-g", "core", "--format", "latex", "-t", TWO_SENTENCES)
    assert done.stdout.count(r"\begin{forest}") == done.stdout.count(r"\end{forest}") == 2


def test_earleys_best_parses_are_exported(tmp_path):
    (tmp_path / "g.cfg").write_text("S -> S S | 'a'\n")
    arguments = "-g", str(tmp_path / "g.cfg"), "-t", "a a a a", "--format"
    assert parse(*arguments, "latex", "--best", "3").stdout.count(r"\begin{forest}") == 3
    assert words(parse(*arguments, "svg", "--best", "2").stdout).count("a") == 8
    assert parse(*arguments, "svg", "--all").exit_code == 2
    assert parse(*arguments, "svg", "--chart").exit_code == 2
