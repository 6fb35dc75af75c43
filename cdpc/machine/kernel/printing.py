"""Writing arrays of nodes as Penn brackets, in UTF-8."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.jit import entry, inlined, lowest_bit
from cdpc.native.vectors import PIECE, copy_piece
from cdpc.program.layout import NONE, TRACE_NAME
from cdpc.trees import nodes as node

_OPEN, _CLOSE, _SPACE, _HYPHEN, _ZERO, _NEWLINE = b"() -0\n"


class Printing(NamedTuple):
    nodes: Array2[np.int32]
    node_starts: Array1[np.int64]
    token_starts: Array1[np.int64]
    words: Array1[np.uint8]
    word_offsets: Array1[np.int64]
    """Scratch: where each token starts in `words`. A space ends it. Names are stored alike."""
    names: Array1[np.uint8]
    name_offsets: Array1[np.int64]
    first_function: int
    most_bytes: int
    output: Array1[np.uint8]


@inlined
def find_offsets(text: Array, offsets: Array) -> None:
    """After the first, which is 0: where each word starts, and the end."""
    position, number = 0, 1
    while number < len(offsets):
        offsets[number] = position + 1
        number, position = number + int(text[position] == _SPACE), position + 1


@inlined
def _put(p: Printing, position: int, byte: int) -> int:
    p.output[position] = byte
    return position + 1


@inlined
def _put_piece(p: Printing, position: int, text: Array, offsets: Array, number: int) -> int:
    start, length = offsets[number], offsets[number + 1] - offsets[number] - 1
    copy_piece(p.output, position, text, start)
    for done in range(PIECE, length, PIECE):
        copy_piece(p.output, position + done, text, start + done)
    return position + length


@inlined
def _put_label(p: Printing, position: int, row: int) -> int:
    position = _put_piece(p, position, p.names, p.name_offsets, p.nodes[row, node.NAME])
    for column in range(p.nodes.shape[1] - node.FUNCTIONS):
        bits = p.nodes[row, node.FUNCTIONS + column]
        while bits:
            name = p.first_function + column * node.FUNCTIONS_PER_COLUMN + lowest_bit(bits)
            position = _put_piece(p, _put(p, position, _HYPHEN), p.names, p.name_offsets, name)
            bits &= bits - 1
    index, power = p.nodes[row, node.INDEX], 1
    if index:
        while power * 10 <= index:
            power *= 10
        position = _put(p, position, _HYPHEN)
        while power:
            position = _put(p, position, _ZERO + index // power % 10)
            power //= 10
    return position


@inlined
def _put_tree(p: Printing, position: int, sentence: int) -> int:
    first, end = p.node_starts[sentence], p.node_starts[sentence + 1]
    first_token, end_token = p.token_starts[sentence], p.token_starts[sentence + 1]
    # Room is kept for all the words and closing brackets, so that only labels need a check.
    kept = p.word_offsets[end_token] - p.word_offsets[first_token] + end - first
    for row in range(first, end):
        if position + kept + p.most_bytes > len(p.output):
            return NONE
        position = _put(p, _put(p, position, _SPACE) if row > first else position, _OPEN)
        if p.nodes[row, node.KIND] == node.TRACE:
            position = _put(p, _put_piece(p, position, p.names, p.name_offsets, TRACE_NAME), _SPACE)
        position = _put_label(p, position, row)
        if p.nodes[row, node.KIND] == node.WORD:
            token = first_token + p.nodes[row, node.START]
            position = _put_piece(p, _put(p, position, _SPACE), p.words, p.word_offsets, token)
        closing, stays_open = row - first, p.nodes[row + 1, node.PARENT] if row + 1 < end else NONE
        while closing != stays_open:
            position, closing = _put(p, position, _CLOSE), p.nodes[first + closing, node.PARENT]
    return _put(p, position, _NEWLINE) if position < len(p.output) else NONE


@entry
def print_trees(p: Printing) -> int:
    """Write a line for each sentence. Returns their length, or NONE if `output` is too small."""
    find_offsets(p.words, p.word_offsets)
    position = 0
    for sentence in range(len(p.node_starts) - 1):
        position = _put_tree(p, position, sentence)
        if position == NONE:
            break
    return position
