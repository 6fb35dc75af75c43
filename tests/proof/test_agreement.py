"""The proof against full enumeration."""

from itertools import product

import attrs
import numpy as np
import pytest

from cdpc.compiler.driver import compile_text
from cdpc.machine.net import TemplateLayer
from cdpc.net.training import train_net
from cdpc.program.layout import REPAIR_CAP
from cdpc.proof.agreement import counterexamples

MOST_BITS = 13


def tiny_grammar(random):
    tests = ["A", "B", "not A", "never B", "A | B"]
    rules = [
        f"rule r{n} priority {n} {{ [{first}] [{random.choice(['A', 'B', ''])}] => attach 1st }}"
        for n, first in enumerate(random.choice(tests, 3, replace=False))
    ]
    head = 'tag A, B word "a" = A word "b" = B word "c" = A | B start p'
    return compile_text(f"{head} packet p {{ {' '.join(rules)} }}")


def perturbed(layer, bits, random):
    rows, bias = layer.rows(), layer.bias.copy()
    size = random.choice([10, 100, 3000, 10_000])
    for _ in range(random.integers(3)):
        row, bit = rows[random.integers(len(rows))], int(random.choice(bits))
        row[bit] = row.get(bit, 0) + int(random.integers(-size, size))
    bias[random.integers(len(bias))] += random.integers(-size, size)
    return TemplateLayer.from_rows(rows, bias)


def faulty_states(layer, cubes, bits):
    """Every state over `bits`, and whether the proof's claims are false there."""
    states = np.array(list(product([0, 1], repeat=len(bits))))
    weights = np.array([[row.get(bit, 0) for bit in bits] for row in layer.rows()])
    outputs = states @ weights.T + layer.bias
    tested = [([bits.index(bit) for bit in cube], list(cube.values())) for cube in cubes]
    matches = np.stack([(states[:, columns] == wanted).all(1) for columns, wanted in tested], 1)
    faulty = np.where(matches, outputs <= REPAIR_CAP, outputs >= 0).any(1)
    for first, later in zip(*np.triu_indices(len(cubes), 1), strict=True):
        faulty |= matches[:, first] & matches[:, later] & (outputs[:, first] <= outputs[:, later])
    if not faulty.any():
        somewhere = matches.any(1)
        assert (outputs.argmax(1) == matches.argmax(1))[somewhere].all()
    return {frozenset(np.array(bits)[state == 1].tolist()) for state in states[faulty]}


@pytest.mark.parametrize("seed", range(8))
def test_the_proof_agrees_with_enumeration(seed):
    random = np.random.default_rng(seed)
    grammar = tiny_grammar(random)
    net = train_net(grammar, seed, repair=None)
    # No other bit has a test or a weight, so these are all the states that can differ.
    bits = sorted({0, *net.templates.bits.tolist(), *(b for cube in grammar.cubes for b in cube)})
    assert len(bits) <= MOST_BITS
    assert not faulty_states(net.templates, grammar.cubes, bits)
    verdicts = set()
    for _ in range(40):
        damaged = attrs.evolve(net, templates=perturbed(net.templates, bits, random))
        found = [c.bits_on for c in counterexamples(damaged.templates, grammar.cubes)]
        faulty = faulty_states(damaged.templates, grammar.cubes, bits)
        assert bool(found) == bool(faulty)
        assert faulty.issuperset(found)
        verdicts.add(bool(found))
    assert verdicts == {True, False}
