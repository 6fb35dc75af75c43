"""What the deciders `skip` and `scored` do where no rule matches."""

from __future__ import annotations

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.jit import kernel
from cdpc.machine.kernel.layout import State, Tables
from cdpc.machine.kernel.nearest import nearest_template, score_template
from cdpc.machine.kernel.repairs import can_skip, is_stalled, passing_step

TUNING = (10, 10, 10, 5, 5, 20, 10, 10, 20, 5, 1, 0)
"""State.tuning, as found by tests/benchmarks/tune_baselines.py."""


@kernel
def skipping_step(g: Tables, s: State) -> int:
    is_last_word = s.items[s.places[at.FIRST], at.START] == s.counters[at.WORD_COUNT] - 1
    if s.tuning[at.SPARES_LAST_WORD] and is_last_word and s.counters[at.DEPTH] > 1:
        return len(g.templates) + at.CLOSE  # an outer node may have a use for it
    template = nearest_template(g, s) if s.tuning[at.SKIPS_BLAMED_CELL] else at.NONE
    if template != at.NONE:
        want = score_template(g, s, template)[1]
        cell = at.NONE if want == at.NONE else g.wants[want, 1]
        if at.SECOND <= cell <= at.THIRD and can_skip(s, cell):
            return len(g.templates) + at.SKIP + cell
    return passing_step(g, s)


@kernel
def scored_step(g: Tables, s: State) -> int:
    """Force the best rule, unless none is legal or forcing gets nowhere."""
    template = at.NONE if is_stalled(s) else nearest_template(g, s)
    if template == at.NONE:
        return passing_step(g, s)
    return len(g.templates) + at.FIRST_FORCED + g.templates[template, at.RULE]
