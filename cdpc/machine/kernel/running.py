"""The machine's main loop."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.baselines import scored_step, skipping_step
from cdpc.machine.kernel.explaining import explain, log_step, token_from
from cdpc.machine.kernel.matching import look
from cdpc.machine.kernel.moves import reset
from cdpc.machine.kernel.network import net_step
from cdpc.machine.kernel.printing import NEWLINE, put, put_tree
from cdpc.machine.kernel.repairs import has_room, is_over, is_over_budget, passing_step, take_step
from cdpc.machine.kernel.search import matching_template
from cdpc.native.jit import entry, kernel
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State, Tables, Weights


@kernel
def decide(g: Tables, s: State, net: Weights, decider: int) -> int:
    """The decider's step in a state that has been looked at; NONE if `rules` is stuck."""
    if decider == at.NET_DECIDER:
        return net_step(g, s, net)
    template = matching_template(g, s)
    if template != at.NONE or decider == at.RULES_DECIDER:
        return template
    return scored_step(g, s) if decider == at.SCORED_DECIDER else skipping_step(g, s)


@kernel
def token_at(s: State, cell: int) -> int:
    """The first word at or after a cell, or the last word of the sentence."""
    return min(token_from(s, s.places[cell]), s.counters[at.WORD_COUNT] - 1)


@kernel
def _run_sentence(
    g: Tables, s: State, net: Weights, decider: int, log: Array, outcome: Array
) -> int:
    status, step = at.PARSED, at.NONE
    while not is_over(s):
        if not has_room(g, s) or 0 < len(log) <= outcome[at.LOG_END]:
            return at.NO_ROOM
        look(s)
        if status < at.STUCK and is_over_budget(s):
            status, outcome[at.LOOPING_TEMPLATE] = at.LOOPED, step
        if status < at.STUCK:
            step = decide(g, s, net, decider)
            if len(log):
                log[outcome[at.LOG_END], at.STEP] = step
                if log.shape[1] == at.LOG_COLUMNS:
                    log_step(g, s, net, decider, step, log[outcome[at.LOG_END]])
                outcome[at.LOG_END] += 1
            if step == at.NONE or step >= len(g.templates):
                status = at.STUCK if step == at.NONE else at.REPAIRED
            outcome[at.WORDS_TAKEN] = s.counters[at.TAKEN]
        if status >= at.STUCK:
            if decider == at.RULES_DECIDER and len(log) == 0:
                return status
            step = passing_step(g, s)
        take_step(g, s, net, step)
    return status


@entry
def run_batch(g: Tables, s: State, net: Weights, decider: int, batch: Batch) -> int:
    """Write one line a sentence. Returns their length, or NONE if the state or log is too small.

    Where `rules` fails the line is empty or, when steps are logged, holds what was built.
    """
    position = log_end = 0
    for sentence in range(len(batch.outcomes)):
        first, end = batch.starts[sentence], batch.starts[sentence + 1]
        outcome = batch.outcomes[sentence]
        outcome[at.LOG_END] = log_end
        reset(g, s, batch.classes[first:end])
        outcome[at.STATUS] = _run_sentence(g, s, net, decider, batch.log, outcome)
        if outcome[at.STATUS] == at.NO_ROOM:
            return at.NONE
        if end > first and is_over(s):
            position = put_tree(g, s, batch, position, first)
        position = put(batch.output, position, NEWLINE)
        if len(batch.log) and batch.log.shape[1] > 1 and outcome[at.STATUS] != at.PARSED:
            reset(g, s, batch.classes[first:end])
            explain(g, s, net, decider, batch.log[log_end : outcome[at.LOG_END]], outcome)
        log_end = outcome[at.LOG_END]
    return position
