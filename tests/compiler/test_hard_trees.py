"""Exact Penn trees for the constructions that the language must be able to build."""

from pathlib import Path

import pytest

from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import analyse, build
from cdpc.compiler.python_parser import load_parser, python_parser
from cdpc.net.training import train_net
from cdpc.trees.tree import Tree

WHO_LEFT = (
    "(NP-SBJ (NP (DT the) (NNS students))"
    " (SBAR (WHNP-1 (WP who)) (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD left)))))"
)
TREES = {
    "yes-no question": "(SQ (MD Did) (NP-SBJ (NNP John)) (VP (VB see) (NP (NNP Mary))) (. ?))",
    "wh-question": "(SBARQ (WHNP-1 (WP Who)) (SQ (MD did) (NP-SBJ (NNP John))"
    " (VP (VB see) (NP (-NONE- *T*-1)))) (. ?))",
    "subject relative": f"(S {WHO_LEFT} (VP (VBD saw) (NP (NNP Mary))) (. .))",
    "object relative": "(S (NP-SBJ (NP (DT The) (NNS students)) (SBAR (WHNP-1 (WP who))"
    " (S (NP-SBJ (NNP Mary)) (VP (VBD saw) (NP (-NONE- *T*-1)))))) (VP (VBD left)) (. .))",
    "passive": "(S (NP-SBJ-1 (DT The) (NN meeting)) (VP (VBD was) (VP (VBN scheduled)"
    " (NP (-NONE- *-1)) (PP (IN by) (NP (NNP John))))) (. .))",
    "two indices": f"(S {WHO_LEFT.replace('-1', '-2').replace('SBJ', 'SBJ-1', 1)}"
    " (VP (VBD was) (VP (VBN taken) (NP (-NONE- *-1)))) (. .))",
    "subjects": "(S (NP-SBJ (NP (NNP John)) (CC and) (NP (NNP Mary))) (VP (VBD left)) (. .))",
    "objects": "(S (NP-SBJ (NNP Sue)) (VP (VBD saw)"
    " (NP (NP (NNP John)) (CC and) (NP (NNP Mary)))) (. .))",
    "verb phrases": "(S (NP-SBJ (NNP John))"
    " (VP (VP (VBD saw) (NP (NNP Mary))) (CC and) (VP (VBD left))) (. .))",
    "clauses": "(S (S (NP-SBJ (NNP Sue)) (VP (VBD saw) (NP (NNP John)))) (CC and)"
    " (S (NP-SBJ (NNP Mary)) (VP (VBD left))) (. .))",
    "have ... take": f"(S (NP-SBJ (-NONE- *)) (VP (VB Have) (S {WHO_LEFT}"
    " (VP (VB take) (NP (DT the) (NN exam))))) (. .))",
    "have ... taken": f"(SQ (VBP Have) {WHO_LEFT} (VP (VBN taken) (NP (DT the) (NN exam))) (. ?))",
}


@pytest.fixture(scope="module")
def parsers():
    analysis = analyse(Path(__file__).parent / "hard-trees.cdpg")
    grammar = build(analysis)
    rules = DeterministicParser(grammar, "rules", mode="plain")
    net = DeterministicParser(grammar, "net", train_net(grammar, repair=None), mode="plain")
    return [
        load_parser(python_parser(analysis.program, analysis.lexicon, analysis.phrases)).parse,
        lambda tokens: str(rules.parse(tokens).tree),
        lambda tokens: str(net.parse(tokens).tree),
    ]


@pytest.mark.parametrize("name", TREES)
def test_all_three_parsers_build_the_tree(parsers, name):
    tokens = [word for word, _ in Tree.from_printed(TREES[name]).tagged_words()]
    assert [parse(tokens) for parse in parsers] == [TREES[name]] * 3
