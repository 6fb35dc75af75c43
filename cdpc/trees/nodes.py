"""A tree as the array of nodes that a kernel writes: a row for each, in the order of brackets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from cdpc.arrays import Array
from cdpc.trees.tree import EMPTY_TAG, Tree, escape

(
    KIND,
    PARENT,  # a row of the same tree, or -1
    START,  # the first token, and the one after the last
    END,
    STEP,  # which of the sentence's steps attached the node, or else made it; or -1
    NAME,  # a phrase's category, a word's tag or a trace's text
    INDEX,  # shared by a trace and its antecedent, or 0
    FUNCTIONS,  # this column and the rest hold a bit for each function tag
) = range(8)
PHRASE, WORD, TRACE = range(3)
FUNCTIONS_PER_COLUMN = 31


class Labels(dict[tuple[int, ...], str]):
    """The label for a row's columns from NAME on. `functions` are the names of function tags."""

    def __init__(self, names: Sequence[str], functions: range = range(0)) -> None:
        self.names, self.functions = names, functions
        self.columns = FUNCTIONS + len(functions[::FUNCTIONS_PER_COLUMN])

    def __missing__(self, key: tuple[int, ...]) -> str:
        name, index, *columns = key
        bits = sum(column << n * FUNCTIONS_PER_COLUMN for n, column in enumerate(columns))
        functions = [self.names[f] for bit, f in enumerate(self.functions) if bits >> bit & 1]
        parts = [self.names[name], *functions, *([str(index)] if index else [])]
        return self.setdefault(key, "-".join(parts))


class ParsedTree(Tree):
    """Subtrees are built only when asked for; words, tags and spans come from the rows."""

    def __init__(
        self, rows: Array, labels: Labels, tokens: Sequence[str], brackets: str | None
    ) -> None:
        self.rows, self._labels, self._tokens = rows, labels, tokens
        self._children, self._brackets = None, brackets

    @cached_property
    def _nodes(self) -> list[tuple[int, int, int, int, str]]:
        """Each node's kind, parent, start, end and label."""
        columns = self.rows.T.tolist()
        labels = map(self._labels.__getitem__, zip(*columns[NAME:], strict=True))
        return list(zip(*columns[:STEP], labels, strict=True))

    def words(self) -> list[str]:
        return escape(" ".join(self._tokens)).split(" ")

    def tagged_words(self) -> list[tuple[str, str]]:
        words = self.words()
        return [(words[start], tag) for kind, _, start, _, tag in self._nodes if kind == WORD]

    def token_spans(self) -> list[tuple[str, int, int]]:
        return [(label, start, end) for kind, _, start, end, label in self._nodes if kind == PHRASE]

    def _build(self) -> Tree:
        words, children = self.words(), [list[Tree]() for _ in self._nodes]
        for kind, parent, start, _, label in reversed(self._nodes):
            own = children.pop()
            if kind == PHRASE:
                tree = Tree(label, reversed(own))
            else:
                tree = Tree(label, [words[start]]) if kind == WORD else Tree(EMPTY_TAG, [label])
            if children:
                children[parent].append(tree)
        return tree
