"""The vectorised products and the decider's softmax, against numpy's."""

import numpy as np
import pytest

from cdpc.native.jit import compiled
from cdpc.native.loading import native
from cdpc.native.signatures import kind_of
from cdpc.native.variants import runs_here, variants
from cdpc.program import layout as at
from cdpc.treebank.kernel import moves, products
from cdpc.treebank.kernel.decider import (
    GAP_SLOTS,
    NAME_SLOTS,
    look,
    new_decider,
    short_names,
    weigh,
)
from cdpc.treebank.kernel.products import multiply, new_inputs, new_matrix, new_products

SHAPES = [(1, 1, 1), (3, 7, 17), (130, 192, 48), (65, 301, 5)]
ZERO, TALLEST, NAMES, UNITS, MOVES = 62, 2, 24, 64, 38


def product(left, matrix, multiply):
    inputs, out = new_inputs(*left.shape, level=255), new_products(len(left), matrix)
    inputs[: len(left)] = left
    multiply(inputs, matrix, out, len(left))
    return out[: len(left)]


def native_multiply(name):
    variant = next(variant for variant in variants() if variant.name == name)
    if not runs_here(variant):
        pytest.skip(f"this processor has no {name}")
    return lambda *given: native(multiply, tuple(map(kind_of, given)), variant)(*given)


@pytest.mark.parametrize(("rows", "inner", "columns"), SHAPES)
def test_products_are_near_the_true_ones(rows, inner, columns):
    rng = np.random.default_rng(0)
    left, weights = rng.integers(0, 2 * ZERO, (rows, inner)), rng.normal(size=(inner, columns))
    bias = rng.normal(0, 500, columns)
    found = product(left, new_matrix(weights, bias, ZERO), compiled(multiply))[:, :columns]
    expected = (left - ZERO) @ weights
    assert np.linalg.norm(found - bias - expected) < 0.06 * np.linalg.norm(expected)


@pytest.mark.parametrize(("rows", "inner", "columns"), SHAPES)
@pytest.mark.parametrize("lean", [-3, 0, 3])
@pytest.mark.parametrize("way", ["plain", "plain vnni", *(variant.name for variant in variants())])
def test_the_worst_inputs_cannot_overflow(rows, inner, columns, lean, way, monkeypatch):
    if way == "plain vnni":
        monkeypatch.setattr(products, "has_vnni", lambda: True)
    weights = np.random.default_rng(1).normal(lean, 1, (inner, columns))
    matrix = new_matrix(weights, 0, ZERO)
    matrix.factors[0], matrix.factors[1] = 1, 0
    strips = matrix.weights[..., None].view(np.int8)
    whole = strips.transpose(1, 3, 0, 2).reshape(-1, matrix.factors.shape[1])[:inner]
    left = 2 * ZERO * np.vstack([whole.T > 0, whole.T < 0])
    found = product(left, matrix, multiply if "plain" in way else native_multiply(way))
    assert (found == left @ whole.astype(np.int64)).all()


def states_and_deciders(spread, is_short=False):
    """Each state of a random walk over six words."""
    rng = np.random.default_rng(2)
    shapes = (7, GAP_SLOTS * UNITS), (NAME_SLOTS, NAMES, UNITS), (UNITS + 1, MOVES)
    gaps, names, weights = (spread * rng.standard_normal(shape, np.float32) for shape in shapes)
    decider = new_decider(gaps, weights, *(short_names(names) if is_short else [names]))
    for _ in range(10):
        state = moves.new_state(6, TALLEST)
        moves.start(state, rng.integers(NAMES, size=6))
        while not state.counters[at.FINISHED]:
            look(state, decider, 1)
            legal = np.array([moves.is_legal(state, move, TALLEST) for move in range(MOVES)])
            yield state, decider, legal
            moves.make(state, rng.choice(np.flatnonzero(legal)[:4]))


@pytest.mark.parametrize("is_short", [False, True])
def test_the_odds_are_a_softmax_over_the_legal_moves(is_short):
    for state, d, legal in states_and_deciders(0.3, is_short):
        best = compiled(weigh)(state, d, TALLEST)
        named = d.name_step * d.names[range(NAME_SLOTS), d.seen_names]
        seen = [*d.gaps[d.seen_gaps, range(GAP_SLOTS)], *named]
        scores = (sum(seen).clip(0) @ d.weights[:-1] + d.weights[-1])[:MOVES]
        odds = np.exp(scores.astype(float)) * legal
        assert best == odds.argmax()
        assert d.odds == pytest.approx(odds / odds.sum(), abs=1e-4)
        assert (d.odds > 0).tolist() == legal.tolist()


def test_a_legal_move_is_chosen_even_if_the_weights_overflow():
    for state, decider, legal in states_and_deciders(np.float32(1e30)):
        assert legal[compiled(weigh)(state, decider, TALLEST)]


def test_short_names_are_near_and_their_largest_sum_fits():
    names = np.random.default_rng(3).uniform(0.9, 1, (NAME_SLOTS, NAMES, UNITS))
    shorts, step = short_names(names)
    assert shorts * step == pytest.approx(names, abs=1e-3)
    assert shorts.max(axis=1).sum(axis=0).max() < 2**15
