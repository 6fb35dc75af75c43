"""Reading the trees to learn from. Every fault is found here, before training starts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cdpc.errors import InputError
from cdpc.streams import Source, source_name
from cdpc.text.conllu import Word, read_conllu
from cdpc.treebank.model import MOST_TALLEST
from cdpc.treebank.training.dependencies import unbroken_yields
from cdpc.trees.normalise import WRAPPER_LABELS, normalise
from cdpc.trees.penn import FaultHandler, numbered_trees, treebank_files
from cdpc.trees.tree import Tree, is_word

LONGEST_SENTENCE = 2_000


def read_trees(paths: Iterable[Source], on_fault: FaultHandler | None = None) -> list[Tree]:
    """The trees of files and folders, without function tags and traces; each root is a phrase."""
    trees = []
    for path in paths:
        found = [tree for file in treebank_files(path) for tree in _read_file(file, on_fault)]
        if not found:
            raise InputError(path, None, "there is no tree with a word in it")
        trees += found
    return trees


def _read_file(file: Source, on_fault: FaultHandler | None) -> Iterator[Tree]:
    for number, tree in numbered_trees(file, on_fault):
        if (bare := normalise(tree)) is None:
            continue
        if cause := _fault(bare):
            fault = InputError(source_name(file), number, f"in the tree that ends here, {cause}")
            if on_fault is None:
                raise fault
            on_fault(fault)
        else:
            yield Tree("TOP", [bare]) if is_word(bare) else bare


def _fault(tree: Tree) -> str | None:
    words = chain = 0
    for node in tree.subtrees():
        bare = [child for child in node.children if isinstance(child, str)]
        if bare and (len(node.children) > 1 or node.label in WRAPPER_LABELS):
            return f"{bare[0][:40]!r} has no tag of its own; write each word as (TAG word)"
        words += len(bare)
        chain = chain + 1 if len(node.children) == 1 and not bare else 0
        if chain >= MOST_TALLEST:
            return f"{MOST_TALLEST} or more phrases span the same words"
    return f"there are over {LONGEST_SENTENCE:,} words" if words > LONGEST_SENTENCE else None


def read_dependencies(paths: Iterable[Source]) -> list[list[Word]]:
    """The sentences of CoNLL-U files, each of which is one tree."""
    sentences = []
    for path in paths:
        found = list(read_conllu(path))
        if not found:
            raise InputError(path, None, "there is no sentence")
        for number, words in enumerate(found, 1):
            if cause := _dependency_fault(words):
                start = " ".join(word.form for word in words[:5])[:40]
                raise InputError(path, None, f"in sentence {number}, {cause}; it starts {start!r}")
        sentences += found
    return sentences


def _dependency_fault(words: list[Word]) -> str | None:
    heads = [word.head for word in words if word.head is not None and word.head < len(words)]
    if len(words) > LONGEST_SENTENCE:
        return f"there are over {LONGEST_SENTENCE:,} words"
    if len(heads) < len(words):
        return "a word's head is missing"
    if any(name.split() != [name] for word in words for name in (word.upos, word.relation)):
        return "a UPOS or a relation is empty, or holds a space"
    if not any(
        heads[word] < 0 and end - start == len(heads) for word, start, end in unbroken_yields(heads)
    ):
        return "the heads do not make one tree with one root"
    return None
