"""Clean sentences to damage, with a parser's tags and dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from cdpc.text.formats import format_of
from cdpc.text.spelling import straighten
from cdpc.text.splitter import tokenize
from cdpc.treebank.model import Model
from cdpc.treebank.training.annotations import Annotation, from_tree
from cdpc.treebank.training.conventions import penn_trees
from cdpc.treebank.training.driver import annotate
from cdpc.treebank.training.reading import read_dependencies, read_trees
from cdpc.treebank.training.sources import read_tokens
from cdpc.treebank.words import printed_form
from cdpc.wordtable.wordnet import read_wordnet

_LONGEST, _HELD_OUT = 70, 0.04
_UNEDITED = frozenset(["i", "u", "um", "uh", "er", "im", "dont", "nt", "Um", "Uh", "ai", "o'"])
"""A sentence with one of these is likely to hold real faults."""
_EXAMPLE, _DEFINITION = re.compile(r'"([^"]+)"'), re.compile(r"(?:an?|the) [^;\"()]{25,}(?=;|$)")
_DEFINITIONS_KEPT, _EXAMPLES_FINISHED = 0.6, 0.85

Tokens = Sequence[str]


def read_clean(paths: Iterable[Path]) -> tuple[list[Tokens], list[Tokens]]:
    """What to train on, and the end of each source to score on."""
    kept, held_out = list[Tokens](), list[Tokens]()
    for path in paths:
        found = _usable(_sentences(path))
        end = len(found) - int(_HELD_OUT * len(found))
        kept += found[:end]
        held_out += found[end:]
    return kept, held_out


def _sentences(path: Path) -> list[Tokens]:
    if format_of(path) == "conllu":
        return [[word.form for word in words] for words in read_dependencies([path])]
    if path.is_dir():
        return [from_tree(tree).words for tree in penn_trees(read_trees([path]))]
    return read_tokens(path)


def _usable(sentences: Iterable[Tokens]) -> list[Tokens]:
    plain = (tuple(straighten(printed_form(word)) for word in words) for words in sentences)
    return [w for w in dict.fromkeys(plain) if 1 < len(w) <= _LONGEST and _UNEDITED.isdisjoint(w)]


def wordnet_text(folder: Path) -> list[Tokens]:
    """Its examples are short and plain, and its definitions use many rare words."""
    return _usable(tokenize(text).tokens for text in _glossed(read_wordnet(folder).glosses))


def _glossed(glosses: Iterable[str]) -> Iterator[str]:
    random = Random(0)
    for gloss in glosses:
        yield from _EXAMPLE.findall(gloss)
        if (definition := _DEFINITION.match(gloss)) and random.random() < _DEFINITIONS_KEPT:
            yield definition[0]


def annotated(parser: Model, sentences: Sequence[Tokens]) -> list[Annotation]:
    found = annotate(parser, [Annotation(words) for words in sentences])
    return [
        known._replace(words=words, brackets=(), upos=())
        for known, words in zip(found, sentences, strict=True)
    ]


def finished(examples: Iterable[Annotation]) -> Iterator[Annotation]:
    """Most of the whole clauses get the capital and the stop that a dictionary leaves out."""
    random = Random(0)
    for known in examples:
        root = list(known.heads).index(-1)
        arcs = zip(known.heads, known.relations, strict=True)
        is_clause = any(head == root and relation.startswith("nsubj") for head, relation in arcs)
        if is_clause and known.words[-1].isalnum() and random.random() < _EXAMPLES_FINISHED:
            first, *rest = known.words
            known = Annotation(
                words=[first[0].upper() + first[1:], *rest, "."],
                tags=[*known.tags, "."],
                heads=[*known.heads, root],
                relations=[*known.relations, "punct"],
            )
        yield known
