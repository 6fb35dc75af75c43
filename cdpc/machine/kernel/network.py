"""The net's choice. It reads the weights and the input bits, and never the rules' patterns."""

from __future__ import annotations

import numpy as np

from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.context import list_context
from cdpc.machine.kernel.jit import inlined, kernel, lowest_bit
from cdpc.machine.kernel.layout import State, Tables, Weights
from cdpc.machine.kernel.matching import bit_is_on, is_legal, next_packet
from cdpc.machine.kernel.memo import find_cell_rows, find_node_row, memo_column, rule_out, ruled_out
from cdpc.machine.kernel.repairs import list_legal_repairs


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


@inlined
def _value_or_rule_out(
    g: Tables, s: State, net: Weights, output: int, column: int, member: int
) -> int:
    """An output's value, or 0 if one loss alone takes it down to the repairs' cap."""
    value = highest = net.ranked[output, 0]
    for loss in range(net.ranked[output, 1], net.ranked[output, 2]):
        bit = net.losses[loss, 0]
        if bit_is_on(g, s, bit) != net.losses[loss, 1]:
            if highest - net.losses[loss, 2] <= at.REPAIR_CAP:
                if g.bits[bit, 2]:
                    rule_out(s, g.bits[bit, 0], column, member)
                return 0
            value -= net.losses[loss, 2]
    return value


@inlined
def _best_template_output(g: Tables, s: State, net: Weights) -> int:
    """The highest legal template output above the repairs' cap, or NONE."""
    find_cell_rows(s)
    best, best_value = at.NONE, at.REPAIR_CAP
    packet = next_packet(g, s, at.NONE)
    while packet != at.NONE:
        find_node_row(s, packet)
        for pair in range(net.gated_blocks[packet], net.gated_blocks[packet + 1], 2):
            first_rank = net.gated_blocks[pair] * at.ATOMS_PER_BLOCK
            if net.ranked[net.by_rank[first_rank], 0] <= best_value:
                break
            column = memo_column(s, net.gated_blocks[pair], True)
            members = net.gated_blocks[pair + 1] & ~ruled_out(s, column)
            while members:
                output = net.by_rank[first_rank + lowest_bit(members)]
                if net.ranked[output, 0] <= best_value:
                    break
                value = _value_or_rule_out(g, s, net, output, column, members & -members)
                if value > best_value and is_legal(g, s, output):
                    best, best_value = output, value
                members &= members - 1
        packet = next_packet(g, s, packet)
    return best


@kernel
def hidden_output(net: Weights, row: int) -> int:
    """An output that the hidden layer feeds. The sum is in 32 bits, so that it vectorises."""
    total, weights, hidden = np.int32(0), net.repair_weights[row], net.hidden
    for unit in range(len(hidden)):
        total = np.int32(total + np.int32(hidden[unit]) * np.int32(weights[unit]))
    return min(max((total + net.repair_bias[row]) >> net.scales[at.REPAIR_SHIFT], 1), at.REPAIR_CAP)


@kernel
def score_repairs(g: Tables, s: State, net: Weights) -> None:
    """Run the hidden layer, and leave each legal repair's output in `net.repairs`."""
    list_context(g, s, net.context)
    hidden, shift, floor = net.hidden, net.scales[at.HIDDEN_SHIFT], net.scales[at.HIDDEN_FLOOR]
    for unit in range(len(hidden)):
        hidden[unit] = net.hidden_bias[unit]
    for listed in range(1, net.context[0] + 1):
        weights = net.hidden_weights[net.context[listed]]
        for unit in range(len(hidden)):
            hidden[unit] += weights[unit]
    for unit in range(len(hidden)):
        hidden[unit] = min(max(hidden[unit] >> shift, floor), at.HIDDEN_CAP)
    list_legal_repairs(g, s, net)
    for listed in range(1, net.open[0] + 1):
        net.repairs[net.open[listed]] = hidden_output(net, net.open[listed])


@kernel
def best_repair(net: Weights, other_than: int) -> int:
    best, best_value = at.NONE, 0
    for listed in range(1, net.open[0] + 1):
        repair = net.open[listed]
        if net.repairs[repair] > best_value and repair != other_than:
            best, best_value = repair, net.repairs[repair]
    return best


@kernel
def net_step(g: Tables, s: State, net: Weights) -> int:
    """The winning output. No repair can beat an output above the cap, so they are run last."""
    output = _best_template_output(g, s, net)
    if output != at.NONE:
        return output
    score_repairs(g, s, net)
    return len(g.templates) + best_repair(net, at.NONE)
