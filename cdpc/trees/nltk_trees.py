"""Converting to and from NLTK's trees, at any depth."""

from __future__ import annotations

from typing import Any

from cdpc.errors import CdpcError, needing_extra
from cdpc.trees.normalise import rebuild
from cdpc.trees.tree import Tree, escape


def to_nltk(tree: Tree) -> Any:
    with needing_extra("nltk"):
        import nltk

    return rebuild(tree, nltk.Tree)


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
