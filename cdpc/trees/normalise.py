"""Taking off what differs between treebanks: wrappers, function tags, indices and traces."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any, TypeVar

from cdpc.trees.tree import EMPTY_TAG, Tree

Node = TypeVar("Node")

WRAPPER_LABELS = frozenset({"", "ROOT", "TOP"})
MARKUP = frozenset({"CODE"})
"""Categories whose leaves, such as MASC's `<TURN>`, are not words to parse."""

_CATEGORY = re.compile(r"-[A-Z]+-|.?[^-=]*")
_INDICES = re.compile(r"(?<=.)[-=]\d+(?![^-=])")


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """`NP` for `NP-SBJ-1` or `NP=2`. `-LRB-` and `-NONE-` stay whole."""
    return _CATEGORY.findall(label)[0]


@lru_cache(maxsize=4096)
def function_tags(label: str) -> frozenset[str]:
    """`{"SBJ"}` for `NP-SBJ-1`."""
    parts = re.split("[-=]", label[len(category(label)) :])
    return frozenset(part for part in parts if part and not part.isdigit())


def strip_wrapper(tree: Tree) -> Tree:
    """The tree under an unlabelled, `ROOT` or `TOP` node. A wrapper of several trees stays."""
    while tree.label in WRAPPER_LABELS and len(tree.children) == 1:
        child = tree.children[0]
        if isinstance(child, str):
            break
        tree = child
    return tree


def strip_indices(tree: Tree) -> Tree:
    """The tree with `NP-SBJ` for `NP-SBJ-1`, and `*T*` for `*T*-1`."""

    def build(label: str, children: list[Tree | str]) -> Tree:
        if label == EMPTY_TAG:
            children = [_INDICES.sub("", str(child)) for child in children]
        return Tree(_INDICES.sub("", label), children)

    return rebuild(tree, build) or tree


def strip_traces(tree: Tree) -> Tree | None:
    """The tree without traces and the nodes that held only traces; None if nothing is left."""
    return prune(tree, {EMPTY_TAG})


def prune(tree: Tree, categories: Collection[str]) -> Tree | None:
    """The tree without nodes of these categories, nor those that their removal leaves empty."""

    def build(label: str, children: list[Tree | str]) -> Tree | None:
        return Tree(label, children) if children and category(label) not in categories else None

    return rebuild(tree, build)


def normalise(tree: Tree, *, drop: Collection[str] = ()) -> Tree | None:
    """Bare categories over words: no wrapper, function tag, index or trace.

    `drop` names more categories to remove with their words, such as MASC's `CODE` markup.
    The result is None if no word is left. A wrapper of several trees stays, labelled `TOP`.
    """
    unwanted = {EMPTY_TAG, *drop}

    def build(label: str, children: list[Tree | str]) -> Tree | None:
        bare = category(label)
        if not children or bare in unwanted:
            return None
        return strip_wrapper(Tree("TOP" if bare in WRAPPER_LABELS else bare, children))

    return rebuild(tree, build)


def rebuild(tree: Tree, build: Callable[[str, list[Any]], Node | None]) -> Node | None:
    """Remake a tree bottom-up from each label and its new children. None deletes the node."""
    pending = [(tree.label, iter(tree.children))]
    built: list[list[Node | str]] = [[]]
    while True:
        for child in pending[-1][1]:
            if isinstance(child, Tree):
                pending.append((child.label, iter(child.children)))
                built.append([])
                break
            built[-1].append(child)
        else:
            node = build(pending.pop()[0], built.pop())
            if not pending:
                return node
            if node is not None:
                built[-1].append(node)
