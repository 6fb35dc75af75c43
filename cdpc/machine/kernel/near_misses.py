"""How near each legal template in play is to matching, for tools that look inside a parse."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array1, Array2
from cdpc.machine.kernel.explaining import log_failed_test
from cdpc.machine.kernel.matching import is_legal
from cdpc.machine.kernel.nearest import score_template
from cdpc.machine.kernel.packets import list_members
from cdpc.native.jit import scalar_entry
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@scalar_entry
def log_near_misses(g: Tables, s: State, log: Array2[np.int64], scores: Array1[np.int64]) -> int:
    """Write a row of the log and a score for each, and return their count."""
    count = 0
    for listed in range(list_members(g, s, g.members)):
        template = s.in_play[listed]
        if is_legal(g, s, template):
            for column in range(at.LOG_COLUMNS):
                log[count, column] = at.NONE
            log[count, at.NEAREST] = template
            log_failed_test(g, s, log[count])
            scores[count] = score_template(g, s, template, s.tuning[at.FOR_MESSAGES])
            count += 1
    return count
