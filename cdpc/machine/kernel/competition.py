"""How clearly a step won, and which word the net blames: all from its activations."""

from __future__ import annotations

import math

from cdpc.arrays import Array
from cdpc.machine.kernel.context import suspect_token
from cdpc.machine.kernel.matching import bit_is_on
from cdpc.machine.kernel.network import best_repair, hidden_output
from cdpc.machine.kernel.packets import list_members
from cdpc.native.jit import inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights

RESTING_DISTANCE = 0.05
RIVAL_ACTIVATION = 0.03
"""That of a losing template output at its peak. It falls fourfold for each peak's height below."""
NEIGHBOUR_SHARE = 0.7
_DEEPEST = 4


@inlined
def _output(g: Tables, s: State, net: Weights, known: Array, output: int, floor: int) -> int:
    """A template output's value; the sum stops as soon as it is known not to pass `floor`."""
    value, stamp = net.ranked[output, 0], known[len(g.bits)]
    for loss in range(net.ranked[output, 1], net.ranked[output, 2]):
        if value <= floor:
            break
        bit = net.losses[loss, 0]
        if known[bit] < stamp:
            known[bit] = stamp + bit_is_on(g, s, bit)
        value -= net.losses[loss, 2] * ((known[bit] - stamp) ^ net.losses[loss, 1])
    return value


@kernel
def log_template_win(g: Tables, s: State, net: Weights, known: Array, row: Array) -> None:
    """Rivals test the same bits, so `known` keeps each, plus a stamp that rises at every step."""
    known[len(g.bits)] += 2
    step = row[at.STEP]
    rival, rival_value, squares = at.NONE, 0, 0.0
    for listed in range(list_members(g, s, g.members)):
        output = s.in_play[listed]
        peak = net.ranked[output, 0]
        if g.templates[output, at.RULE] != g.templates[step, at.RULE] and peak > at.REPAIR_CAP:
            value = _output(g, s, net, known, output, -_DEEPEST * peak)
            squares += (RIVAL_ACTIVATION * 4.0 ** (value / peak - 1)) ** 2
            if rival == at.NONE or value > rival_value:
                rival, rival_value = output, value
    value = _output(g, s, net, known, step, 0)
    row[at.RUNNER_UP] = rival
    row[at.MARGIN] = round((value - rival_value) / value * at.DISTANCE_UNIT)
    row[at.DISTANCE] = round(math.sqrt(RESTING_DISTANCE**2 + squares) * at.DISTANCE_UNIT)


@kernel
def log_repair_win(g: Tables, net: Weights, repair: int, row: Array) -> None:
    """No template output is near its ideal of 1, and the repairs share one unit of activation."""
    value, total, squares = net.repairs[repair], 0.0, 0.0
    for listed in range(1, net.open[0] + 1):
        share = math.exp((net.repairs[net.open[listed]] - value) / at.REPAIR_UNIT)
        total, squares = total + share, squares + share**2
    rival, rival_share = best_repair(net, repair), 0.0
    if rival != at.NONE:
        row[at.RUNNER_UP] = len(g.templates) + rival
        rival_share = math.exp((net.repairs[rival] - value) / at.REPAIR_UNIT)
    row[at.MARGIN] = round((1 - rival_share) / total * at.DISTANCE_UNIT)
    doubt = (1 - 1 / total) ** 2 + (squares - 1) / total**2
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
