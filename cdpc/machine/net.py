"""The net: integer weights, what they compute, and how the kernel holds them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import attrs
import numpy as np

from cdpc.arrays import Array, aligned
from cdpc.machine.menu import Prototype, repair_menu
from cdpc.native.vectors import LANES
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
            np.array(bias, dtype=np.int64),
        )

    def rows(self) -> list[dict[int, int]]:
        """For each output, its weight on each bit; bits left out have weight 0."""
        pairs = list(zip(self.bits.tolist(), self.weights.tolist(), strict=True))
        ends = self.starts.tolist()
        return [dict(pairs[start:end]) for start, end in pairwise(ends)]

    def outputs(self, bits: Array) -> Array:
        return self.biased_sums(self.weights * bits[self.bits])

    def biased_sums(self, terms: Array) -> Array:
        """For each output, its bias and the terms that stand in the places of its weights."""
        sums = np.append(0, np.cumsum(terms, dtype=np.int64))
        return self.bias + np.diff(sums[self.starts])

    def as_losses(self) -> tuple[Array, Array]:
        """Each output's highest value, and rows of output, bit, suitable value and loss."""
        owners, weights = np.arange(len(self.bias)), self.weights.astype(np.int64)
        rows = [np.repeat(owners, np.diff(self.starts)), self.bits, weights > 0, abs(weights)]
        return self.biased_sums(np.maximum(weights, 0)), np.column_stack(rows)


@attrs.frozen(eq=False)
class RepairLayers:
    """The hidden layer, and the repair and blame outputs that it feeds, all in 1..REPAIR_CAP."""

    hidden_weights: Array
    """int8, inputs by units. The signals come first, and then each atom in each view."""
    hidden_bias: Array
    repair_weights: Array
    """int8, rows by units: see `output_rows`."""
    repair_bias: Array
    scales: Array
    """The hidden units' right shift and floor, and the outputs' right shift."""
    atoms: tuple[str, ...] = ()
    """Those that it sees, by name: declaring a feature renumbers them but leaves the net fresh."""
    prototypes: tuple[Prototype, ...] = ()
    shared_rules: tuple[int, ...] = ()
    """The rules, in order, that are forced by one row of weights between them."""

    @property
    def input_count(self) -> int:
        return len(self.hidden_weights)

    @property
    def output_rows(self) -> Array:
        """The row of weights for each repair on the menu, and then for each suspect."""
        owners = np.arange(len(self.repair_bias) + len(self.shared_rules[1:]))
        shared = at.FIRST_FORCED + np.array(self.shared_rules, np.int64)
        owners[shared] = shared[:1]
        return np.unique(owners, return_inverse=True)[1]

    def outputs(self, inputs_on: Array) -> Array:
        """By the definition, given the numbers of the inputs that are on."""
        sums = self.hidden_weights[inputs_on].sum(0, dtype=np.int64) + self.hidden_bias
        shifted = sums >> self.scales[at.HIDDEN_SHIFT]
        hidden = np.clip(shifted, self.scales[at.HIDDEN_FLOOR], at.HIDDEN_CAP)
        totals = self.repair_weights @ hidden + self.repair_bias
        return np.clip(totals >> self.scales[at.REPAIR_SHIFT], 1, at.REPAIR_CAP)[self.output_rows]


@attrs.frozen(eq=False)
class Net:
    fingerprint: str
    templates: TemplateLayer
    repairs: RepairLayers

    def outputs(self, bits: Array, inputs_on: Array) -> Array:
        """Every output that stands for a step, by the definition."""
        repairs = self.repairs.outputs(inputs_on)[: -at.SUSPECTS]
        return np.concatenate([self.templates.outputs(bits), repairs])


def untrained_repairs(grammar: CompiledGrammar) -> RepairLayers:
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
    return Net(grammar.fingerprint, templates, untrained_repairs(grammar))


def arrange(net: Net, grammar: CompiledGrammar, prototype_classes: Sequence[int]) -> at.Weights:
    menu = np.array(repair_menu(grammar, net.repairs.prototypes), dtype=np.int64)
    return at.Weights(
        prototypes=np.array(prototype_classes, dtype=np.int64),
        menu=menu,
        forcible=_forcible(net.repairs, grammar.tables, menu),
        preconditions=_preconditions(grammar.tables, menu),
        output_rows=net.repairs.output_rows,
        **_arrange_inputs(net.repairs, grammar),
        **arrange_repairs(net.repairs),
    )


def _arrange_inputs(layers: RepairLayers, grammar: CompiledGrammar) -> dict[str, Array]:
    atoms = grammar.atoms
    inputs = {name: at.SIGNALS + n * at.VIEWS for n, name in enumerate(layers.atoms) if name}
    kept = [atoms.pack(n for n in m.kept or () if n in atoms.number) for m in layers.prototypes]
    return {
        "first_inputs": np.array([inputs.get(name, at.NONE) for name in atoms.names], np.int64),
        "kept": np.array(kept, dtype=np.int64).reshape(-1, atoms.blocks),
    }


def _forcible(layers: RepairLayers, g: at.Tables, menu: Array) -> Array:
    """Rules that share weights would only tie, so a packet offers just the first of them."""
    templates = menu[menu[:, at.REPAIR_KIND] == at.FORCES, at.REPAIR_OPERAND]
    lists: list[list[int]] = [[] for _ in range(g.members[0] - 1)]
    shared, offering = set(layers.shared_rules), set[int]()
    for rule, packet in enumerate(g.templates[templates, at.PACKET].tolist()):
        if rule not in shared or packet not in offering:
            lists[packet].append(at.FIRST_FORCED + rule)
        if rule in shared:
            offering.add(packet)
    return at.pack_lists(lists)


def _preconditions(g: at.Tables, menu: Array) -> Array:
    is_forced, numbers = menu[:, at.REPAIR_KIND] == at.FORCES, dict[bytes, int]()
    rows = g.templates[menu[is_forced, at.REPAIR_OPERAND]][:, [at.LEGAL_START, at.TESTS_END]]
    tests = (g.literals[start:end].tobytes() for start, end in rows.tolist())
    shared = np.zeros(len(menu), np.int64)
    shared[is_forced] = [numbers.setdefault(each, len(numbers)) for each in tests]
    return shared


def arrange_repairs(layers: RepairLayers) -> dict[str, Array]:
    """The fields of Weights that change as the repair layers learn, and fresh scratch space."""
    outputs, units = len(layers.output_rows), len(layers.hidden_bias)
    units += -units % LANES
    return {
        "hidden_weights": _with_units(layers.hidden_weights, units),
        "hidden_bias": _with_units(layers.hidden_bias.astype(np.int32), units),
        "repair_weights": _with_units(layers.repair_weights, units),
        "repair_bias": np.array(layers.repair_bias, dtype=np.int64),
        "scales": np.array(layers.scales, dtype=np.int64),
        "context": np.zeros(1 + layers.input_count, np.int64),
        "sums": aligned((units,), np.int32),
        "hidden": aligned((units,), np.int16),
        "legality": np.zeros(outputs, np.int8),
        "open": np.zeros(1 + outputs, np.int64),
        "repairs": np.zeros(outputs, np.int64),
    }


def _with_units(weights: Array, units: int) -> Array:
    """The units that are added have no weights."""
    padded, given = aligned((*weights.shape[:-1], units), weights.dtype), weights.shape[-1]
    padded[..., :given], padded[..., given:] = weights, 0
    return padded
