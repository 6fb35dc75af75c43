"""How clearly a step won, and which word the net blames: all from its activations."""

from __future__ import annotations

import math

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.kernel.context import suspect_token
from cdpc.machine.kernel.exponential import exponential
from cdpc.machine.kernel.memo import result_of
from cdpc.machine.kernel.network import best_repair, hidden_output
from cdpc.machine.kernel.packets import list_members
from cdpc.machine.kernel.search import winning_value
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.native.vectors import LANES, above, chosen, highest, load, smaller, store, total
from cdpc.program import layout as at
from cdpc.program.layout import Rivals, State, Tables, Weights

RESTING_DISTANCE = 0.05
RIVAL_ACTIVATION = 0.03
"""That of a losing template output at its peak. It falls fourfold for each peak's height below."""
NEIGHBOUR_SHARE = 0.7
_LOG_FALL, _DEEPEST = -math.log(4), 8
"""An output that is more than so many peaks down has no activation to speak of."""


@inlined
def _sum_losses(g: Tables, s: State, rivals: Rivals, packet: int) -> None:
    for group in range(rivals.first_groups[packet], rivals.first_groups[packet + 1]):
        result, first = result_of(g, s, rivals.group_offset + group), rivals.first_losses[group]
        for row in range(first, rivals.first_losses[group + 1]):
            losses = chosen(~s.results[result, row - first], load(rivals.losses, row * LANES), 0)
            start = rivals.losers[row] * LANES
            store(rivals.lost, start, load(rivals.lost, start) + losses)


@kernel
def log_template_win(g: Tables, s: State, rivals: Rivals, row: Array) -> None:
    winner = np.float32(g.templates[row[at.STEP], at.RULE])
    rival, rival_value, squares = at.NONE, 0, 0.0
    for listed in range(list_members(g, s, rivals.packets)):
        packet = s.in_play[listed]
        _sum_losses(g, s, rivals, packet)
        for vector in range(rivals.first_vectors[packet], rivals.first_vectors[packet + 1]):
            rules, peaks = load(rivals.rules, vector * LANES), load(rivals.peaks, vector * LANES)
            others = above(rules, at.NONE) & (above(rules, winner) | above(winner, rules))
            lost = load(rivals.lost, vector * LANES)
            store(rivals.lost, vector * LANES, lost * 0)
            depths = smaller(lost / peaks, _DEEPEST)
            activations = chosen(others, exponential(depths * _LOG_FALL), 0)
            squares += RIVAL_ACTIVATION**2 * float(total(activations * activations))
            values = chosen(others, peaks - lost, -np.inf)
            if others and (rival == at.NONE or highest(values) > rival_value):
                rival_value = int(highest(values))
                rival = rivals.templates[vector, lowest_bit(~above(highest(values), values))]
    value = winning_value(g, s)
    row[at.RUNNER_UP] = rival
    row[at.MARGIN] = round((value - rival_value) / value * at.DISTANCE_UNIT)
    row[at.DISTANCE] = round(math.sqrt(RESTING_DISTANCE**2 + squares) * at.DISTANCE_UNIT)


@kernel
def log_repair_win(g: Tables, net: Weights, repair: int, row: Array) -> None:
    """No template output is near its ideal of 1, and the repairs share one unit of activation."""
    value, whole, squares = net.repairs[repair], 0.0, 0.0
    for listed in range(1, net.open[0] + 1):
        share = math.exp((net.repairs[net.open[listed]] - value) / at.REPAIR_UNIT)
        whole, squares = whole + share, squares + share**2
    rival, rival_share = best_repair(net, repair), 0.0
    if rival != at.NONE:
        row[at.RUNNER_UP] = len(g.templates) + rival
        rival_share = math.exp((net.repairs[rival] - value) / at.REPAIR_UNIT)
    row[at.MARGIN] = round((1 - rival_share) / whole * at.DISTANCE_UNIT)
    doubt = (1 - 1 / whole) ** 2 + (squares - 1) / whole**2
    row[at.DISTANCE] = round(math.sqrt(1 + doubt) * at.DISTANCE_UNIT)


@kernel
def blamed_token(s: State, net: Weights) -> int:
    """The word with most blame on or beside it. The hidden layer must have been run."""
    first = len(net.menu)
    for suspect in range(at.SUSPECTS):
        net.repairs[first + suspect] = hidden_output(net, first + suspect)
    best, most = 0, -1.0
    for candidate in range(at.SUSPECTS):
        token, blame = suspect_token(s, candidate), 0.0
        for suspect in range(at.SUSPECTS):
            gap = abs(suspect_token(s, suspect) - token)
            if gap <= 1:
                share = math.exp(net.repairs[first + suspect] / at.REPAIR_UNIT)
                blame += share * (NEIGHBOUR_SHARE if gap else 1.0)
        if blame > most:
            best, most = token, blame
    return best
