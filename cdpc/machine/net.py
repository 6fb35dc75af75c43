"""The net: integer weights, what they compute, and how the kernel holds them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import attrs
import numpy as np

from cdpc.arrays import Array, aligned, aligned_copy
from cdpc.machine.menu import Model, repair_menu
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar

NO_FLOOR = -at.HIDDEN_CAP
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
    """The hidden layer, and the repair and blame outputs that it feeds, all in 1..REPAIR_CAP."""

    hidden_weights: Array
    """int8, inputs by units. The signals come first, and then each atom in each view."""
    hidden_bias: Array
    repair_weights: Array
    """int8, outputs by units."""
    repair_bias: Array
    scales: Array
    """The hidden units' right shift and floor, and the outputs' right shift."""
    atoms: tuple[str, ...] = ()
    """By name, since declaring a feature renumbers them but leaves the net fresh."""
    models: tuple[Model, ...] = ()

    def outputs(self, inputs_on: Array) -> Array:
        """By the definition, given the numbers of the inputs that are on."""
        sums = self.hidden_weights[inputs_on].sum(0, dtype=np.int64) + self.hidden_bias
        shifted = sums >> self.scales[at.HIDDEN_SHIFT]
        hidden = np.clip(shifted, self.scales[at.HIDDEN_FLOOR], at.HIDDEN_CAP)
        totals = self.repair_weights @ hidden + self.repair_bias
        return np.clip(totals >> self.scales[at.REPAIR_SHIFT], 1, at.REPAIR_CAP)

    def hidden_weights_for(self, grammar: CompiledGrammar) -> Array:
        """The first layer, with its rows in the order of the grammar's own atoms."""
        weights = np.zeros((input_count(grammar), len(self.hidden_bias)), np.int8)
        weights[: at.SIGNALS] = self.hidden_weights[: at.SIGNALS]
        for old, name in enumerate(self.atoms):
            if (new := grammar.atoms.number.get(name)) is not None:
                weights[_rows_of(new)] = self.hidden_weights[_rows_of(old)]
        return weights


def _rows_of(atom: int) -> slice:
    return slice(at.SIGNALS + atom * at.VIEWS, at.SIGNALS + (atom + 1) * at.VIEWS)


def input_count(grammar: CompiledGrammar) -> int:
    """How many inputs the hidden layer has."""
    return at.SIGNALS + len(grammar.atom_names) * at.VIEWS


@attrs.frozen(eq=False)
class Net:
    fingerprint: str
    templates: TemplateLayer
    repairs: RepairLayers

    def outputs(self, bits: Array, inputs_on: Array) -> Array:
        """Every output that stands for a step, by the definition."""
        repairs = self.repairs.outputs(inputs_on)[: -at.SUSPECTS]
        return np.concatenate([self.templates.outputs(bits), repairs])


def untaught_repairs(grammar: CompiledGrammar) -> RepairLayers:
    """No hidden units: it skips or else closes, and blames the first cell."""
    count = len(repair_menu(grammar, ()))
    bias = np.zeros(count + at.SUSPECTS, np.int64)
    bias[[at.SKIP, at.CLOSE, count + at.NEAR_SUSPECTS]] = 3000, 2000, 3000
    return RepairLayers(
        np.zeros((at.SIGNALS, 0), np.int8),
        np.zeros(0, np.int32),
        np.zeros((len(bias), 0), np.int8),
        bias,
        np.zeros(3, np.int64),
    )


def blank_net(grammar: CompiledGrammar) -> Net:
    """A net with no weights, to fill the kernel's argument when another decider runs."""
    count = len(grammar.tables.templates)
    templates = TemplateLayer.from_rows([{}] * count, [0] * count)
    return Net(grammar.fingerprint, templates, untaught_repairs(grammar))


def arrange(net: Net, grammar: CompiledGrammar, model_classes: Sequence[int]) -> at.Weights:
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
    by_rank = sorted(range(len(ranked)), key=lambda output: -ranked[output][0])
    rank = {output: position for position, output in enumerate(by_rank)}
    return at.Weights(
        ranked=np.array(ranked, dtype=np.int64).reshape(-1, 3),
        losses=np.array(losses, dtype=np.int64).reshape(-1, 3),
        by_rank=np.array(by_rank, dtype=np.int64),
        gated=at.pack_lists([sorted(outputs, key=rank.__getitem__) for outputs in gated]),
        gated_blocks=at.pack_bit_sets([[rank[n] for n in outputs] for outputs in gated]),
        models=np.array(model_classes, dtype=np.int64),
        **arrange_repairs(net.repairs, grammar),
    )


def arrange_repairs(layers: RepairLayers, grammar: CompiledGrammar) -> dict[str, Array]:
    """The fields of Weights that come from the repair layers."""
    atoms = grammar.atoms
    kept = [atoms.pack(n for n in m.kept or () if n in atoms.number) for m in layers.models]
    return {
        "hidden_weights": aligned_copy(layers.hidden_weights_for(grammar)),
        "hidden_bias": np.array(layers.hidden_bias, dtype=np.int32),
        "repair_weights": aligned_copy(layers.repair_weights.astype(np.int8)),
        "repair_bias": np.array(layers.repair_bias, dtype=np.int64),
        "scales": np.array(layers.scales, dtype=np.int64),
        "menu": np.array(repair_menu(grammar, layers.models), dtype=np.int64),
        "kept": np.array(kept, dtype=np.int64).reshape(-1, atoms.blocks),
        "context": np.zeros(1 + input_count(grammar), np.int64),
        "sums": aligned(layers.hidden_bias.shape, np.int32),
        "hidden": aligned(layers.hidden_bias.shape, np.int16),
        "open": np.zeros(1 + len(layers.repair_bias), np.int64),
        "repairs": np.zeros(len(layers.repair_bias), np.int64),
    }
