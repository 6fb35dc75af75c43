"""Filing the outputs of the rules and of the net, so that a step looks at few of them."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cdpc.arrays import Array, ranges
from cdpc.machine.groups import Groups
from cdpc.machine.outputs import BIT, LOSS, OWNER, VALUE, Outputs
from cdpc.native.vectors import LINE
from cdpc.program import layout as at
from cdpc.program.layout import Tables

_LONGEST = LINE * at.ATOMS_PER_BLOCK
"""A list's members are the bits of one line."""
_GROUPED_PLACES = at.FIRST, at.SECOND, at.CURRENT
"""The search looks these up in this order. Few outputs get past them."""


class Thresholds(NamedTuple):
    indexed: int
    """A packet with this many outputs that need a certain word first has them looked up by word."""
    grouped: int
    """The members of a shorter list are tested one by one."""
    merged: int
    """Each packet's list takes in those of the packets that it uses, unless the lists would then
    have more members than this in all."""


def thresholds(templates: int) -> Thresholds:
    """A small grammar's memo stays in the processor's cache, and so pays even for short lists."""
    return Thresholds(*((_LONGEST, 2) if templates <= 2500 else (12, 8)), merged=8 * templates)


def plan_search(g: Tables, rules: Outputs, net: Outputs, groups: Groups) -> dict[str, Array]:
    """The fields of a State that guide the search."""
    fewest, lists = thresholds(len(g.templates)), _Lists()
    indexes = _file(g, rules, 0, fewest, lists) + _file(g, net, len(g.templates), fewest, lists)
    return {"indexes": at.pack_lists(indexes)} | _arrays(g, rules + net, lists, fewest, groups)


class _Lists:
    """Lists of outputs, each with the word that they need in the first cell, or 0."""

    def __init__(self) -> None:
        self.words: list[int] = []
        self.members: list[list[int]] = []

    def add(self, by_word: dict[int, list[int]]) -> list[int]:
        """Returns ranges of the new lists. What is too long for one goes on in the next range."""
        ends = []
        for first in range(0, max(map(len, by_word.values()), default=0), _LONGEST):
            words = sorted(word for word, members in by_word.items() if len(members) > first)
            ends += [len(self.words), len(self.words) + len(words)]
            self.words += words
            self.members += (by_word[word][first : first + _LONGEST] for word in words)
        return ends


def _file(
    g: Tables, outputs: Outputs, first: int, fewest: Thresholds, lists: _Lists
) -> list[list[int]]:
    """For each packet, the ranges of lists to search. The outputs are numbered from `first`."""
    own, by_word = _by_packet(g, outputs, first, fewest.indexed)
    # Outputs that no packet gates were filed last, and are in play under every packet.
    uses = [[*used, len(own) - 1] for used in at.unpack_lists(g.uses)]
    if sum(len(own[packet]) for used in uses for packet in used) <= fewest.merged:
        merged = (sorted(chain.from_iterable(own[packet] for packet in used)) for used in uses)
        plain = [lists.add({0: members}) for members in merged]
    else:
        plain = _of_all_used([lists.add({0: members}) for members in own], uses)
    indexed = _of_all_used(list(map(lists.add, by_word)), uses)
    return [some + others for some, others in zip(plain, indexed, strict=True)]


def _of_all_used(by_packet: list[list[int]], uses: list[list[int]]) -> list[list[int]]:
    return [[number for packet in used for number in by_packet[packet]] for used in uses]


def _by_packet(
    g: Tables, outputs: Outputs, first: int, fewest_indexed: int
) -> tuple[list[list[int]], list[defaultdict[int, list[int]]]]:
    """For each packet, its outputs that are listed as they are, and those listed by word."""
    words, packets = _needed_words(g, outputs), g.uses[0] - 1
    gates = np.where(outputs.packets == at.NONE, packets, outputs.packets)
    counts = np.bincount(gates[list(words)], minlength=packets + 1).tolist()
    own: list[list[int]] = [[] for _ in counts]
    by_word = [defaultdict[int, list[int]](list) for _ in counts]
    for rank, packet in enumerate(gates[outputs.highest > at.REPAIR_CAP].tolist()):
        if rank in words and counts[packet] >= fewest_indexed:
            for word in words[rank]:
                by_word[packet][word].append(first + rank)
        else:
            own[packet].append(first + rank)
    return own, by_word


def _is_fatal(outputs: Outputs) -> Array:
    return outputs.highest[outputs.tests[:, OWNER]] - outputs.tests[:, LOSS] <= at.REPAIR_CAP


def _needed_words(g: Tables, outputs: Outputs) -> dict[int, list[int]]:
    """The outputs that are lost unless the first cell is one of some words, and those words."""
    tests, starts = outputs.tests, g.bit_words
    has_words = starts[tests[:, BIT]] < starts[tests[:, BIT] + 1]
    needs = tests[has_words & _is_fatal(outputs) & (tests[:, VALUE] == 1)][:, [OWNER, BIT]]
    return {rank: starts[starts[bit] : starts[bit + 1]].tolist() for rank, bit in needs.tolist()}


def _arrays(
    g: Tables, outputs: Outputs, lists: _Lists, fewest: Thresholds, groups: Groups
) -> dict[str, Array]:
    """Each list that is long enough gets groups for the fatal tests on the main places."""
    sizes = np.array(list(map(len, lists.members)), np.int64)
    members = np.array(list(chain.from_iterable(lists.members)), np.int64)
    list_of, positions = ranges(np.zeros_like(sizes), sizes)
    is_grouped = sizes >= fewest.grouped

    tests, bounds = _grouped_first(g, outputs)
    starts, own_starts, ends = bounds[:, members]
    own_starts = np.where(is_grouped[list_of], own_starts, starts)
    owners, picked = ranges(starts, own_starts)
    first_groups = (np.cumsum(is_grouped) - 1) * len(_GROUPED_PLACES)
    places = np.searchsorted(_GROUPED_PLACES, g.bits[tests[picked, BIT], 0])
    lanes, bits = np.divmod(positions[owners], at.ATOMS_PER_BLOCK)
    first_groups += groups.add(
        np.tile(_GROUPED_PLACES, is_grouped.sum()),
        first_groups[list_of[owners]] + places,
        tests[picked, BIT:LOSS],
        lanes,
        1 << bits,
    )

    first_groups, list_ends = np.where(is_grouped, first_groups, at.NONE), np.cumsum(sizes)
    rows: dict[str, list[ArrayLike]] = {
        "lists": [list_ends - sizes, list_ends, first_groups, lists.words],
        "candidates": [own_starts, ends, outputs.highest[members], outputs.templates[members]],
        "tests": [g.bits[tests[:, BIT]], tests[:, VALUE:]],
    }
    return {name: np.column_stack(columns).astype(np.int32) for name, columns in rows.items()}


def _grouped_first(g: Tables, outputs: Outputs) -> tuple[Array, Array]:
    """The tests by output, and three bounds of each output's: a group can take the first part."""
    places = g.bits[outputs.tests[:, BIT], 0]
    is_taken = np.isin(places, _GROUPED_PLACES) & _is_fatal(outputs)
    keys = 2 * outputs.tests[:, OWNER] + ~is_taken
    order = np.argsort(keys, kind="stable")
    wanted = 2 * np.arange(len(outputs.highest)) + np.arange(3)[:, None]
    return outputs.tests[order], keys[order].searchsorted(wanted)
