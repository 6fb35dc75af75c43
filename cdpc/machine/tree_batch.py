"""The trees of a batch of sentences, as either kernel returns them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.printing import Printing, print_trees
from cdpc.native.jit import compiled
from cdpc.program.layout import Batch
from cdpc.trees import nodes as node
from cdpc.trees.nodes import Nodes
from cdpc.trees.tree import EMPTY_TAG, Tree, escape

_BYTES_PER_NODE = 16


def _packed(words: Sequence[str]) -> tuple[Array, Array]:
    """The words in UTF-8 with a space after each, and where each starts."""
    spaced = escape(f" {' '.join(words)} ").encode("utf-8", "surrogatepass")
    text = np.frombuffer(bytearray(spaced), np.uint8)
    return text, (text == ord(" ")).nonzero()[0] + 1


class Labels(dict[tuple[int, ...], str]):
    """The label for a node's columns from NAME on. `functions` are the names of function tags."""

    def __init__(self, names: Sequence[str], functions: range = range(0)) -> None:
        self.names, self.functions, self.packed = names, functions, _packed(names)
        self.columns = node.FUNCTIONS + len(functions[:: node.FUNCTIONS_PER_COLUMN])

    def __missing__(self, key: tuple[int, ...]) -> str:
        name, index, *columns = key
        bits = sum(column << n * node.FUNCTIONS_PER_COLUMN for n, column in enumerate(columns))
        functions = [self.names[f] for bit, f in enumerate(self.functions) if bits >> bit & 1]
        parts = [self.names[name], *functions, *([str(index)] if index else [])]
        return self.setdefault(key, "-".join(parts))


class ParsedTree(Tree):
    """A tree that is held as its array of nodes. Subtrees are built only when asked for."""

    __slots__ = ("_data", "_labels", "_nodes", "_words")

    def __init__(self, data: bytes, labels: Labels, words: bytes, brackets: str | None) -> None:
        self._data, self._labels, self._words, self._brackets = data, labels, words, brackets
        self._children = None
        self._nodes: Nodes | None = None

    @property
    def rows(self) -> Array:
        return np.frombuffer(self._data, np.int32).reshape(-1, self._labels.columns)

    def nodes(self) -> Nodes:
        if self._nodes is None:
            columns = self.rows.T.tolist()
            labels = list(map(self._labels.__getitem__, zip(*columns[node.NAME :], strict=True)))
            self._nodes = Nodes._make([*columns[: node.STEP], labels, self.words()])
        return self._nodes

    def words(self) -> list[str]:
        return self._words.decode("utf-8", "surrogatepass").split(" ")[:-1]

    def tagged_words(self) -> list[tuple[str, str]]:
        kinds, _, _, _, labels, words = self.nodes()
        tags = [label for kind, label in zip(kinds, labels, strict=True) if kind == node.WORD]
        return list(zip(words, tags, strict=True))

    def _build(self) -> Tree:
        kinds, parents, starts, _, labels, words = self.nodes()
        children: list[list[Tree]] = [[] for _ in kinds]
        for row in reversed(range(len(kinds))):
            if kinds[row] == node.PHRASE:
                tree = Tree(labels[row], reversed(children[row]))
            elif kinds[row] == node.WORD:
                tree = Tree(labels[row], [words[starts[row]]])
            else:
                tree = Tree(EMPTY_TAG, [labels[row]])
            children[parents[row]].append(tree)
        return tree


class TreeBatch:
    def __init__(
        self, batch: Batch, labels: Labels, tokens: list[str], is_plain: bool = False
    ) -> None:
        """`tokens` are those of all the sentences. `is_plain` prints without compiled code."""
        self._batch, self._labels, self.tokens, self._is_plain = batch, labels, tokens, is_plain

    @cached_property
    def _words(self) -> tuple[Array, Array]:
        return _packed(self.tokens)

    @cached_property
    def brackets(self) -> list[str]:
        """Empty where there is no tree."""
        batch, (text, offsets) = self._batch, self._words
        trees = batch.nodes, batch.node_starts, batch.starts, text, offsets, *self._labels.packed
        first_function = self._labels.functions.start
        write = print_trees if self._is_plain else compiled(print_trees)
        output = np.empty(len(text) + _BYTES_PER_NODE * batch.node_starts.item(-1), np.uint8)
        while (needed := write(Printing(*trees, first_function, output))) > len(output):
            output = np.empty(needed, np.uint8)
        return str(output[:needed].data, "utf-8", "surrogatepass").split("\n")[:-1]

    @cached_property
    def _sources(self) -> tuple[bytes, list[int], bytes, list[int]]:
        """The nodes and the words as bytes, which are quick to slice, and each sentence's start."""
        batch, (text, offsets) = self._batch, self._words
        node_starts = (batch.node_starts * batch.nodes.strides[0]).tolist()
        data = batch.nodes[: batch.node_starts[-1]].tobytes()
        return data, node_starts, text.tobytes(), offsets[batch.starts].tolist()

    def tree(self, number: int, printed: bool = True) -> Tree | None:
        """A sentence's tree, which keeps no other alive. Unless `printed`, its `str` is slower."""
        data, node_starts, text, word_starts = self._sources
        if own := data[node_starts[number] : node_starts[number + 1]]:
            words = text[word_starts[number] : word_starts[number + 1]]
            return ParsedTree(own, self._labels, words, self.brackets[number] if printed else None)
        return None
