"""Converting to and from NLTK's trees, at any depth."""

from __future__ import annotations

from typing import Any

from cdpc.errors import CdpcError, needing_extra
from cdpc.trees.tree import Tree, escape


def to_nltk(tree: Tree) -> Any:
    with needing_extra("nltk"):
        import nltk

    root = nltk.Tree(tree.label, [])
    pending = [(tree, root)]
    while pending:
        ours, theirs = pending.pop()
        for child in ours.children:
            theirs.append(child if isinstance(child, str) else nltk.Tree(child.label, []))
            if isinstance(child, Tree):
                pending.append((child, theirs[-1]))
    return root


def from_nltk(tree: Any) -> Tree:
    with needing_extra("nltk"):
        import nltk

    if not isinstance(tree, nltk.Tree):
        raise CdpcError(f"expected an nltk.Tree, not {type(tree).__name__}")
    nodes = [tree]
    for node in nodes:  # it grows, so that parents come before their children
        nodes += (child for child in node if isinstance(child, nltk.Tree))
    made: dict[int, Tree] = {}
    for node in reversed(nodes):
        children = [made[id(c)] if isinstance(c, nltk.Tree) else _leaf(c) for c in node]
        made[id(node)] = Tree(_spelled(str(node.label())), children)
    return made[id(tree)]


def _leaf(leaf: object) -> Tree | str:
    """NLTK's chunkers give `(word, tag)` pairs as leaves."""
    if isinstance(leaf, tuple) and len(leaf) == 2:
        return Tree(_spelled(str(leaf[1])), [_leaf(leaf[0])])
    if not isinstance(leaf, str) or not leaf.strip():
        raise CdpcError(f"a leaf must be a word or a (word, tag) pair, not {leaf!r}")
    return _spelled(leaf)


def _spelled(text: str) -> str:
    return escape("_".join(text.split()))
