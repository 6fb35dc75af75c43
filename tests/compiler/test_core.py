"""The teaching grammar, as committed."""

from pathlib import Path

import pytest

import cdpc

LINES = (Path(__file__).parent / "core-sentences.txt").read_text().splitlines()[1:]
MODAL = "(S (NP-SBJ (PRP They)) (VP (MD can) (VP (VB fish))) (. .))"
TINNED = "(S (NP-SBJ (PRP They)) (VP (VBP can) (NP (NN fish))) (. .))"
TREES = {
    "John should have scheduled the meeting .": "(S (NP-SBJ (NNP John)) (VP (MD should)"
    " (VP (VB have) (VP (VBN scheduled) (NP (DT the) (NN meeting))))) (. .))",
    "They can fish .": MODAL,
    "They can/MD fish .": MODAL,
    "They can fish/VB .": MODAL,
    "They can/VBP fish .": TINNED,
    "They can fish/NN .": TINNED,
    "They can/VBP fish/NN .": TINNED,
    "The dog barks .": "(S (NP-SBJ (DT The) (NN dog)) (VP (VBZ barks)) (. .))",
    "Wugs bark .": "(S (NP-SBJ (NNS Wugs)) (VP (VBP bark)) (. .))",
    "The Wug barks .": "(S (NP-SBJ (DT The) (NN Wug)) (VP (VBZ barks)) (. .))",
    "The lion roars .": "(S (NP-SBJ (DT The) (NN lion)) (VP (VBZ roars)) (. .))",
    "The meeting was scheduled .": "(S (NP-SBJ-1 (DT The) (NN meeting)) (VP (VBD was)"
    " (VP (VBN scheduled) (NP (-NONE- *-1)))) (. .))",
    "Is John happy ?": "(SQ (VBZ Is) (NP-SBJ (NNP John)) (ADJP-PRD (JJ happy)) (. ?))",
    "Do it .": "(S (NP-SBJ (-NONE- *)) (VP (VB Do) (NP (PRP it))) (. .))",
}


def tokens(line):
    return [tuple(token.split("/")) if "/" in token else token for token in line.split()]


@pytest.fixture(scope="module", params=["rules", "net"])
def parser(request):
    return cdpc.load("core", decider=request.param)


@pytest.mark.parametrize("line", TREES)
def test_exact_trees(parser, line):
    assert str(parser.parse(tokens(line)).tree) == TREES[line]


def test_verdicts(parser):
    results = parser.pipe(tokens(line.removeprefix("* ")) for line in LINES)
    verdicts = zip(LINES, (result.grammatical for result in results), strict=True)
    assert [line for line, accepted in verdicts if accepted == line.startswith("*")] == []


def test_the_net_gives_an_ill_formed_sentence_a_tree():
    result = cdpc.load("core").parse("John have should scheduled the meeting.")
    assert not result.grammatical
    assert [word for word, _ in result.tree.tagged_words()] == result.tokens
