"""Replaying logged runs in the kernel, for what the log does not hold: ties and stuck states."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.machine.engine import Engine, Run
from cdpc.machine.kernel.matching import literals_hold, look
from cdpc.machine.kernel.moves import reset
from cdpc.machine.kernel.packets import first_link, list_members
from cdpc.machine.kernel.repairs import fire
from cdpc.native.jit import inlined, kernel, lowest_bit, scalar_entry
from cdpc.program import layout as at
from cdpc.program.layout import Batch, State, Tables
from cdpc.program.program import Program

PRIORITY, GROUP = range(2)
MOST_SHOWN_PACKETS = 64


class Replay(NamedTuple):
    ranks: Array2[np.int64]
    """For each template, its priority and its group. Templates of one group do not tie."""
    ties: Array1[np.int64]
    """For each row of the log, the best template that tied with the one that fired, or NONE."""
    packets: Array2[np.int64]
    """For each stuck sentence, the first of the active packets, and then NONE."""
    categories: Array1[np.int64]
    """For each stuck sentence, the category in the cell that is to blame, or NONE."""


def template_ranks(program: Program) -> Array:
    """A group is an ordered packet, or else the alternatives of one rule."""
    ordered = {packet.name for packet in program.packets if packet.ordered}
    groups: dict[tuple[str, str], int] = {}
    rows = []
    for rule in (template.rule for template in program.templates):
        group = rule.packet, "" if rule.packet in ordered else rule.name
        rows.append((rule.priority, groups.setdefault(group, len(groups))))
    return np.array(rows, np.int64).reshape(len(rows), 2)


def replay(engine: Engine, ranks: Array, run: Run) -> Replay:
    """`run` is a logged run of the decider `rules`."""
    tables, batch = engine.grammar.tables, run.batch
    steps = np.diff(run.outcomes[:, at.LOG_END], prepend=0)
    items = np.diff(batch.starts) + steps * tables.sizes[at.MOST_NEW_ITEMS]
    found = Replay(
        ranks=ranks,
        ties=np.full(steps.sum(), at.NONE, np.int64),
        packets=np.full((len(steps), MOST_SHOWN_PACKETS), at.NONE, np.int64),
        categories=np.full(len(steps), at.NONE, np.int64),
    )
    engine.runnable(replay_batch)(tables, engine.new_state(int(items.max())), batch, found)
    return found


@scalar_entry
def replay_batch(g: Tables, s: State, batch: Batch, found: Replay) -> None:
    row = 0
    for sentence in range(len(batch.outcomes)):
        reset(g, s, batch.classes[batch.starts[sentence] : batch.starts[sentence + 1]])
        while row < batch.outcomes[sentence, at.LOG_END]:
            look(s)
            step = batch.log[row, at.STEP]
            if step == at.NONE:
                link, shown = first_link(s), 0
                while link and shown < MOST_SHOWN_PACKETS:
                    found.packets[sentence, shown] = s.links[link, 0]
                    link, shown = s.links[link, 1], shown + 1
                found.categories[sentence] = _blamed(g, s, batch.log[row, at.FAILED_WANT])
            else:
                found.ties[row] = _tying_template(g, s, found.ranks, step)
                fire(g, s, step)
            row += 1


@inlined
def _blamed(g: Tables, s: State, want: int) -> int:
    is_cell = want != at.NONE and g.wants[want, 1] <= at.THIRD
    item = s.places[g.wants[want, 1] if is_cell else at.FIRST]
    entry = s.items[item, at.ENTRY]
    if entry != at.NONE:
        return s.reading_tags[s.entries[entry, 0] + lowest_bit(s.items[item, at.ALIVE])]
    return at.NONE if item == at.NOTHING else s.items[item, at.NAME]


@kernel
def _tying_template(g: Tables, s: State, ranks: Array, winner: int) -> int:
    best = len(g.templates)
    for listed in range(list_members(g, s, g.members)):
        template, row = s.in_play[listed], g.templates[s.in_play[listed]]
        is_equal = winner < template < best and ranks[template, PRIORITY] == ranks[winner, PRIORITY]
        is_rival = is_equal and ranks[template, GROUP] != ranks[winner, GROUP]
        if is_rival and literals_hold(g, s, row[at.TESTS_START], row[at.TESTS_END]):
            best = template
    return best if best < len(g.templates) else at.NONE
