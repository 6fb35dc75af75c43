"""Trees for LaTeX's `forest` package."""

from __future__ import annotations

import re

from cdpc.trees.terminal import printable
from cdpc.trees.tree import Tree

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
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[!?])(?=`)|(?<=,)(?=,)")


def escape_latex(text: str) -> str:
    """Text that LaTeX prints and does not obey."""
    return _LIGATURE.sub("{}", printable(text).translate(str.maketrans(_SPELLINGS)))


def to_forest(tree: Tree) -> str:
    """A `forest` environment, with a line for each phrase and each tagged word."""
    pieces = []
    pending: list[tuple[Tree | str | None, int]] = [(tree, 1)]
    while pending:
        node, depth = pending.pop()
        # The braces keep forest from reading a comma, an equals sign or a bracket.
        if node is None:
            pieces.append("]")
        elif isinstance(node, str):
            pieces.append(f" [{{{escape_latex(node)}}}]")
        else:
            pieces.append(f"\n{'  ' * min(depth, _DEEPEST_INDENT)}[{{{escape_latex(node.label)}}}")
            pending.append((None, depth))
            pending.extend((child, depth + 1) for child in reversed(node.children))
    layout = "for tree={parent anchor=south, child anchor=north}"
    return f"\\begin{{forest}} {layout}{''.join(pieces)}\n\\end{{forest}}"
