"""A tree as a sequence of top-down transitions, and a well-formed tree from any such sequence.

The transitions are `(LABEL` to open a phrase, `)CATEGORY` to close one, `=TAG` for the next word,
`*TEXT` for a trace, and `$` for the end.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from cdpc.trees import nodes
from cdpc.trees.normalise import category
from cdpc.trees.tree import EMPTY_TAG, Tree, escape

OPEN, CLOSE, WORD, TRACE, END = "()=*$"

_INDEXED = re.compile(r"(.+?)(-\d+)?")


def linearise(tree: Tree) -> list[str]:
    kinds, parents, _, _, labels, _ = tree.nodes()
    sorts, transitions = {nodes.PHRASE: OPEN, nodes.WORD: WORD, nodes.TRACE: TRACE}, []
    for node, stays_open in enumerate([*parents[1:], -1]):
        transitions.append(sorts[kinds[node]] + labels[node])
        closing = node if kinds[node] == nodes.PHRASE else parents[node]
        while closing != stays_open:
            transitions.append(CLOSE + category(labels[closing]))
            closing = parents[closing]
    return [*transitions, END]


def traits_of(transition: str) -> tuple[str, ...]:
    """The transition itself, its sort with its category, its function tags, and its index."""
    sort, name = transition[0], transition[1:]
    if sort not in (OPEN, TRACE) or not (match := _INDEXED.fullmatch(name)):
        return transition, transition, sort, sort
    bare = category(match[1]) if sort == OPEN else match[1]
    return transition, sort + bare, sort + match[1].removeprefix(bare), sort + (match[2] or "")


def assemble(transitions: Sequence[str], tokens: Sequence[str], fragment: str) -> Tree:
    """There is one word transition for each token.

    A close with nothing to close and a phrase with nothing in it are left out, phrases left open
    are closed, and anything but one phrase goes under `fragment`.
    """
    words, pieces = map(escape, tokens), list[Tree]()
    stack = [(fragment, pieces)]
    for transition in [*transitions, *[CLOSE] * len(transitions)]:
        sort, name = transition[0], transition[1:]
        if sort == OPEN:
            stack.append((name, []))
        elif sort in (WORD, TRACE):
            leaf = Tree(name, [next(words)]) if sort == WORD else Tree(EMPTY_TAG, [name])
            stack[-1][1].append(leaf)
        elif sort == CLOSE and len(stack) > 1:
            label, children = stack.pop()
            if children:
                stack[-1][1].append(Tree(label, children))
    is_one_phrase = len(pieces) == 1 and isinstance(pieces[0].children[0], Tree)
    return pieces[0] if is_one_phrase else Tree(fragment, pieces)
