"""Trees for LaTeX's `forest` package."""

from __future__ import annotations

import re
from functools import lru_cache

from cdpc.trees.nodes import PHRASE, WORD
from cdpc.trees.terminal import printable
from cdpc.trees.tree import EMPTY_TAG, Tree

_DEEPEST_INDENT = 20
_SPELLINGS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",  # the default text font has no straight quote
    "\n": " ",
}
_TRANSLATION = str.maketrans(_SPELLINGS)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[!?])(?=`)|(?<=,)(?=,)")


def escape_latex(text: str) -> str:
    """Text that LaTeX prints and does not obey."""
    return _LIGATURE.sub("{}", printable(text).translate(_TRANSLATION))


@lru_cache(maxsize=8192)
def _opening(text: str) -> str:
    """The braces keep forest from reading a comma, an equals sign or a bracket."""
    return f"[{{{escape_latex(text)}}}"


def to_forest(tree: Tree) -> str:
    """A `forest` environment, with a line for each phrase and each tagged word."""
    kinds, parents, starts, _, labels, words = tree.nodes()
    pieces, unclosed = [], [-1]
    for node, (kind, parent, label) in enumerate(zip(kinds, parents, labels, strict=True)):
        while unclosed[-1] != parent:
            unclosed.pop()
            pieces.append("]")
        indent = "  " * min(len(unclosed), _DEEPEST_INDENT)
        if kind == PHRASE:
            pieces.append(f"\n{indent}{_opening(label)}")
            unclosed.append(node)
            continue
        tag, word = (label, words[starts[node]]) if kind == WORD else (EMPTY_TAG, label)
        leaf = f" {_opening(word)}]"
        pieces.append(f"\n{indent}{_opening(tag)}{leaf}]" if tag else leaf)
    pieces.append("]" * (len(unclosed) - 1))
    layout = "for tree={parent anchor=south, child anchor=north}"
    return f"\\begin{{forest}} {layout}{''.join(pieces)}\n\\end{{forest}}"
