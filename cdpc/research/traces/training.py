"""Training on traces, where most steps are seen only once or twice.

A step is taken where a conjunction of bits holds. So an output starts from an offset and has only
penalties: for each bit that is off although it was on whenever the step was taken, and for each
that is on although it never was. Descent works on the penalties' logarithms, which lets a few grow
and leaves the rest near 0. Steps of one rule, or with the same actions, also share penalties.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.machine.engine import Engine
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.encoding import DescriptionBit
from cdpc.progress import Progress, silent
from cdpc.research.recording import Parse, action_numbers, replay, rule_numbers
from cdpc.research.running import softmax
from cdpc.research.traces.parser import Legality, Network

_MOST_STATES_A_STEP = 100
_BATCH, _EPOCHS, _LEAST_UPDATES = 256, 8, 150
_MARGIN, _GREATEST_LOGARITHM = 3, 2
# How many steps a bit of each sort is expected to matter to, and the odds that one must be off.
_ATOM_USES, _DESCRIPTION_USES, _PACKET_USES, _BARRED_ODDS = 0.15, 1.0, 3.0, 0.005
_TEMPLATE_SHARE, _RULE_SHARE, _ACTIONS_SHARE = 0.5, 0.5, 0.3


@attrs.frozen
class Traces:
    states: Array
    """A row of input bits for each state, packed eight to a byte."""
    steps: Array
    """The template that fired in each state."""


def record(engine: Engine, parses: Sequence[Parse], progress: Progress = silent) -> Traces:
    states, advance = [], progress("traces", len(parses))
    for parse in parses:
        states += [np.packbits(stepper.bits()) for stepper, _ in replay(engine, parse)]
        advance(1)
    return Traces(np.array(states), np.concatenate([parse.steps for parse in parses]))


@attrs.frozen
class _Evidence:
    always: Array
    """[bits, outputs]: on in every state in which the step was taken."""
    never: Array
    """[bits, outputs]: on in none of those, but in some other."""
    counts: Array


@attrs.define
class _Penalties:
    """Parameters, each of which feeds one or more cells of the weight matrix."""

    cells: Array
    signs: Array
    owners: Array
    """The parameter of each cell."""
    logarithms: Array

    def add_to(self, weights: Array) -> None:
        weights.ravel()[self.cells] += np.exp(self.logarithms)[self.owners] * self.signs

    def descend(self, by_weight: Array, by_bias: Array) -> None:
        slopes = by_weight.ravel()[self.cells] * self.signs
        slopes -= (self.signs > 0) * by_bias[self.cells % len(by_bias)]
        self.logarithms -= np.bincount(self.owners, slopes).clip(-1, 1)
        self.logarithms.clip(max=_GREATEST_LOGARITHM, out=self.logarithms)


def train_on_traces(
    grammar: CompiledGrammar, traces: Traces, seed: int = 0, progress: Progress = silent
) -> Network:
    """Of the grammar this reads the sorts of bits, the actions and legality, but no pattern."""
    steps, targets = np.unique(traces.steps, return_inverse=True)
    rows = np.split(np.argsort(targets, kind="stable"), np.bincount(targets).cumsum()[:-1])
    evidence = _gather(traces.states, rows, grammar.bit_count)
    actions, legality = action_numbers(grammar)[steps], Legality(grammar, steps)
    penalties = _initial_penalties(grammar, evidence, steps, actions)
    # Rare steps start highest, since a special rule must outrank a general one.
    offsets = -np.log(evidence.counts, dtype=np.float32)
    batches = list(_batches(rows, np.random.default_rng(seed)))
    advance = progress("training", len(batches))
    for batch in batches:
        bits = np.unpackbits(traces.states[batch], 1, grammar.bit_count).astype(np.float32)
        network = _network(steps, penalties, offsets, grammar.bit_count)
        is_target = targets[batch, None] == np.arange(len(steps))
        is_rival = legality.mask(bits) & (actions[targets[batch], None] != actions)
        scores = bits @ network.weights + network.bias - np.float32(_MARGIN) * is_target
        errors = softmax(scores, is_target | is_rival) - is_target
        by_weight, by_bias = bits.T @ errors, errors.sum(axis=0)
        for group in penalties:
            group.descend(by_weight, by_bias)
        offsets -= by_bias.clip(-1, 1)
        advance(1)
    return _network(steps, penalties, offsets, grammar.bit_count)


def _gather(states: Array, rows: list[Array], bit_count: int) -> _Evidence:
    always, ever = (
        np.unpackbits(np.array([join.reduce(states[own]) for own in rows]), 1, bit_count).T > 0
        for join in (np.bitwise_and, np.bitwise_or)
    )
    is_common = ever.sum(axis=1, keepdims=True) >= min(3, len(rows) // 100 + 1)
    return _Evidence(always, ~ever & is_common, np.array(list(map(len, rows))))


def _expected_uses(grammar: CompiledGrammar) -> Array:
    bits = grammar.encoding.bits
    is_atom = [isinstance(bit, DescriptionBit) and not bit.formula.parts for bit in bits]
    uses = np.where(is_atom, _ATOM_USES, _DESCRIPTION_USES)
    uses[list(grammar.encoding.packet_bits.values())] = _PACKET_USES
    return uses[:, None]


def _initial_penalties(
    grammar: CompiledGrammar, evidence: _Evidence, steps: Array, actions: Array
) -> list[_Penalties]:
    """A bit that few steps could be testing is likely to matter to each of them."""
    uses = _expected_uses(grammar)
    odds = uses / evidence.always.sum(axis=1, keepdims=True).clip(min=1)
    barred = -_BARRED_ODDS * uses * evidence.never * evidence.counts
    alone = np.arange(len(steps))
    rules = rule_numbers(grammar)[steps]
    return [
        _penalties(_shared_odds(evidence, odds, alone) + barred, alone, _TEMPLATE_SHARE),
        _penalties(_shared_odds(evidence, odds, rules), rules, _RULE_SHARE),
        _penalties(_shared_odds(evidence, odds, actions), actions, _ACTIONS_SHARE),
    ]


def _shared_odds(evidence: _Evidence, odds: Array, groups: Array) -> Array:
    """[bits, outputs]: the odds of the bits that were on for every step of the output's group."""
    shared = np.zeros(evidence.always.shape)
    for group in np.unique(groups):
        members = groups == group
        always = evidence.always[:, members].all(axis=1, keepdims=True)
        shared[:, members] = always * odds * evidence.counts[members].sum()
    return shared


def _penalties(signed_odds: Array, groups: Array, share: float) -> _Penalties:
    cells = np.flatnonzero(signed_odds)
    bits, outputs = np.divmod(cells, len(groups))
    keys = groups[outputs] * len(signed_odds) + bits
    _, firsts, owners = np.unique(keys, return_index=True, return_inverse=True)
    odds = signed_odds.ravel()[cells].astype(np.float32)
    return _Penalties(cells, np.sign(odds), owners, np.log(share * np.log1p(abs(odds[firsts]))))


def _network(steps: Array, penalties: list[_Penalties], offsets: Array, bit_count: int) -> Network:
    weights = np.zeros((bit_count, len(steps)), np.float32)
    for group in penalties:
        group.add_to(weights)
    return Network(steps, weights, offsets - weights.clip(min=0).sum(axis=0))


def _batches(rows: list[Array], random: np.random.Generator) -> Iterator[Array]:
    """Each epoch draws a bounded number of states for each step."""
    made = epochs = 0
    while epochs < _EPOCHS or made < _LEAST_UPDATES:
        drawn = np.concatenate([random.permutation(own)[:_MOST_STATES_A_STEP] for own in rows])
        batches = np.array_split(random.permutation(drawn), -(-len(drawn) // _BATCH))
        yield from batches
        made, epochs = made + len(batches), epochs + 1
