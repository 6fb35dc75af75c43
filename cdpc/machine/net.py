"""The net: integer weights, what they compute, and how the kernel holds them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import attrs
import numpy as np

from cdpc.machine.compiled import CompiledGrammar
from cdpc.machine.kernel import layout as at
from cdpc.machine.kernel.layout import Array
from cdpc.machine.lexicon import Reading

NO_FLOOR = -(2**23)
"""As the hidden units' floor, this makes them linear."""


@attrs.frozen(eq=False)
class TemplateLayer:
    """The direct path from the input bits to one output for each template, stored sparsely."""

    starts: Array
    bits: Array
    weights: Array
    bias: Array

    @classmethod
    def from_rows(cls, rows: Sequence[dict[int, int]], bias: Sequence[int]) -> TemplateLayer:
        pairs = [pair for row in rows for pair in sorted(row.items())]
        return cls(
            np.cumsum([0, *map(len, rows)], dtype=np.int64),
            np.array([bit for bit, _ in pairs], dtype=np.int32),
            np.array([weight for _, weight in pairs], dtype=np.int32),
            np.array(bias, dtype=np.int32),
        )

    def rows(self) -> list[dict[int, int]]:
        """For each output, its weight on each bit; bits left out have weight 0."""
        pairs = list(zip(self.bits.tolist(), self.weights.tolist(), strict=True))
        ends = self.starts.tolist()
        return [dict(pairs[start:end]) for start, end in pairwise(ends)]

    def outputs(self, bits: Array) -> Array:
        sums = np.cumsum([0, *(self.weights.astype(np.int64) * bits[self.bits])], dtype=np.int64)
        return self.bias + np.diff(sums[self.starts])


@attrs.frozen(eq=False)
class RepairLayers:
    """The hidden layer, and the repair outputs that it feeds. These lie in 1..REPAIR_CAP."""

    hidden_weights: Array
    """int8, bits by units."""
    hidden_bias: Array
    repair_weights: Array
    """int8, repairs by units."""
    repair_bias: Array
    scales: Array
    """The hidden units' right shift and floor, and the repair outputs' right shift."""
    stand_ins: tuple[Reading, ...] = ()
    """The words that a repair may imagine where one is missing."""

    def outputs(self, bits: Array) -> Array:
        sums = bits.astype(np.int64) @ self.hidden_weights + self.hidden_bias
        hidden = np.maximum(sums >> self.scales[at.HIDDEN_SHIFT], self.scales[at.HIDDEN_FLOOR])
        totals = self.repair_weights @ hidden + self.repair_bias
        return np.clip(totals >> self.scales[at.REPAIR_SHIFT], 1, at.REPAIR_CAP)


@attrs.frozen(eq=False)
class Net:
    fingerprint: str
    templates: TemplateLayer
    repairs: RepairLayers

    def outputs(self, bits: Array) -> Array:
        """Every output for one input vector, by the definition."""
        return np.concatenate([self.templates.outputs(bits), self.repairs.outputs(bits)])


def blank_net(grammar: CompiledGrammar) -> Net:
    """A net with no weights, to fill the kernel's argument when another decider runs."""
    count = len(grammar.tables.templates)
    repairs = RepairLayers(
        np.zeros((grammar.bit_count, 0), np.int8),
        np.zeros(0, np.int32),
        np.zeros((at.FIRST_FORCED + count, 0), np.int8),
        np.zeros(at.FIRST_FORCED + count, np.int64),
        np.zeros(3, np.int64),
    )
    return Net(grammar.fingerprint, TemplateLayer.from_rows([{}] * count, [0] * count), repairs)


def arrange(net: Net, grammar: CompiledGrammar, stand_in_classes: Sequence[int]) -> at.Weights:
    """Write each template output as its highest value less a loss for each unsuitable bit.

    An output that cannot pass the repairs' cap while some packet's bit is off is listed only under
    the packets that turn that bit on. This is read from the weights, not from the rules.
    """
    activators = dict(zip(grammar.packet_bits, grammar.packet_activators, strict=True))
    ranked: list[tuple[int, int, int]] = []
    losses: list[tuple[int, int, int]] = []
    gated: list[list[int]] = [[] for _ in grammar.packet_bits]
    for output, (row, bias) in enumerate(
        zip(net.templates.rows(), net.templates.bias.tolist(), strict=True)
    ):
        highest = bias + sum(weight for weight in row.values() if weight > 0)
        gates = (
            b for b, w in row.items() if b in activators and highest - w <= at.REPAIR_CAP < highest
        )
        gate = next(gates, None)
        if highest > at.REPAIR_CAP:
            for packet in range(len(gated)) if gate is None else activators[gate]:
                gated[packet].append(output)
        start = len(losses)
        losses += ((bit, weight > 0, abs(weight)) for bit, weight in row.items() if bit != gate)
        ranked.append((highest, start, len(losses)))
    repairs = net.repairs
    return at.Weights(
        ranked=np.array(ranked, dtype=np.int64).reshape(-1, 3),
        losses=np.array(losses, dtype=np.int64).reshape(-1, 3),
        gated=at.pack_lists([sorted(outputs, key=lambda n: -ranked[n][0]) for outputs in gated]),
        hidden_weights=np.array(repairs.hidden_weights, dtype=np.int8, order="C"),
        hidden_bias=np.array(repairs.hidden_bias, dtype=np.int32),
        repair_weights=np.array(repairs.repair_weights, dtype=np.int8, order="C"),
        repair_bias=np.array(repairs.repair_bias, dtype=np.int64),
        scales=np.array(repairs.scales, dtype=np.int64),
        stand_ins=np.array(stand_in_classes, dtype=np.int64),
        hidden=np.zeros(len(repairs.hidden_bias), np.int32),
        repairs=np.zeros(len(repairs.repair_bias), np.int64),
    )
