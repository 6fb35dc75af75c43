"""The rules in play that come nearest to matching, for messages and tools."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2, Array3
from cdpc.machine.kernel.explaining import log_failed_test
from cdpc.machine.kernel.matching import is_legal, look
from cdpc.machine.kernel.moves import reset
from cdpc.machine.kernel.nearest import score_template
from cdpc.machine.kernel.packets import list_members
from cdpc.machine.kernel.repairs import has_room, take_step
from cdpc.native.jit import entry, kernel, scalar_entry
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State, Tables, Weights

_LEFT_OUT = -(2**62)


class Ranking(NamedTuple):
    is_written: Array1[np.uint8]
    """For each template, 0 if a pattern compiled to it."""
    scores: Array1[np.int64]
    """Scratch, beside `State.in_play`."""


@scalar_entry
def log_near_misses(g: Tables, s: State, r: Ranking, log: Array2[np.int64]) -> int:
    """Give a blank row to each legal, written rule, the best score first. Returns their count."""
    count = list_members(g, s, g.members)
    for listed in range(count):
        template, r.scores[listed] = s.in_play[listed], _LEFT_OUT
        if r.is_written[template] and is_legal(g, s, template):
            r.scores[listed] = score_template(g, s, template, s.tuning[at.FOR_MESSAGES])
    for row in range(len(log)):
        log[row, at.NEAREST] = _take_best(g, s.in_play[:count], r.scores)
        if log[row, at.NEAREST] == at.NONE:
            return row
        log_failed_test(g, s, log[row])
    return len(log)


@kernel
def _take_best(g: Tables, templates: Array, scores: Array) -> int:
    """The earliest of those that score best, or NONE. Its rule is left out from then on."""
    best, most = at.NONE, _LEFT_OUT
    for listed in range(len(templates)):
        if scores[listed] > most or (scores[listed] == most and templates[listed] < best):
            best, most = templates[listed], scores[listed]
    for listed in range(len(templates) if best != at.NONE else 0):
        if g.templates[templates[listed], at.RULE] == g.templates[best, at.RULE]:
            scores[listed] = _LEFT_OUT
    return best


@entry
def log_where_stuck(
    g: Tables, s: State, net: Weights, batch: Batch, r: Ranking, logs: Array3[np.int64]
) -> bool:
    """The near misses of each sentence on which `rules` got stuck. False if `s` is too small."""
    for sentence in range(len(batch.outcomes)):
        if batch.outcomes[sentence, at.STATUS] == at.STUCK:
            reset(g, s, batch.classes[batch.starts[sentence] : batch.starts[sentence + 1]])
            first = batch.outcomes[sentence - 1, at.LOG_END] if sentence else 0
            for row in range(first, batch.outcomes[sentence, at.LOG_END]):
                if not has_room(g, s):
                    return False
                look(s)
                if batch.log[row, at.STEP] != at.NONE:
                    take_step(g, s, net, batch.log[row, at.STEP])
            log_near_misses(g, s, r, logs[sentence])
    return True
