"""The net's choice. It reads the weights and the input bits, and never the rules' patterns."""

from __future__ import annotations

import math

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.jit import inlined, kernel
from cdpc.machine.kernel.layout import Array, State, Tables, Weights
from cdpc.machine.kernel.matching import bit_is_on, is_legal, next_packet
from cdpc.machine.kernel.repairs import mark_legal_repairs

RESTING_DISTANCE = 0.05
RIVAL_ACTIVATION = 0.05


@kernel
def output_above(g: Tables, s: State, net: Weights, output: int, floor: int) -> int:
    """A template output's value; the sum stops as soon as it is known not to pass `floor`."""
    value = net.ranked[output, 0]
    for loss in range(net.ranked[output, 1], net.ranked[output, 2]):
        if value <= floor:
            break
        if bit_is_on(g, s, net.losses[loss, 0]) != net.losses[loss, 1]:
            value -= net.losses[loss, 2]
    return value


@kernel
def _best_template_output(g: Tables, s: State, net: Weights, other_than: int) -> tuple[int, int]:
    """The highest legal template output above the repairs' cap, outside one rule."""
    best, best_value = at.NONE, at.REPAIR_CAP
    packet = next_packet(g, s, at.NONE)
    while packet != at.NONE:
        for member in range(net.gated[packet], net.gated[packet + 1]):
            output = net.gated[member]
            if net.ranked[output, 0] <= best_value:
                break
            value = output_above(g, s, net, output, best_value)
            if value > best_value and g.templates[output, at.RULE] != other_than:  # noqa: SIM102
                if is_legal(g, s, output):
                    best, best_value = output, value
        packet = next_packet(g, s, packet)
    return best, best_value


@kernel
def score_repairs(g: Tables, s: State, net: Weights) -> None:
    """Run the hidden layer, and leave each legal repair's output in `net.repairs`."""
    hidden = net.hidden
    for unit in range(len(hidden)):
        hidden[unit] = net.hidden_bias[unit]
    for bit in range(len(g.bits)):
        if bit_is_on(g, s, bit):
            weights = net.hidden_weights[bit]
            for unit in range(len(hidden)):
                hidden[unit] += weights[unit]
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit] >> net.scales[at.HIDDEN_SHIFT], net.scales[at.HIDDEN_FLOOR])
    mark_legal_repairs(g, s, net.repairs)
    for repair in range(len(net.repairs)):
        if net.repairs[repair]:
            total, weights = net.repair_bias[repair], net.repair_weights[repair]
            for unit in range(len(hidden)):
                total += hidden[unit] * weights[unit]
            net.repairs[repair] = min(max(total >> net.scales[at.REPAIR_SHIFT], 1), at.REPAIR_CAP)


@inlined
def _best_repair(net: Weights, other_than: int) -> int:
    best, best_value = at.NONE, 0
    for repair in range(len(net.repairs)):
        if net.repairs[repair] > best_value and repair != other_than:
            best, best_value = repair, net.repairs[repair]
    return best


@kernel
def net_step(g: Tables, s: State, net: Weights) -> int:
    """The winning output. No repair can beat an output above the cap, so they are run last."""
    output, _ = _best_template_output(g, s, net, at.NONE)
    if output != at.NONE:
        return output
    score_repairs(g, s, net)
    return len(g.templates) + _best_repair(net, at.NONE)


@kernel
def log_competition(g: Tables, s: State, net: Weights, step: int, row: Array) -> None:
    """Note the runner-up of the step just chosen, and the distance from an ideal win."""
    if step < len(g.templates):
        value = output_above(g, s, net, step, 0)
        rival, rival_value = _best_template_output(g, s, net, g.templates[step, at.RULE])
        shortfall, rivalry = 0.0, 0.0 if rival == at.NONE else RIVAL_ACTIVATION
    else:
        value = net.repairs[step - len(g.templates)]
        repair = _best_repair(net, step - len(g.templates))
        rival = at.NONE if repair == at.NONE else len(g.templates) + repair
        rival_value = 0 if repair == at.NONE else net.repairs[repair]
        shortfall, rivalry = 1 - value / (2 * at.REPAIR_CAP), rival_value / (2 * at.REPAIR_CAP)
    row[at.RUNNER_UP], row[at.MARGIN] = rival, value - rival_value
    distance = math.sqrt(RESTING_DISTANCE**2 + shortfall**2 + rivalry**2)
    row[at.DISTANCE] = round(distance * at.DISTANCE_UNIT)
