"""Writing the finished tree as Penn brackets, in UTF-8."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.moves import append_child
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State, Tables

_OPEN, _CLOSE, _SPACE, _HYPHEN, _ZERO, NEWLINE = b"() -0\n"


@inlined
def put(output: Array, position: int, byte: int) -> int:
    """Past the end of the output, this only counts; the caller then retries with more room."""
    if position < len(output):
        output[position] = byte
    return position + 1


@kernel
def _put_range(output: Array, position: int, source: Array, start: int, end: int) -> int:
    if position + end - start <= len(output):
        for offset in range(end - start):
            output[position + offset] = source[start + offset]
    return position + end - start


@inlined
def _put_name(g: Tables, output: Array, position: int, name: int) -> int:
    return _put_range(output, position, g.spellings, g.names[name, 0], g.names[name, 1])


@kernel
def _put_index(s: State, output: Array, position: int, node: int) -> int:
    """Indices count up in order of first mention; the bottom row keeps the count."""
    if s.items[node, at.INDEX] == 0 or s.items[node, at.FIRST_CHILD] == at.NOTHING:
        return position
    if s.items[node, at.INDEX] == at.NONE:
        s.items[at.BOTTOM, at.ANTECEDENT] += 1
        s.items[node, at.INDEX] = s.items[at.BOTTOM, at.ANTECEDENT]
    index, power = s.items[node, at.INDEX], 1
    while power * 10 <= index:
        power *= 10
    position = put(output, position, _HYPHEN)
    while power:
        position = put(output, position, _ZERO + index // power % 10)
        power //= 10
    return position


@inlined
def _put_label(g: Tables, s: State, output: Array, position: int, node: int) -> int:
    position = _put_name(g, output, position, s.items[node, at.NAME])
    for block in range(g.sizes[at.CATEGORY_BLOCKS]):
        functions = s.atoms[node, block] & g.masks[at.FUNCTION_MASK, block]
        while functions:
            name = block * at.ATOMS_PER_BLOCK + lowest_bit(functions)
            position = _put_name(g, output, put(output, position, _HYPHEN), name)
            functions &= functions - 1
    return _put_index(s, output, position, node)


@inlined
def printed_tag(s: State, word: int) -> int:
    partner = s.items[word, at.PARTNER]
    return s.items[word if partner == at.NOTHING else partner, at.NAME]


@inlined
def _put_leaf(g: Tables, s: State, batch: Batch, position: int, leaf: int, first: int) -> int:
    output, is_word = batch.output, s.items[leaf, at.KIND] == at.WORD
    position = _put_name(g, output, position, printed_tag(s, leaf) if is_word else at.TRACE_NAME)
    position = put(output, position, _SPACE)
    if is_word:
        token = first + s.items[leaf, at.START]
        start, end = batch.offsets[token], batch.offsets[token + 1] - 1
        position = _put_range(output, position, batch.text, start, end)
    else:
        position = _put_name(g, output, position, s.items[leaf, at.NAME])
        position = _put_index(s, output, position, s.items[leaf, at.ANTECEDENT])
    return put(output, position, _CLOSE)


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


@kernel
def put_tree(g: Tables, s: State, batch: Batch, position: int, first_token: int) -> int:
    root = item = gather_root(s)
    s.atoms[at.BOTTOM, : g.sizes[at.CATEGORY_BLOCKS]] = 0
    while True:
        position = put(batch.output, position, _OPEN)
        if s.items[item, at.FIRST_CHILD] != at.NOTHING:
            position = _put_label(g, s, batch.output, position, item)
            item = s.items[item, at.FIRST_CHILD]
        else:
            position = _put_leaf(g, s, batch, position, item, first_token)
            while item != root and s.items[item, at.NEXT] == at.NOTHING:
                item = s.items[item, at.UP]
                position = put(batch.output, position, _CLOSE)
            if item == root:
                return position
            item = s.items[item, at.NEXT]
        position = put(batch.output, position, _SPACE)
