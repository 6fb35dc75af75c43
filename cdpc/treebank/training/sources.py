"""From the files that a user names to a corpus for training."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

from cdpc.errors import CdpcError, InputError
from cdpc.text.conllu import Word
from cdpc.text.formats import format_of, read_sentences
from cdpc.treebank.training.annotations import Annotation, from_tree, from_words, with_projections
from cdpc.treebank.training.conventions import penn_trees, penn_words
from cdpc.treebank.training.reading import read_dependencies, read_trees
from cdpc.treebank.training.word_classes import wordnet_classes
from cdpc.treebank.words import WordClasses, plain_form
from cdpc.trees.penn import FaultHandler

_HELD_OUT_EVERY, _MOST_HELD_OUT = 20, 500
_SHARED_RUN = 8
"""Text that shares so many words in a row with a held-out sentence is taken for a copy of it."""
_LETTERS = re.compile(r"\w+")

Item = TypeVar("Item")


class Sources(NamedTuple):
    treebanks: Sequence[Path]
    dev: Sequence[Path] = ()
    silver: Sequence[Path] = ()
    dependencies: Sequence[Path] = ()
    text: Sequence[Path] = ()
    wordnet: Path | None = None
    penn: bool = False
    """Whether to convert to the conventions of Penn Treebank II."""


class Corpus(NamedTuple):
    examples: Sequence[Annotation]
    dev: Sequence[Annotation]
    """Held out, to score on. A few sentences can spare none."""
    lemmatised: Sequence[Sequence[Word]]
    text: Sequence[Sequence[str]]
    """For a teacher to label: in random order, and without the sentences above."""
    classes: WordClasses

    @property
    def scored(self) -> tuple[str, Sequence[Annotation]]:
        """What to score on, after its name."""
        return ("dev", self.dev) if self.dev else ("training", self.examples)


def read_corpus(sources: Sources, on_fault: FaultHandler | None = None) -> Corpus:
    def trees_of(paths: Sequence[Path], is_silver: bool = False) -> list[Annotation]:
        trees = read_trees([path for path in paths if not _is_conllu(path)], on_fault)
        return [
            from_tree(tree, is_silver) for tree in (penn_trees(trees) if sources.penn else trees)
        ]

    def words_of(paths: Sequence[Path], more: Sequence[Path] = ()) -> list[list[Word]]:
        sentences = read_dependencies([*filter(_is_conllu, paths), *more])
        return list(map(penn_words, sentences)) if sources.penn else sentences

    if wrong := next(filter(_is_conllu, sources.silver), None):
        raise InputError(wrong, None, "--silver takes bracketed trees, not CoNLL-U")
    trees, dev = hold_out(trees_of(sources.treebanks), trees_of(sources.dev))
    if not trees and not all(map(_is_conllu, sources.treebanks)):
        raise CdpcError("no tree is left to train on once markup is removed")
    trees += trees_of(sources.silver, is_silver=True)
    words, dev_words = hold_out(
        words_of(sources.treebanks, sources.dependencies), words_of(sources.dev)
    )
    arcs = list(map(from_words, words))
    examples = trees + arcs if trees else list(map(with_projections, arcs))
    dev += map(from_words, dev_words)
    classes = {} if sources.wordnet is None else wordnet_classes(sources.wordnet)
    return Corpus(examples, dev, words, _new_text(sources.text, examples, dev), classes)


def _is_conllu(path: Path) -> bool:
    return format_of(path) == "conllu"


def hold_out(items: Sequence[Item], given: Sequence[Item] = ()) -> tuple[list[Item], list[Item]]:
    """What to train on, and what to score on: those given, or else evenly spaced ones."""
    if given:
        return list(items), list(given)
    every = max(_HELD_OUT_EVERY, math.ceil(len(items) / _MOST_HELD_OUT))
    kept = [item for number, item in enumerate(items, 1) if number % every]
    return kept, list(items[every - 1 :: every])


def _new_text(
    paths: Sequence[Path], examples: Sequence[Annotation], dev: Sequence[Annotation]
) -> list[Sequence[str]]:
    seen = {"".join(_letters(known.words)) for known in (*examples, *dev) if paths}
    barred = {run for known in dev for run in _runs(_letters(known.words))}
    found = []
    for tokens in (tokens for path in paths for tokens in read_tokens(path)):
        letters = _letters(tokens)
        if "".join(letters) not in seen and barred.isdisjoint(_runs(letters)):
            seen.add("".join(letters))
            found.append(tokens)
    Random(0).shuffle(found)
    return found


def read_tokens(path: Path) -> list[Sequence[str]]:
    input_format = format_of(path, otherwise="tokens" if ".tokens" in path.suffixes else "text")
    if found := [s.tokens for s in read_sentences(path, input_format) if s.tokens]:
        return found
    raise InputError(path, None, "there is no sentence")


def _letters(tokens: Sequence[str]) -> list[str]:
    """The same for most ways of cutting a sentence into tokens."""
    return _LETTERS.findall(" ".join(map(plain_form, tokens)))


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_SHARED_RUN)), strict=False)
