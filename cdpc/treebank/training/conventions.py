"""Bringing later English treebanks into line with the conventions of Penn Treebank II."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from cdpc.text.conllu import Word
from cdpc.trees.normalise import prune, rebuild
from cdpc.trees.tree import Tree, is_word

_MARKUP = frozenset({"CODE", "SU", "EDITED"})
_CONTAINERS = frozenset({"CAPTION", "HEADING", "TITLE", "TOP"})
_FLATTENED = frozenset({"NML", "NX"})
_BRACKETED = frozenset({"PRN", "LST", "NML", *_CONTAINERS})
_RENAMED = {"CIT": "NP", "-LSB-": "-LRB-", "-RSB-": "-RRB-"}
_WH_PHRASES = {
    ("NP", "WDT"): "WHNP",
    ("NP", "WP"): "WHNP",
    ("ADVP", "WRB"): "WHADVP",
    ("PP", "WHNP"): "WHPP",
}
_SPLIT_HYPHENS_EVERY = 4
"""One tree in so many keeps its hyphens as tokens, since some users' text has them so."""


def penn_trees(trees: Iterable[Tree]) -> Iterator[Tree]:
    """Without markup, disfluencies and NML; with PRN, TO and, mostly, whole hyphenated words."""
    for number, tree in enumerate(trees):
        spoken = prune(tree, _MARKUP)
        joins = number % _SPLIT_HYPHENS_EVERY > 0
        built = spoken and rebuild(spoken, partial(_build, joins_hyphens=joins))
        if built is not None:
            roots = built.children if built.label in _CONTAINERS else [built]
            yield from (root for root in roots if isinstance(root, Tree) and not is_word(root))


def penn_words(words: list[Word]) -> list[Word]:
    return [word._replace(xpos=_tag(word.xpos, word.form)) for word in words]


def _tag(tag: str, word: str) -> str:
    return "TO" if tag == "IN" and word.lower() == "to" else _RENAMED.get(tag, tag)


def _build(label: str, below: list[Tree | str], *, joins_hyphens: bool) -> Tree:
    if isinstance(below[0], str):
        return Tree(_tag(label, below[0]), below)
    children = [part for child in below for part in _spliced(child)]
    if joins_hyphens:
        joined = _join_hyphens(children, label)
        if len(children) > len(joined) == 1 and label == "ADJP":
            return Tree("NML", joined)  # a lone adjective is no phrase, unless a verb takes it
        children = joined
    if label not in _BRACKETED:
        children = _group_parentheses(children)
    if label == "VP":
        children = [_as_predicate(child, below) for child in children]
    label = _RENAMED.get(label, label)
    if len(children) == (2 if label == "PP" else 1):
        label = _WH_PHRASES.get((label, children[-1].label), label)
    if len(children) == 1 and children[0].label == label:
        return children[0]
    return Tree(label, children)


def _spliced(child: Tree | str) -> list[Tree]:
    assert isinstance(child, Tree)
    parts = child.children if child.label in _FLATTENED and not is_word(child) else [child]
    return [part for part in parts if isinstance(part, Tree)]


def _as_predicate(child: Tree, before_splicing: list[Tree | str]) -> Tree:
    was_spliced = child.label == "JJ" and all(child is not other for other in before_splicing)
    return Tree("ADJP", [child]) if was_spliced else child


def _group_parentheses(children: list[Tree]) -> list[Tree]:
    """Put PRN over a pair of brackets and what they hold, unless they open the phrase."""
    grouped: list[Tree] = []
    opened = 0
    for child in children:
        if child.label == "-LRB-":
            opened = len(grouped)
        grouped.append(child)
        if child.label == "-RRB-" and opened:
            grouped[opened:], opened = [Tree("PRN", grouped[opened:])], 0
    return grouped


def _join_hyphens(children: list[Tree], label: str) -> list[Tree]:
    joined: list[Tree] = []
    for child in children:
        joined.append(child)
        if len(joined) > 2 and joined[-2].label == "HYPH" and all(map(is_word, joined[-3:])):
            left, hyphen, right = (str(part.children[0]) for part in joined[-3:])
            is_modifier = label in ("ADJP", "NML") and not child.label.startswith("NNP")
            joined[-3:] = [Tree("JJ" if is_modifier else child.label, [left + hyphen + right])]
    return joined
