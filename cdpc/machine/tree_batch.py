"""The trees of a batch of sentences, as either kernel returns them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.printing import Printing, print_trees
from cdpc.native.jit import compiled
from cdpc.program.layout import Batch
from cdpc.trees.nodes import Labels, ParsedTree
from cdpc.trees.tree import escape

_BYTES_PER_NODE = 16


def _packed(words: Sequence[str]) -> tuple[Array, Array]:
    """The words in UTF-8 with a space after each, and where each starts."""
    spaced = escape(f" {' '.join(words)} ").encode("utf-8", "surrogatepass")
    text = np.frombuffer(bytearray(spaced), np.uint8)
    return text, (text == ord(" ")).nonzero()[0] + 1


class PackedLabels(Labels):
    @cached_property
    def packed(self) -> tuple[Array, Array, int]:
        return *_packed(self.names), self.functions.start


class TreeBatch:
    def __init__(
        self, batch: Batch, labels: PackedLabels, tokens: list[str], is_plain: bool = False
    ) -> None:
        """`tokens` are those of all the sentences. `is_plain` prints without compiled code."""
        self._batch, self._labels, self.tokens, self._is_plain = batch, labels, tokens, is_plain
        self._starts, self._node_starts = batch.starts.tolist(), batch.node_starts.tolist()

    @cached_property
    def brackets(self) -> list[str]:
        """Empty where there is no tree."""
        batch, (text, offsets) = self._batch, _packed(self.tokens)
        trees = batch.nodes, batch.node_starts, batch.starts, text, offsets, *self._labels.packed
        write = print_trees if self._is_plain else compiled(print_trees)
        output = np.empty(len(text) + _BYTES_PER_NODE * self._node_starts[-1], np.uint8)
        while (needed := write(Printing(*trees, output))) > len(output):
            output = np.empty(needed, np.uint8)
        return str(output[:needed].data, "utf-8", "surrogatepass").split("\n")[:-1]

    def tree(self, number: int, *, printed: bool = True) -> ParsedTree | None:
        """It keeps none of the batch alive. Unless `printed`, its `str` is slower."""
        first, end = self._node_starts[number], self._node_starts[number + 1]
        if first == end:
            return None
        tokens = self.tokens[self._starts[number] : self._starts[number + 1]]
        brackets = self.brackets[number] if printed else None
        return ParsedTree(self._batch.nodes[first:end].copy(), self._labels, tokens, brackets)
