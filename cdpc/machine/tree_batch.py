"""The trees of a batch of sentences, as either kernel returns them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import accumulate, repeat
from operator import iadd

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.printing import Printing, find_offsets, print_trees
from cdpc.native.jit import compiled
from cdpc.native.vectors import PIECE
from cdpc.program.layout import NONE, Batch
from cdpc.text.sentence import Sentence
from cdpc.trees import nodes as node
from cdpc.trees.nodes import Nodes
from cdpc.trees.tree import EMPTY_TAG, Tree, escape

_BYTES_PER_NODE = 16


def _spaced(words: Iterable[str]) -> str:
    """With a space after each, and then enough that a piece can be copied from any."""
    return " ".join([*words, " " * PIECE])


def _printable(spaced: str) -> Array:
    return np.frombuffer(escape(spaced).encode("utf-8", "surrogatepass"), np.uint8)


class Labels(dict[tuple[int, ...], str]):
    """The label for a node's columns from NAME on. `functions` are the names of function tags."""

    def __init__(self, names: Sequence[str], functions: range = range(0)) -> None:
        self.names, self.functions, text = names, functions, _printable(_spaced(names))
        self.packed = text, np.zeros(len(names) + 1, np.int64)
        find_offsets(*self.packed)
        self.columns = node.FUNCTIONS + len(functions[:: node.FUNCTIONS_PER_COLUMN])
        sizes = np.diff(self.packed[1])
        self.most_bytes = (
            int(2 * sizes.max() + sizes[functions.start : functions.stop].sum()) + 2 * PIECE
        )
        """What printing one node may write, its word and closing brackets apart."""

    def __missing__(self, key: tuple[int, ...]) -> str:
        name, index, *columns = key
        bits = sum(column << n * node.FUNCTIONS_PER_COLUMN for n, column in enumerate(columns))
        functions = [self.names[f] for bit, f in enumerate(self.functions) if bits >> bit & 1]
        parts = [self.names[name], *functions, *([str(index)] if index else [])]
        return self.setdefault(key, "-".join(parts))


class ParsedTree(Tree):
    """A tree that is held as its array of nodes. Subtrees are built only when asked for."""

    __slots__ = ("_data", "_labels", "_nodes", "_tokens")

    def __init__(
        self, data: bytes, labels: Labels, tokens: tuple[str, ...], brackets: str | None
    ) -> None:
        self._data, self._labels, self._tokens = data, labels, tokens
        self._brackets, self._children = brackets, None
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
        return escape(" ".join(self._tokens)).split(" ")

    def tagged_words(self) -> list[tuple[str, str]]:
        return list(zip(self.words(), self.tags(), strict=True))

    def tags(self) -> list[str]:
        cells, width = memoryview(self._data).cast("i"), self._labels.columns
        kinds_and_names = zip(cells[node.KIND :: width], cells[node.NAME :: width], strict=True)
        return [self._labels.names[name] for kind, name in kinds_and_names if kind == node.WORD]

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


class Tokens:
    """A batch's tokens, sentence by sentence and all together."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.by_sentence = [tuple(sentence.tokens) for sentence in sentences]
        self.starts = np.array([0, *accumulate(map(len, self.by_sentence))], np.int64)
        self.count = self.starts.item(-1)
        self.text = _spaced(map(" ".join, filter(None, self.by_sentence)))

    @cached_property
    def all(self) -> list[str]:
        return reduce(iadd, self.by_sentence, [])


class TreeBatch:
    def __init__(
        self, batch: Batch, labels: Labels, tokens: Tokens, is_plain: bool = False
    ) -> None:
        """`is_plain` prints without compiled code."""
        self._labels, self.tokens, self._is_plain = labels, tokens, is_plain
        self._starts = batch.node_starts
        # Bytes are quick to slice, and are a copy.
        self._data = batch.nodes[: self._starts.item(-1)].tobytes()
        self.nodes = np.frombuffer(self._data, np.int32).reshape(-1, labels.columns)

    @cached_property
    def brackets(self) -> list[str]:
        """Empty where there is no tree."""
        labels, text = self._labels, _printable(self.tokens.text)
        offsets = np.zeros(self.tokens.count + 1, np.int64)
        trees = self.nodes, self._starts, self.tokens.starts, text, offsets, *labels.packed
        write = print_trees if self._is_plain else compiled(print_trees)
        size, written = len(text) + _BYTES_PER_NODE * len(self.nodes), NONE
        while written == NONE:
            output = np.empty(size + labels.most_bytes, np.uint8)
            size = 4 * size + len(self._starts)
            written = write(Printing(*trees, labels.functions.start, labels.most_bytes, output))
        return str(output[:written].data, "utf-8", "surrogatepass").split("\n")[:-1]

    def each(self, printed: bool = True) -> Iterator[Tree | None]:
        """Each sentence's tree, which keeps no other alive. Unless `printed`, `str` is slower."""
        data, labels = self._data, self._labels
        size = labels.columns * self.nodes.itemsize
        ends = [size * row for row in self._starts.tolist()]
        texts = self.brackets if printed else repeat(None)
        parts = zip(ends, ends[1:], self.tokens.by_sentence, texts, strict=False)
        return (
            ParsedTree(data[start:end], labels, tokens, text) if start < end else None
            for start, end, tokens, text in parts
        )

    @cached_property
    def listed(self) -> list[Tree | None]:
        return list(self.each(printed=False))
