"""Arranging the net's template outputs in vectors, to work out all of a step's rivals at once."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array, distinct_rows, ranges
from cdpc.machine.groups import Groups
from cdpc.machine.outputs import BIT, LOSS, OWNER
from cdpc.native.vectors import LANES, LINE
from cdpc.program import layout as at
from cdpc.program.layout import Rivals, Tables


def arrange_rivals(g: Tables, peaks: Array, tests: Array, groups: Groups) -> Rivals:
    """From the net's `as_losses`. An output that can never pass the repairs' cap is no rival."""
    members = np.argsort(g.templates[:, at.PACKET], kind="stable")
    members = members[peaks[members] > at.REPAIR_CAP]
    packets = g.templates[members, at.PACKET]
    vectors, lanes = _cut(LANES, packets)
    outputs = np.full((3, np.count_nonzero(lanes == 0), LANES), at.NONE, np.float32)
    outputs[:, vectors, lanes] = members, g.templates[members, at.RULE], peaks[members]

    tests = tests[np.lexsort((g.bits[tests[:, BIT], 0], tests[:, OWNER]))]
    starts = tests[:, OWNER].searchsorted(np.arange(len(peaks) + 1))
    owners, picked = ranges(starts[members], starts[members + 1])
    places, targets = g.bits[tests[picked, BIT]].T
    is_needed = (places != at.IN_PLAY) | (targets != packets[owners])  # its own packet is in play
    owners, tests, places = owners[is_needed], tests[picked[is_needed]], places[is_needed]

    layers = _positions_in_runs(owners, places)  # an output's tests on one place go in several rows
    keys, rows = distinct_rows(packets[owners], places, layers, vectors[owners])
    losses = np.zeros((len(keys), LANES), np.float32)
    losses[rows, lanes[owners]] = tests[:, LOSS]
    row_groups, row_lanes = _cut(LINE, keys[:, 0], keys[:, 1])
    (firsts,) = np.nonzero(row_lanes == 0)
    marks = row_lanes[rows], 1 << lanes[owners]
    every_packet = np.arange(g.members[0])
    return Rivals(
        packets=at.pack_lists(every_packet[:-1, None].tolist()),
        first_vectors=packets[lanes == 0].searchsorted(every_packet),
        first_groups=keys[firsts, 0].searchsorted(every_packet),
        group_offset=groups.add(keys[firsts, 1], row_groups[rows], tests[:, BIT:LOSS], *marks),
        first_losses=np.append(firsts, len(keys)),
        losses=losses,
        losers=keys[:, -1].copy(),
        templates=outputs[0].astype(np.int32),
        rules=outputs[1],
        peaks=outputs[2],
        lost=np.zeros_like(outputs[2]),
    )


def _positions_in_runs(*columns: Array) -> Array:
    """For each row, how many equal ones come straight before it."""
    numbers, is_new = np.arange(len(columns[0])), np.diff(columns, prepend=0).any(0)
    return numbers - np.maximum.accumulate(numbers * is_new)


def _cut(size: int, *columns: Array) -> tuple[Array, Array]:
    """Cut each run of equal rows into pieces. For each row: its piece, and its position there."""
    positions = _positions_in_runs(*columns) % size
    return np.cumsum(positions == 0) - 1, positions
