import random
import zlib
from collections import defaultdict

from cdpc.treebank.roles.features import Outline
from cdpc.treebank.roles.quick import QuickFinder
from cdpc.treebank.roles.ranker import RoleModel, best_words
from cdpc.trees.tree import Tree


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        tag = rng.choice(["NN", "VB", "-LRB-", "PRP$", "Ñ"])
        return Tree(tag, [rng.choice(["Dog", "dog", "’s", "Émile", "-"])])
    children = [random_tree(rng, depth - 1) for _ in range(rng.choice([1, 1, 2, 3, 6]))]
    return Tree(rng.choice(["S", "NP-SBJ-1", "VP", "NP=2"]), children)


class EveryFeature(defaultdict):
    """Gives each feature that is asked for a weight of its own, exact in binary."""

    def get(self, name, default):
        return self.setdefault(name, (zlib.crc32(name.encode()) % 129 - 64) / 128)


def test_the_quick_search_gives_the_rankers_answers():
    rng = random.Random(0)
    trees = [random_tree(rng, 3) for _ in range(300)]
    model = RoleModel(EveryFeature(), EveryFeature())
    model.verb["none d dog"] = 12.0
    expected = [model.find(tree) for tree in trees]
    assert list(map(QuickFinder(model), trees)) == expected
    assert {len(roles.verbs) for roles in expected} == {0, 1, 2, 3}


def test_trees_with_traces_or_untagged_words_are_answered_too():
    model = RoleModel({}, {})
    for brackets in ["(S (NP (-NONE- *)) (VP (VB go)))", "(S a (VP go))"]:
        tree = Tree.from_printed(brackets)
        assert QuickFinder(model)(tree).verbs == best_words(Outline(tree), {}, None)
