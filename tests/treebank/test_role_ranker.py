import random
import zlib

import numpy as np

from cdpc.program.tensor_file import write_tensors
from cdpc.treebank.roles.ranker import read_role_model, write_role_model
from cdpc.trees.tree import Tree
from tests.treebank import slow_roles


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        tag = rng.choice(["NN", "VB", "-LRB-", "PRP$", "Ñ", "-NONE-"])
        return Tree(tag, [rng.choice(["Dog", "dog", "’s", "Émile", "-"])])
    children = [
        random_tree(rng, depth - 1) if rng.random() < 0.9 else f"bare{n}"
        for n in range(rng.choice([0, 1, 1, 2, 2, 3, 3, 7]))
    ]
    return Tree(rng.choice(["S", "NP-SBJ-1", "VP", "NP=2", ""]), children)


def model_with(path, weights):
    """Through a file that spells its features out."""
    names = np.frombuffer("\n".join(weights).encode(), np.uint8)
    arrays = {"features": names, "weights": np.array(list(weights.values()), np.float16)}
    both = {f"{role}_{name}": arrays[name] for role in ("subject", "verb") for name in arrays}
    write_tensors(path, "role model", 1, {}, both)
    return read_role_model(path)


def test_the_search_finds_the_words_that_enumeration_finds(tmp_path):
    rng, weights = random.Random(0), {"none d dog": 12.0}

    def weight_of(name):
        return weights.setdefault(name, (zlib.crc32(name.encode()) % 2049 - 1024) / 2048)

    trees = [Tree("S", [random_tree(rng, 3)]) for _ in range(400)]
    expected = [slow_roles.find_roles(tree, weight_of) for tree in trees]
    assert {len(verbs) for _, verbs in expected} == {0, 1, 2, 3}
    model = model_with(tmp_path / "old", weights)
    assert list(map(model.find, trees)) == expected
    write_role_model(tmp_path / "new", model)
    assert list(map(read_role_model(tmp_path / "new").find, trees)) == expected


def test_stored_keys_keep_their_meaning(tmp_path):
    keys = model_with(tmp_path / "a", {"j off S NP extraordinarily": 1}).verb.keys
    assert keys[keys != 0].tolist() == [1639223908154259503]


def test_a_very_wide_or_deep_tree(tmp_path):
    model = model_with(tmp_path / "a", {"b off V": 20})
    for before, after in ("(N a) " * 50_000, ""), ("(S (N a) " * 50_000, ")" * 50_000):
        verbs = model.find(Tree.from_printed(f"(S (V b) {before}(N c){after})")).verbs
        assert verbs == [0]
