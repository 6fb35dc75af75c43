"""The example trees, without what learned rules do not build: wrappers, traces and indices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cdpc.errors import InputError
from cdpc.streams import Source, source_name
from cdpc.trees.normalise import strip_indices, strip_traces, strip_wrapper
from cdpc.trees.penn import numbered_trees, treebank_files
from cdpc.trees.tree import Tree, is_word


def overt(tree: Tree) -> Tree | None:
    """The part of a tree that learned rules reproduce; None if it has no word."""
    kept = strip_traces(strip_indices(tree))
    if kept is None:
        return None
    kept = strip_wrapper(kept)
    return kept if kept.label else Tree("TOP", kept.children)


def _fault_in(tree: Tree) -> str | None:
    """Why no rules could build this overt tree."""
    for node in tree.subtrees():
        words = [child for child in node.children if isinstance(child, str)]
        if words and len(node.children) > 1:
            return f"the word {words[0][:40]!r} has no tag of its own; write (TAG word)"
        if not node.label:
            return "a node inside this tree has no label"
    return "this tree is one tagged word, with no phrase over it" if is_word(tree) else None


def read_examples(paths: Iterable[Source]) -> Iterator[Tree]:
    """The overt trees of files and folders. A faulty one raises InputError."""
    for file in (file for path in paths for file in treebank_files(path)):
        for number, written in numbered_trees(file):
            if tree := overt(written):
                if cause := _fault_in(tree):
                    raise InputError(source_name(file), number, cause)
                yield tree
