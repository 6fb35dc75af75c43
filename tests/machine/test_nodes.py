"""The kernels' arrays of nodes, against what their brackets say."""

import pickle
import weakref

import pytest

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.compiler.driver import compile_text
from cdpc.machine.engine import DECIDERS
from cdpc.program import layout as at
from cdpc.text import tokenize
from cdpc.trees import nodes
from cdpc.trees.penn import read_tree

TEXTS = [
    "The meeting was scheduled.",
    "John seems to have been taken.",
    "should of John (left) . the",
    "The dog bark é.",
]


def outline(tree):
    return [(t.label, [c for c in t.children if isinstance(c, str)]) for t in tree.subtrees()]


@pytest.mark.parametrize("name", [*(f"core {decider}" for decider in DECIDERS), "treebank"])
def test_nodes_and_brackets_are_the_same_tree(name):
    results = list(cdpc.load(*name.split()).pipe(["", *TEXTS, ""]))
    assert results[0].tree is results[-1].tree is None and results[1].tree
    for tree in filter(None, (result.tree for result in results)):
        read = read_tree(str(tree))
        assert tree.tagged_words() == read.tagged_words()
        assert tree.words() == read.words()
        assert tree.nodes() == read.nodes()
        assert outline(tree) == outline(read)
        assert pickle.loads(pickle.dumps(tree)) == tree


def test_a_tree_does_not_keep_its_batch_alive():
    run = cdpc.load("core").engine.run(list(map(tokenize, TEXTS)), "net")
    tree, array = next(run.trees.each()), weakref.ref(run.batch.nodes)
    del run
    assert array() is None and tree.words()[-1] == "."


def test_a_node_names_the_step_that_attached_it():
    engine = cdpc.load("core", "rules").engine
    run = engine.run([tokenize("John left."), tokenize(TEXTS[0])], "rules")
    rows, steps = run.trees.listed[1].rows.tolist(), run.steps(1)[:, at.STEP]
    assert nodes.TRACE in [row[nodes.KIND] for row in rows]
    for row in rows:
        done = {
            action.op for action in engine.grammar.templates[steps[row[nodes.STEP]]].rule.actions
        }
        if row[nodes.PARENT] == at.NONE:
            assert done & {"create", "wrap"}
        else:
            assert done & ({"insert"} if row[nodes.KIND] == nodes.TRACE else {"attach", "wrap"})
    words = [row[nodes.STEP] for row in rows if row[nodes.KIND] == nodes.WORD]
    assert words == sorted(words) and words[0] < words[-1]


@pytest.mark.parametrize("mode", ["plain", "compiled"])
def test_a_hundred_function_tags_keep_their_names(mode):
    grammar = compile_text(f"""
        clause S
        tag W
        function {", ".join(f"F{number}" for number in range(100))}
        word "w" = W
        start only
        packet only {{
          rule all {{ [W] => create S; attach 1st; label F0, F30, F31, F64, F99; finish }}
        }}
    """)
    tree = DeterministicParser(grammar, "rules", mode=mode).parse(["w"]).tree
    assert str(tree) == "(S-F0-F30-F31-F64-F99 (W w))"
    assert tree.label == "S-F0-F30-F31-F64-F99"
