"""The net's choice. It reads the weights and the input bits, and never the rules' patterns."""

from __future__ import annotations

import numpy as np

from cdpc.machine.kernel.context import list_context
from cdpc.machine.kernel.matching import bit_is_on, first_failing, first_unknown, next_packet
from cdpc.machine.kernel.memo import (
    find_cell_rows,
    find_node_row,
    memo_column,
    note_pass,
    rule_out,
    ruled_out,
)
from cdpc.machine.kernel.repairs import list_legal_repairs
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights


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
def _value_or_rule_out(g: Tables, s: State, tests: int, column: int, member: int) -> int:
    """An output's value, or 0 if it is illegal or one loss alone takes it to the repairs' cap."""
    value = highest = s.test_ranges[tests, at.HIGHEST]
    covered_end, end = s.test_ranges[tests, at.COVERED_END], s.test_ranges[tests, at.RANGE_END]
    start = first_unknown(s, tests, column, member)
    while True:
        failing = first_failing(g, s, start, end)
        if start < covered_end <= failing and value == highest:
            note_pass(s, column, member)
        if failing == end:
            return value
        if highest - s.tests[failing, 3] <= at.REPAIR_CAP:
            if failing < covered_end:
                rule_out(s, s.tests[failing, 0], column, member)
            return 0
        start, value = failing + 1, value - s.tests[failing, 3]


@inlined
def _best_template_output(g: Tables, s: State, net: Weights) -> int:
    """The highest legal template output above the repairs' cap, or NONE."""
    find_cell_rows(s, True)
    best, best_value = at.NONE, at.REPAIR_CAP
    packet = next_packet(g, s, at.NONE)
    while packet != at.NONE:
        find_node_row(s, True, packet)
        for pair in range(net.gated_blocks[packet], net.gated_blocks[packet + 1], 2):
            first = len(g.templates) + net.gated_blocks[pair] * at.ATOMS_PER_BLOCK
            if s.test_ranges[first, at.HIGHEST] <= best_value:
                break
            column = memo_column(s, net.gated_blocks[pair])
            members = net.gated_blocks[pair + 1] & ~ruled_out(s, column)
            while members:
                tests = first + lowest_bit(members)
                if s.test_ranges[tests, at.HIGHEST] <= best_value:
                    break
                value = _value_or_rule_out(g, s, tests, column, members & -members)
                if value > best_value:
                    best, best_value = tests - len(g.templates), value
                members &= members - 1
        packet = next_packet(g, s, packet)
    return at.NONE if best == at.NONE else net.by_rank[best]


@kernel
def hidden_output(net: Weights, row: int) -> int:
    """An output that the hidden layer feeds. The sum is in 32 bits, so that it vectorises."""
    total, weights, hidden = np.int32(0), net.repair_weights[row], net.hidden
    for unit in range(len(hidden)):
        total = np.int32(total + np.int32(hidden[unit]) * np.int32(weights[unit]))
    return min(max((total + net.repair_bias[row]) >> net.scales[at.REPAIR_SHIFT], 1), at.REPAIR_CAP)


@inlined
def _run_hidden(net: Weights) -> None:
    """Rows are added four at a time, so that they are fetched from memory together."""
    sums, context, weights = net.sums, net.context, net.hidden_weights
    for unit in range(len(sums)):
        sums[unit] = net.hidden_bias[unit]
    spare = context[0] % 4
    for listed in range(1, spare + 1):
        for unit in range(len(sums)):
            sums[unit] += weights[context[listed], unit]
    for listed in range(spare + 1, context[0], 4):
        a, b = weights[context[listed]], weights[context[listed + 1]]
        c, d = weights[context[listed + 2]], weights[context[listed + 3]]
        for unit in range(len(sums)):
            sums[unit] += np.int16(np.int16(a[unit]) + b[unit] + c[unit] + d[unit])
    shift, floor = net.scales[at.HIDDEN_SHIFT], net.scales[at.HIDDEN_FLOOR]
    for unit in range(len(sums)):
        net.hidden[unit] = min(max(sums[unit] >> shift, floor), at.HIDDEN_CAP)


@kernel
def score_repairs(g: Tables, s: State, net: Weights) -> None:
    """Run the hidden layer, and leave each legal repair's output in `net.repairs`."""
    list_context(g, s, net.context)
    _run_hidden(net)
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
