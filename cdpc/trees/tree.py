"""The tree type. Nothing here recurses, so depth is unlimited."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cdpc.trees.nodes import PHRASE, TRACE, WORD, Nodes

EMPTY_TAG = "-NONE-"
SKIPPED_LABEL = "X"
_PENN_TAGS = """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB . , : `` '' $ # -LRB- -RRB- HYPH NFP ADD AFX
"""
PENN_TAGS = frozenset(_PENN_TAGS.split())

_TAGGED_LEAF = re.compile(r"\(([^ ()]*) ([^ ()]+)\)")


def escape(word: str) -> str:
    """A word as it stands in Penn brackets."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


class Tree:
    """An immutable labelled tree whose leaves are words, spelled as in Penn brackets."""

    __slots__ = ("_brackets", "_children", "_label")

    def __init__(self, label: str, children: Iterable[Tree | str]) -> None:
        self._label = label
        self._children: tuple[Tree | str, ...] | None = tuple(children)
        self._brackets: str | None = None

    @classmethod
    def from_printed(cls, brackets: str) -> Tree:
        """Wrap brackets exactly as `str` prints them; nodes are built only when asked for."""
        tree = cls.__new__(cls)
        tree._children = None
        tree._brackets = brackets
        return tree

    @property
    def label(self) -> str:
        if self._children is None:
            self._unfold()
        return self._label

    @property
    def children(self) -> tuple[Tree | str, ...]:
        return self._children or self._unfold()

    def _unfold(self) -> tuple[Tree | str, ...]:
        if self._children is None:
            root = self._build()
            self._label, self._children = root.label, root.children
        return self._children

    def _build(self) -> Tree:
        return (read_brackets(str(self)) or [])[0]

    def subtrees(self) -> Iterator[Tree]:
        """This tree and all below it, parents first, left to right."""
        pending = [self]
        while pending:
            tree = pending.pop()
            yield tree
            pending.extend(child for child in reversed(tree.children) if isinstance(child, Tree))

    def tagged_words(self) -> list[tuple[str, str]]:
        """Each word with the label above it, in order. Traces are not words."""
        if self._children is None and (printed := self.printed_tagged_words()) is not None:
            return [(word, tag) for tag, word in printed if tag != EMPTY_TAG]
        pairs = []
        pending: list[tuple[Tree | str, str]] = [(self, "")]
        while pending:
            node, above = pending.pop()
            if isinstance(node, str):
                pairs.append((node, above))
            elif node.label != EMPTY_TAG:
                pending.extend((child, node.label) for child in reversed(node.children))
        return pairs

    def printed_tagged_words(self) -> list[tuple[str, str]] | None:
        """Tag and leaf pairs, read off the brackets; None if some leaf has no tag of its own."""
        brackets = str(self)
        pairs = _TAGGED_LEAF.findall(brackets)
        # A space comes before every leaf, and before every node but the root.
        return pairs if len(pairs) == brackets.count(" ") - brackets.count("(") + 1 else None

    def words(self) -> list[str]:
        return [word for word, _ in self.tagged_words()]

    def tags(self) -> list[str]:
        return [tag for _, tag in self.tagged_words()]

    def nodes(self) -> Nodes:
        """The nodes as flat lists, parents first."""
        kinds, parents, starts, ends, labels, words = nodes = Nodes([], [], [], [], [], [])
        pending: list[tuple[int, Iterator[Tree | str]]] = [(-1, iter([self]))]
        while pending:
            parent, rest = pending[-1]
            for node in rest:
                label, below = (
                    ("", (node,)) if isinstance(node, str) else (node.label, node.children)
                )
                kind = TRACE if label == EMPTY_TAG else PHRASE
                parents.append(parent)
                starts.append(len(words))
                if kind == PHRASE and len(below) == 1 and isinstance(below[0], str):
                    kind = WORD
                    words.append(below[0])
                kinds.append(kind)
                ends.append(len(words))
                labels.append(" ".join(map(str, below)) if kind == TRACE else label)
                if kind == PHRASE:
                    pending.append((len(kinds) - 1, iter(below)))
                    break
            else:
                pending.pop()
                if pending:
                    ends[parent] = len(words)
        return nodes

    def to_nltk(self) -> Any:
        """The same tree as an `nltk.Tree`."""
        from cdpc.trees.nltk_trees import to_nltk

        return to_nltk(self)

    @staticmethod
    def from_nltk(tree: Any) -> Tree:
        """From an `nltk.Tree`. Round brackets become `-LRB-` and `-RRB-`, and a space `_`."""
        from cdpc.trees.nltk_trees import from_nltk

        return from_nltk(tree)

    def __str__(self) -> str:
        if self._brackets is None:
            pieces = []
            pending: list[Tree | str | None] = [self]
            while pending:
                node = pending.pop()
                if node is None:
                    pieces.append(")")
                elif isinstance(node, str):
                    pieces.append(f" {node}")
                else:
                    pieces.append(f" ({node.label}")
                    pending.append(None)
                    pending.extend(reversed(node.children))
            self._brackets = "".join(pieces)[1:]
        return self._brackets

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def _repr_svg_(self) -> str:
        """Notebooks call this to draw the tree."""
        from cdpc.trees.svg import to_svg

        return to_svg(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return Tree.from_printed, (str(self),)


def is_word(node: Tree | str) -> bool:
    """Whether this is a tag over a word."""
    return isinstance(node, Tree) and isinstance(node.children[0], str)


def read_brackets(text: str, check: Callable[..., None] | None = None) -> list[Tree] | None:
    """The trees in a text. None if its brackets do not balance, or a word is outside them.

    `check` is called with the label and words of each node that is just several words.
    """
    before, *pieces = text.replace(")", " ) ").split("(")
    node: list[Any] = [""]  # a label, then children
    above = []
    for tokens in map(str.split, pieces):
        if len(tokens) == 3 and tokens[2] == ")" and tokens[0] != ")" != tokens[1]:
            node.append(Tree(tokens[0], (tokens[1],)))  # the commonest node, a tagged word
            continue
        if check and ")" in tokens and tokens.index(")") > 2:
            check(*tokens[: tokens.index(")")])
        above.append(node)
        node = [] if tokens and tokens[0] != ")" else [""]
        for token in tokens:
            if token != ")":
                node.append(token)
            elif above:
                tree, node = Tree(node.pop(0), node), above.pop()
                node.append(tree)
            else:
                return None
    trees = node[1:]
    return None if above or before.strip() or str in map(type, trees) else trees
