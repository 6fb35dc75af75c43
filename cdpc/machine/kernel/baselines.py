"""What the deciders `skip` and `scored` do where no rule matches."""

from __future__ import annotations

from cdpc.machine.kernel.nearest import best_template, count_misses, nearest_template
from cdpc.machine.kernel.repairs import can_skip, is_stalled, passing_step
from cdpc.native.jit import kernel
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables

TUNING = (
    (10, 10, 10, 5, 5, 20, 10, 10, 20, 5, 0, 0),
    (10, 10, 10, 5, 10, 80, 80, 80, 0, 20, 1, 0),  # from tests/benchmarks/tune_baselines.py
)


@kernel
def skipping_step(g: Tables, s: State) -> int:
    tuning = s.tuning[at.FOR_BASELINES]
    is_last_word = s.items[s.places[at.FIRST], at.START] == s.counters[at.WORD_COUNT] - 1
    if tuning[at.SPARES_LAST_WORD] and is_last_word and s.counters[at.DEPTH] > 1:
        return len(g.templates) + at.CLOSE  # an outer node may have a use for it
    template = nearest_template(g, s) if tuning[at.SKIPS_BLAMED_CELL] else at.NONE
    if template != at.NONE:
        want = count_misses(g, s, template)[1]
        cell = at.NONE if want == at.NONE else g.wants[want, 1]
        if at.SECOND <= cell <= at.THIRD and can_skip(s, cell):
            return len(g.templates) + at.SKIP + cell
    return passing_step(g, s)


@kernel
def scored_step(g: Tables, s: State) -> int:
    """Force the best rule, unless none is legal or forcing gets nowhere."""
    template = best_template(g, s, s.tuning[at.FOR_BASELINES], True)
    if template == at.NONE or is_stalled(s):
        return passing_step(g, s)
    return len(g.templates) + at.FIRST_FORCED + g.templates[template, at.RULE]
