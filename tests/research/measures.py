"""Measures of what a net has learned, for the tests and the benchmarks."""

import numpy as np

from cdpc.research.memory.cells import NO_CELL, Symbols
from cdpc.research.memory.transitions import CLOSE, linearise
from cdpc.research.recording import action_numbers, rule_numbers
from cdpc.research.traces.parser import Legality

BLOCK = 4096
LEAST_AGREEMENT = 0.9


def acquired_rules(grammar, network, traces):
    """How many rules are acquired, and how many fire in these traces at all.

    A rule is acquired if the net takes its actions in nine of ten states in which it fires.
    """
    actions, legality = action_numbers(grammar), Legality(grammar, network.steps)
    agrees = np.zeros(len(traces.steps), bool)
    for start in range(0, len(agrees), BLOCK):
        block = slice(start, start + BLOCK)
        bits = np.unpackbits(traces.states[block], 1, grammar.bit_count).astype(np.float32)
        scores = np.where(legality.mask(bits), bits @ network.weights + network.bias, -np.inf)
        chosen = network.steps[scores.argmax(axis=1)]
        agrees[block] = actions[chosen] == actions[traces.steps[block]]
    rules = rule_numbers(grammar)[traces.steps]
    fired, agreed = np.bincount(rules), np.bincount(rules, agrees)
    return int(((fired > 0) & (agreed >= LEAST_AGREEMENT * fired)).sum()), int((fired > 0).sum())


def exact_decoder(net):
    """A function that says, for each root in a forest, whether a RAAM gives it back from its code.

    That is its shape, labels, tags and traces.
    """
    from cdpc.research.memory.layers import unpacked
    from cdpc.research.memory.raam import merged

    units, is_printed = np.array(net.shape.units), Symbols(net.engine.grammar).is_printed

    def decodes_exactly(forest, roots):
        forest, (numbers,) = merged([forest])
        codes = net.raam.encode_forest(unpacked(forest.symbols, units).float(), forest)
        unfolded, cells = net.raam.unfold(codes[numbers[roots]], numbers[roots], forest)
        said, has_parts = unfolded.numpy() > 0, forest.parts[cells] != NO_CELL
        wanted = np.unpackbits(forest.symbols[cells], 1) > 0
        found = np.zeros_like(wanted)
        found[:, units] = said[:, :-2]
        is_wrong = (found != wanted)[:, is_printed].any(1) | (said[:, -2:] != has_parts).any(1)
        # Cells come breadth first, so each one's parts follow all that are listed so far.
        owners = list(range(len(roots)))
        for number, parts in enumerate(has_parts.sum(1).tolist()):
            owners += [owners[number]] * parts
        return np.bincount(owners, is_wrong, len(roots)) == 0

    return decodes_exactly


def was_balanced(written, tree):
    """Whether the transitions that a net wrote fell short of the tree that was made of them."""

    def unnamed(transitions):
        return [CLOSE if one[0] == CLOSE else one for one in transitions]

    return unnamed(written) != unnamed(linearise(tree))
