"""Filing the outputs of the rules and of the net, so that a step looks at few of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.outputs import BIT, LOSS, OWNER, VALUE, Outputs
from cdpc.program import layout as at
from cdpc.program.atoms import blocks_for
from cdpc.program.layout import Tables

_MOST_MEMO_BLOCKS = 160


class Thresholds(NamedTuple):
    indexed: int
    """A packet with this many outputs that need a certain word first has them looked up by word."""
    memoised: int
    """A shorter list is tested afresh each time."""


def thresholds(templates: int) -> Thresholds:
    """A small grammar's memo stays in the processor's cache, and so pays even for short lists."""
    return Thresholds(64, 2) if templates <= 2500 else Thresholds(12, 24)


Blocks = dict[int, int]
"""A set of outputs: for each block that has members, their bits."""


class Candidates:
    """The lists of one decider. Its outputs are numbered from the highest, starting at `first`."""

    def __init__(self, g: Tables, outputs: Outputs, first: int) -> None:
        self.g, self.outputs, self.first = g, outputs, first
        self.fewest, uses = thresholds(len(g.templates)), at.unpack_lists(g.uses)
        own, self.by_word = self._file(len(uses))
        # Outputs that no packet gates were filed last, and are in play under every packet.
        self.uses = [[*used, len(uses)] for used in uses]
        self.by_packet = [_union(own[packet] for packet in used) for used in self.uses]
        self.columns = self._memo_columns()

    def _file(self, packets: int) -> tuple[list[Blocks], list[dict[int, Blocks]]]:
        """For each packet, its outputs that are listed as they are, and those listed by word."""
        outputs, words = self.outputs, self._needed_words()
        gates = np.where(outputs.packets == at.NONE, packets, outputs.packets)
        counts = np.bincount(gates[list(words)], minlength=packets + 1).tolist()
        own: list[Blocks] = [{} for _ in counts]
        by_word = [defaultdict[int, Blocks](dict) for _ in counts]
        for rank, packet in enumerate(gates[outputs.highest > at.REPAIR_CAP].tolist()):
            block, bit = divmod(rank, at.ATOMS_PER_BLOCK)
            is_indexed = rank in words and counts[packet] >= self.fewest.indexed
            lists = [by_word[packet][word] for word in words[rank]] if is_indexed else [own[packet]]
            for blocks in lists:
                blocks[block] = blocks.get(block, 0) | 1 << bit
        return own, [dict(sorted(index.items())) for index in by_word]

    def _needed_words(self) -> dict[int, list[int]]:
        """The outputs that are lost unless the first cell is one of some words, and those words."""
        tests, starts = self.outputs.tests, self.g.bit_words
        has_words = starts[tests[:, BIT]] < starts[tests[:, BIT] + 1]
        is_fatal = self.outputs.highest[tests[:, OWNER]] - tests[:, LOSS] <= at.REPAIR_CAP
        needs = tests[has_words & is_fatal & (tests[:, VALUE] == 1)][:, [OWNER, BIT]]
        return {
            rank: starts[starts[bit] : starts[bit + 1]].tolist() for rank, bit in needs.tolist()
        }

    @property
    def word_lists(self) -> list[Blocks]:
        return [blocks for index in self.by_word for blocks in index.values()]

    def _is_long(self, blocks: Blocks) -> bool:
        return _size(blocks) >= self.fewest.memoised

    def _memo_columns(self) -> dict[int, int]:
        """The blocks of the longest lists get two columns each, after a row's key."""
        longest = sorted(filter(self._is_long, self.by_packet + self.word_lists), key=_size)[::-1]
        blocks = islice(dict.fromkeys(chain.from_iterable(longest)), _MOST_MEMO_BLOCKS)
        return dict(zip(sorted(blocks), count(1 + self.g.masks.shape[1], 2)))

    def packed(self, blocks: Blocks) -> list[int]:
        columns = self.columns if self._is_long(blocks) else {}
        rows = (
            (self.first + block * at.ATOMS_PER_BLOCK, members, columns.get(block, 0))
            for block, members in sorted(blocks.items())
        )
        return list(chain.from_iterable(rows))

    def node_atoms(self, bit_atoms: Array) -> Array:
        """For each packet, the atoms of the current node that its memoised candidates test."""
        tests, found = (
            self.outputs.tests,
            np.zeros((len(self.by_word), bit_atoms.shape[1]), np.int64),
        )
        is_memoised = np.isin(tests[:, OWNER] // at.ATOMS_PER_BLOCK, list(self.columns))
        tests = tests[is_memoised & (self.g.bits[tests[:, BIT], 0] == at.CURRENT)]
        np.bitwise_or.at(found, self.outputs.packets[tests[:, OWNER]], bit_atoms[tests[:, BIT]])
        starts = np.cumsum([0, *map(len, self.uses[:-1])])
        return np.bitwise_or.reduceat(found[list(chain.from_iterable(self.uses))], starts)


def plan_search(g: Tables, rules: Outputs, net: Outputs) -> tuple[dict[str, Array], int]:
    """The fields of a State that guide the search, and the length of a row of the memo."""
    padded = blocks_for(len(g.templates)) * at.ATOMS_PER_BLOCK
    both = Candidates(g, rules, 0), Candidates(g, net, padded)
    lists = [each.packed(blocks) for each in both for blocks in each.by_packet]
    lists += [each.packed(blocks) for each in both for blocks in each.word_lists]
    fields = {"candidates": at.pack_lists(lists), "tested": _tested_atoms(g, both)}
    columns = 1 + g.masks.shape[1] + 2 * max(len(each.columns) for each in both)
    return fields | _indexes(both) | _tests(g, both, padded), columns


def _union(sets: Iterable[Blocks]) -> Blocks:
    whole: Blocks = {}
    for block, members in chain.from_iterable(blocks.items() for blocks in sets):
        whole[block] = whole.get(block, 0) | members
    return whole


def _size(blocks: Blocks) -> int:
    return sum(map(int.bit_count, blocks.values()))


def _indexes(both: Iterable[Candidates]) -> dict[str, Array]:
    words: list[int] = []
    lists = []
    for each in both:
        ranges = []
        for index in each.by_word:
            ranges.append((len(words), len(words) + len(index)) if index else ())
            words += index
        lists += [[end for packet in used for end in ranges[packet]] for used in each.uses]
    return {"indexes": at.pack_lists(lists), "index_words": np.array(words, np.int64)}


def _tests(g: Tables, both: Iterable[Candidates], padded: int) -> dict[str, Array]:
    outputs = np.zeros((2 * padded, at.TEMPLATE + 1), np.int32)
    parts = []
    for each in both:
        own = outputs[each.first : each.first + len(g.templates)]
        own[:, at.HIGHEST], own[:, at.TEMPLATE] = each.outputs.highest, each.outputs.templates
        parts.append(each.outputs.tests + np.array([each.first, 0, 0, 0]))
    rows = np.vstack(parts)
    owners, bits = rows[:, OWNER], g.bits[rows[:, BIT]]
    is_covered = (bits[:, 0] >= 0) & (bits[:, 0] < at.MEMO_PLACES)
    sizes, covered = (
        np.bincount(some, minlength=2 * padded) for some in (owners, owners[is_covered])
    )
    starts = np.cumsum(sizes) - sizes
    outputs[:, : at.HIGHEST] = np.column_stack([starts, starts + covered, starts + sizes])
    tests = np.column_stack([bits, rows[:, VALUE:]])[np.lexsort((~is_covered, owners))]
    return {"outputs": outputs, "tests": tests.astype(np.int32)}


def _tested_atoms(g: Tables, both: Iterable[Candidates]) -> Array:
    """A packet tests few of the current node's atoms, so few nodes look different to it."""
    places = g.bits[:, 0]
    bit_atoms = _description_atoms(g)[np.where(places >= 0, g.bits[:, 1], -1)]
    tested = np.concatenate([each.outputs.tests[:, BIT] for each in both])
    cells = [
        np.bitwise_or.reduce(bit_atoms[tested[places[tested] == c]]) for c in range(at.CURRENT)
    ]
    views = np.vstack([*cells, *(each.node_atoms(bit_atoms) for each in both)])
    rows, blocks = np.nonzero(views)
    starts = len(views) + 1 + 2 * rows.searchsorted(np.arange(len(views) + 1))
    return np.concatenate([starts, np.column_stack([blocks, views[rows, blocks]]).ravel()])


def _description_atoms(g: Tables) -> Array:
    """The bits of a row that each description reads, and then a row of none."""
    # A branch leads only to earlier ones or to the ends, which index the last two rows.
    reached, blocks = [0] * (len(g.branches) + 2), g.masks.shape[1]
    for branch, (block, mask, if_off, if_on) in enumerate(g.branches.tolist()):
        read = (1 << at.ATOMS_PER_BLOCK) - 1 if block == blocks - 1 else mask
        reached[branch] = read << 64 * block | reached[if_off] | reached[if_on]
    rows = (reached[n].to_bytes(8 * blocks, "little") for n in [*g.descriptions.tolist(), at.FAILS])
    return np.frombuffer(b"".join(rows), "<i8").reshape(-1, blocks)
