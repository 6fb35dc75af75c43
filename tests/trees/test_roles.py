from pathlib import Path

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdpc.trees.normalise import normalise
from cdpc.trees.penn import read_tree, read_treebank
from cdpc.trees.roles import elimination, heads
from cdpc.trees.tree import Tree

# Subjects | verbs | tree, where word/TAG stands for (TAG word).
CASES = """
patriot | marched | (S (NP-SBJ The/DT flag/NN -/HYPH waving/VBG patriot/NN) (VP marched/VBD))
John | left | (S (NP-SBJ John/NNP) (VP should/MD not/RB (VP have/VB (VP left/VBN))))
She | has | (S (NP-SBJ She/PRP) (VP has/VBZ (S (NP-SBJ */-NONE-) (VP to/TO (VP go/VB)))))
It | be | (S (NP-SBJ It/PRP) (VP will/MD (VP be/VB (ADJP-PRD fine/JJ))))
I | did | (S (NP-SBJ I/PRP) (VP did/VBD (VP *?*/-NONE-) too/RB))
he | go | (SQ Did/VBD (NP-SBJ he/PRP) (VP go/VB))
he | Is | (SQ Is/VBZ (NP-SBJ he/PRP) (NP-PRD a/DT fool/NN))
Who | left | (SBARQ (WHNP-1 Who/WP) (SQ (NP-SBJ *T*-1/-NONE-) (VP left/VBD)))
What | fell | (SBARQ (NP What/WP) (SQ (VP fell/VBD)))
he | see | (SBARQ (WHNP Who/WP) (SQ did/VBD (NP-SBJ he/PRP) (VP see/VB (NP *T*/-NONE-))))
man dog | eat | (S (NP-SBJ (NP man/NN) and/CC (NP (NP dog/NN) (PP on/IN (NP it/PRP)))) (VP eat/VBP))
cats dogs mice | eat | (S (NP-SBJ cats/NNS ,/, dogs/NNS and/CC mice/NNS) (VP eat/VBP))
firm | fell | (S (NP-SBJ The/DT oil/NN and/CC gas/NN firm/NN) (VP fell/VBD))
dogs | ran | (S (NP-SBJ Big/JJ and/CC small/JJ dogs/NNS) (VP ran/VBD))
dog | ran | (S (NP-SBJ (NP John/NNP 's/POS) dog/NN) (VP ran/VBD))
Jo | ran | (S (NP-SBJ (NP Jo/NNP) ,/, (NP a/DT vet/NN) ,/,) (VP ran/VBD))
We | come gone | (S (NP-SBJ We/PRP) (VP have/VBP (VP (VP come/VBN) and/CC (VP gone/VBN))))
I he | ran sat | (S (S (NP-SBJ I/PRP) (VP ran/VBD)) but/CC (S (NP-SBJ he/PRP) (VP sat/VBD)))
dog | is | (S (NP-SBJ There/EX) (VP is/VBZ (NP-PRD a/DT dog/NN)))
tea | Is | (SQ Is/VBZ (NP-SBJ there/EX) (NP-PRD tea/NN))
tea | seems | (S (NP-SBJ There/EX) (VP seems/VBZ (S (VP to/TO (VP be/VB (NP tea/NN))))))
go It | is | (S (NP-SBJ It/PRP) (VP is/VBZ (ADJP hard/JJ) (S (VP to/TO (VP go/VB)))))
 | Eat | (S (NP-SBJ */-NONE-) (VP Eat/VB (NP cake/NN)))
 | go | (S (NP-VOC Jo/NNP) ,/, (NP-SBJ */-NONE-) (VP go/VB))
Jo | ran | (S (NP-TMP Today/NN) (NP-SBJ Jo/NNP) (NP-TMP this/DT time/NN) (VP ran/VBD))
Jo | said | (SINV (S-TPC (NP-SBJ I/PRP) (VP ran/VBD)) ,/, (VP said/VBD) (NP-SBJ Jo/NNP))
Running | helps | (S (S-NOM-SBJ (VP Running/VBG)) (VP helps/VBZ))
He | left | (SQ (S (NP-SBJ He/PRP) (VP left/VBD)) ,/, (SQ did/VBD n't/RB (NP-SBJ he/PRP)))
Jo | ran | (S (NP-SBJ Jo/NNP (X dog/NN)) (X is/VBZ) (VP (X has/VBZ) ran/VBD))
Jo | ran | (FRAG (X the/DT) (NP Jo/NNP) (VP ran/VBD))
Jo | ran | (TOP (FRAG (NP Note/NN) :/: (S (NP Jo/NNP) (VP ran/VBD))))
 | | (NP (NP the/DT man/NN) (SBAR (WHNP who/WP) (S (VP left/VBD))))
Papa | ate | (ROOT (S (NP Papa) (VP (VP ate/V (NP it/N)) (PP with/P (NP a/Det spoon/N)))))
"""


def tree_of(text):
    pieces = text.replace(")", " )").split()
    return read_tree(" ".join("({1} {0})".format(*p.split("/")) if "/" in p else p for p in pieces))


def named(method, tree):
    return [[tree.words()[position] for position in role] for role in method(tree)]


@pytest.mark.parametrize("case", CASES.strip("\n").split("\n"))
def test_head_rules_with_and_without_function_tags(case):
    subjects, verbs, brackets = case.split("|")
    for tree in (tree_of(brackets), normalise(tree_of(brackets))):
        assert named(heads, tree) == [subjects.split(), verbs.split()]


def test_elimination_lets_modifiers_and_auxiliaries_through():
    subject = "(NP (NP flag/NN waving/VBG patriot/NN) (PP on/IN (NP moon/NN)))"
    tree = tree_of(f"(S {subject} (VP has/VBZ (VP eaten/VBN (NP cake/NN))))")
    assert named(elimination, tree) == [["flag", "patriot"], ["has", "eaten"]]


@pytest.mark.parametrize(
    ("sentence", "parses", "subjects"),
    [
        ("the sheep eat the pie", 1, ["sheep"]),
        ("the man and the dog on the moon eat cake", 2, ["man", "dog"]),
    ],
)
def test_both_methods_on_every_parse_of_the_small_grammar(sentence, parses, subjects):
    grammar = nltk.CFG.fromstring((Path(__file__).parents[2] / "grammars/roles.cfg").read_text())
    trees = [read_tree(str(tree)) for tree in nltk.ChartParser(grammar).parse(sentence.split())]
    assert len(trees) == parses
    for tree in trees:
        assert named(heads, tree) == named(elimination, tree) == [subjects, ["eat"]]


WORDS = "it/PRP there/EX is/VBZ go/VB can/MD dog/NN and/CC ,/, to/TO who/WP */-NONE- a/NP b/VP c/S"
LABELS = "S S NP NP VP VP SQ SINV SBAR SBARQ WHNP NP-SBJ X FRAG PP ADJP NML N"
any_tree = st.recursive(
    st.sampled_from([tree_of(word) for word in [*WORDS.split(), "d/NML", "e/SBAR", "f/WHNP"]]),
    lambda inner: st.builds(
        Tree, st.sampled_from(LABELS.split()), st.lists(inner | st.just("bare"), max_size=5)
    ),
    max_leaves=25,
)


@settings(max_examples=400)
@given(any_tree)
def test_any_tree_gives_distinct_positions_of_words(tree):
    for positions in (*heads(tree), *elimination(tree)):
        assert len(set(positions)) == len(positions)
        assert set(positions) <= set(range(len(tree.words())))


def test_depth_is_no_limit():
    tree = tree_of("(S (NP I/PRP) " + "(VP have/VB " * 5000 + "(VP gone/VBN" + ")" * 5002)
    assert heads(tree) == ([0], [5001])


def test_subjects_of_gold_trees_are_found_without_their_function_tags(data):
    trees = [t for t in read_treebank(data / "treebanks/craft/17194222.tree") if "-SBJ" in str(t)]
    same = sum(heads(tree).subjects == heads(normalise(tree)).subjects for tree in trees)
    assert same > 0.97 * len(trees) > 100
