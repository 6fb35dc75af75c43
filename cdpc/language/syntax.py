"""The syntax tree of a `.cdpg` file. Its kinds of node are the rules of `cdpg.lark`."""

from __future__ import annotations

from typing import Any

import attrs

from cdpc.language.diagnostics import Span


@attrs.frozen
class Leaf:
    """A name, or a string without its quotes."""

    text: str
    span: Span
    quoted: bool = False


@attrs.frozen
class Node:
    kind: str
    parts: tuple[Any, ...]
    """Nodes and leaves, with None for an optional part that was left out."""
    span: Span
    text: str
    """The source text, from the first token to the last."""


def leaves(node: Node | None) -> tuple[Leaf, ...]:
    """The members of an optional list of names."""
    return () if node is None else node.parts
