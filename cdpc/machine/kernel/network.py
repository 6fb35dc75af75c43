"""The net's choice of a repair. It reads the weights and its inputs, and never a pattern."""

from __future__ import annotations

from cdpc.machine.kernel.context import list_context
from cdpc.machine.kernel.repairs import list_legal_repairs
from cdpc.native.jit import inlined, kernel
from cdpc.native.vectors import dot, prefetch
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights

_ROWS_IN_16_BITS = 256


@inlined
def hidden_output(net: Weights, output: int) -> int:
    """An output that the hidden layer feeds."""
    row = net.output_rows[output]
    total = dot(net.hidden, net.repair_weights[row])
    return min(max((total + net.repair_bias[row]) >> net.scales[at.REPAIR_SHIFT], 1), at.REPAIR_CAP)


@inlined
def _run_hidden(net: Weights) -> None:
    """Rows are first summed in 16 bits, since a vector then holds twice as many units."""
    sums, partial, context = net.sums, net.hidden, net.context
    for unit in range(len(sums)):
        sums[unit] = net.hidden_bias[unit]
    for first in range(1, context[0] + 1, _ROWS_IN_16_BITS):
        for unit in range(len(sums)):
            partial[unit] = 0
        for listed in range(first, min(first + _ROWS_IN_16_BITS, context[0] + 1)):
            weights = net.hidden_weights[context[listed]]
            for unit in range(len(sums)):
                partial[unit] += weights[unit]
        for unit in range(len(sums)):
            sums[unit] += partial[unit]
    shift, floor = net.scales[at.HIDDEN_SHIFT], net.scales[at.HIDDEN_FLOOR]
    for unit in range(len(sums)):
        net.hidden[unit] = min(max(sums[unit] >> shift, floor), at.HIDDEN_CAP)


@kernel
def score_repairs(g: Tables, s: State, net: Weights) -> None:
    """Run the hidden layer, and leave each legal repair's output in `net.repairs`."""
    list_context(g, s, net)
    for listed in range(1, net.context[0] + 1):
        prefetch(net.hidden_weights[net.context[listed]])
    list_legal_repairs(g, s, net)  # while the rows are on their way
    _run_hidden(net)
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
