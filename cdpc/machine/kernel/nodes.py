"""Writing a finished parse as an array of nodes, in the form of `trees.nodes`."""

from __future__ import annotations

from cdpc.machine.kernel.moves import append_child
from cdpc.machine.kernel.repairs import is_over
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State
from cdpc.trees import nodes as node


@inlined
def printed_tag(s: State, word: int) -> int:
    partner = s.items[word, at.PARTNER]
    return s.items[word if partner == at.NOTHING else partner, at.NAME]


@kernel
def gather_root(s: State) -> int:
    """A lone phrase is the root, and takes in the words skipped around it; else the bottom is."""
    root, phrases, piece = at.BOTTOM, 0, s.items[at.BOTTOM, at.FIRST_CHILD]
    while piece != at.NOTHING:
        if s.items[piece, at.NAME] != at.SKIPPED_NAME:
            root, phrases = piece, phrases + 1
        piece = s.items[piece, at.NEXT]
    if phrases != 1:
        return at.BOTTOM
    piece, own_children = s.items[at.BOTTOM, at.FIRST_CHILD], s.items[root, at.FIRST_CHILD]
    if piece == root and s.items[root, at.NEXT] == at.NOTHING:
        return root
    s.items[root, at.FIRST_CHILD] = at.NOTHING
    s.items[root, at.START] = at.NONE
    while piece != at.NOTHING:
        following = s.items[piece, at.NEXT]
        if piece != root:
            append_child(s, root, piece)
        while piece == root and own_children != at.NOTHING:
            child, own_children = own_children, s.items[own_children, at.NEXT]
            append_child(s, root, child)
        piece = following
    s.items[at.BOTTOM, at.FIRST_CHILD], s.items[root, at.NEXT] = root, at.NOTHING
    return root


@inlined
def _index(s: State, item: int) -> int:
    """Indices count up in order of first mention; the bottom row keeps the count."""
    if s.items[item, at.INDEX] == at.NONE and s.items[item, at.FIRST_CHILD] != at.NOTHING:
        s.items[at.BOTTOM, at.ANTECEDENT] += 1
        s.items[item, at.INDEX] = s.items[at.BOTTOM, at.ANTECEDENT]
    return max(s.items[item, at.INDEX], 0)


@inlined
def _write_label(s: State, batch: Batch, row: int, item: int) -> None:
    nodes, is_phrase = batch.nodes, s.items[item, at.FIRST_CHILD] != at.NOTHING
    leaf_kind = node.WORD if s.items[item, at.KIND] == at.WORD else node.TRACE
    nodes[row, node.KIND] = node.PHRASE if is_phrase else leaf_kind
    nodes[row, node.NAME] = printed_tag(s, item)
    nodes[row, node.INDEX] = _index(s, item if is_phrase else s.items[item, at.ANTECEDENT])
    for column in range(node.FUNCTIONS, nodes.shape[1]):
        nodes[row, column] = 0
    for block in range(len(batch.function_mask) if is_phrase and item != at.BOTTOM else 0):
        functions = s.atoms[item, block] & batch.function_mask[block]
        while functions:
            function = block * at.ATOMS_PER_BLOCK + lowest_bit(functions) - batch.first_function
            column, bit = divmod(function, node.FUNCTIONS_PER_COLUMN)
            nodes[row, node.FUNCTIONS + column] |= 1 << bit
            functions &= functions - 1


@kernel
def write_nodes(s: State, batch: Batch, sentence: int) -> bool:
    """Add the tree, if the parse has words and is over. False if `batch.nodes` may be too small."""
    nodes, first = batch.nodes, batch.node_starts[sentence]
    batch.node_starts[sentence + 1] = first
    if s.counters[at.WORD_COUNT] == 0 or not is_over(s):
        return True
    if first + s.counters[at.ITEM_COUNT] > len(nodes):
        return False
    item, parent, words = gather_root(s), at.NONE, 0
    for row in range(first, len(nodes)):
        _write_label(s, batch, row, item)
        nodes[row, node.PARENT], nodes[row, node.START] = parent, words
        nodes[row, node.STEP] = s.items[item, at.PLACED_AT] - 1
        if s.items[item, at.FIRST_CHILD] != at.NOTHING:
            item, parent = s.items[item, at.FIRST_CHILD], row - first
            continue
        words += s.items[item, at.KIND] == at.WORD
        nodes[row, node.END] = words
        while parent != at.NONE and s.items[item, at.NEXT] == at.NOTHING:
            nodes[first + parent, node.END] = words
            item, parent = s.items[item, at.UP], nodes[first + parent, node.PARENT]
        if parent == at.NONE:
            batch.node_starts[sentence + 1] = row + 1
            break
        item = s.items[item, at.NEXT]
    return True
