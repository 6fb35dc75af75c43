"""Both role methods on treebank trees, checked against the trees' own -SBJ tags and spaCy.

python tests/benchmarks/roles.py ../shared/data/treebanks/craft [--show]

spaCy makes mistakes of its own, so agreement with it is a check and not an accuracy.
"""

import random
import sys

import spacy
from spacy.tokens import Doc

from cdpc.trees.normalise import normalise, prune
from cdpc.trees.penn import read_treebank
from cdpc.trees.roles import METHODS, heads

SAMPLE = 1000


def spacy_roles(doc):
    """Positions that count as the subject, and the verb; None without both."""
    root = next(token for token in doc if token.dep_ == "ROOT")
    dependents = {token.dep_: token for token in reversed(list(root.children))}
    kinds = ("attr",) if "expl" in dependents else ("nsubj", "nsubjpass", "csubj")
    subject = next((dependents[kind] for kind in kinds if kind in dependents), None)
    if subject is None or root.pos_ not in ("VERB", "AUX"):
        return None
    return subject.i, root.i


def main(path, show):
    trees = [prune(tree, {"CODE", "SU"}) for tree in read_treebank(path, on_fault=print)]
    trees = [tree for tree in trees if tree and tree.words()]
    pairs = [(tree, normalise(tree)) for tree in trees]
    tagged = [(heads(tree), heads(bare)) for tree, bare in pairs if "-SBJ" in str(tree)]
    if tagged:
        same = sum(a.subjects[:1] == b.subjects[:1] for a, b in tagged) / len(tagged)
        print(f"same subject without function tags and traces: {same:.1%} of {len(tagged)}")
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    sample = random.Random(0).sample(pairs, min(SAMPLE, len(pairs)))
    words = [tree.words() for tree, _ in sample]
    docs = (Doc(nlp.vocab, w, sent_starts=[True] + [False] * (len(w) - 1)) for w in words)
    found = zip(sample, map(spacy_roles, nlp.pipe(docs)), strict=True)
    items = [(bare, roles) for (_, bare), roles in found if roles]
    for name, method in METHODS.items():
        agreed = 0
        for tree, (subject, verb) in items:
            subjects, verbs = method(tree)
            agrees = subjects[:1] == [subject] and verbs[:1] == [verb]
            agreed += agrees
            if show and name == "heads" and not agrees:
                print([[tree.words()[p] for p in ps] for ps in (subjects, verbs, (subject, verb))])
                print("  ", tree)
        print(f"{name}: agrees with spaCy on both in {agreed / len(items):.1%} of {len(items)}")


if __name__ == "__main__":
    main(sys.argv[1], "--show" in sys.argv)
