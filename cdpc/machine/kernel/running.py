"""The machine's main loop."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.baselines import scored_step, skipping_step
from cdpc.machine.kernel.explaining import explain
from cdpc.machine.kernel.matching import look
from cdpc.machine.kernel.moves import reset
from cdpc.machine.kernel.network import best_repair, score_repairs
from cdpc.machine.kernel.nodes import write_nodes
from cdpc.machine.kernel.repairs import has_room, is_over, is_over_budget, passing_step, take_step
from cdpc.machine.kernel.search import highest_output
from cdpc.native.jit import entry, inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import Batch, Rivals, State, Tables, Weights


@inlined
def decide(g: Tables, s: State, net: Weights, decider: int) -> int:
    """The decider's step in a state that has been looked at; NONE if `rules` is stuck.

    No repair of the net's can beat an output above the cap, so they are run last.
    """
    template = highest_output(g, s, decider == at.NET_DECIDER)[0]
    if template != at.NONE or decider == at.RULES_DECIDER:
        return template
    if decider == at.NET_DECIDER:
        score_repairs(g, s, net)
        return len(g.templates) + best_repair(net, at.NONE)
    return scored_step(g, s) if decider == at.SCORED_DECIDER else skipping_step(g, s)


@kernel
def _parse(g: Tables, s: State, net: Weights, decider: int, log: Array, outcome: Array) -> int:
    """Take and log the decider's steps until it finishes, is stuck or loops. Returns the status."""
    status, step = at.PARSED, at.NONE
    while not is_over(s):
        if not has_room(g, s) or len(log) <= outcome[at.LOG_END]:
            return at.NO_ROOM
        if is_over_budget(s):
            outcome[at.LOOPING_TEMPLATE] = step
            return at.LOOPED
        look(s)
        step = log[outcome[at.LOG_END], at.STEP] = decide(g, s, net, decider)
        outcome[at.LOG_END] += 1
        outcome[at.WORDS_TAKEN] = s.counters[at.TAKEN]
        if step == at.NONE:
            return at.STUCK
        if step >= len(g.templates):
            status = at.REPAIRED
        take_step(g, s, net, step)
    return status


@kernel
def _wind_up(g: Tables, s: State, net: Weights) -> bool:
    """Skip the words that are left and close the open nodes. False if the state is too small."""
    while not is_over(s) and has_room(g, s):
        look(s)
        take_step(g, s, net, passing_step(g, s))
    return is_over(s)


@entry
def run_batch(
    g: Tables, s: State, net: Weights, rivals: Rivals, decider: int, batch: Batch
) -> bool:
    """Parse the sentences, or explain their logged steps. False if some array is too small.

    Where `rules` fails, parsing writes no tree, and explaining writes what was built.
    """
    is_explaining, log_start = batch.log.shape[1] == at.LOG_COLUMNS, 0
    for sentence in range(len(batch.outcomes)):
        outcome = batch.outcomes[sentence]
        reset(g, s, batch.classes[batch.starts[sentence] : batch.starts[sentence + 1]])
        if is_explaining:
            log = batch.log[log_start : outcome[at.LOG_END]]
            fits = explain(g, s, net, rivals, decider, log)
        else:
            outcome[at.LOG_END] = log_start
            outcome[at.STATUS] = _parse(g, s, net, decider, batch.log, outcome)
            fits = outcome[at.STATUS] != at.NO_ROOM
        if fits and (is_explaining or decider != at.RULES_DECIDER):
            fits = _wind_up(g, s, net)
        if not (fits and write_nodes(s, batch, sentence)):
            return False
        log_start = outcome[at.LOG_END]
    return True
