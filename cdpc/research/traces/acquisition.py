"""How many of a grammar's rules a net has acquired."""

from __future__ import annotations

import numpy as np

from cdpc.program.compiled import CompiledGrammar
from cdpc.research.traces.network import Legality, Network, action_numbers, rule_numbers
from cdpc.research.traces.recording import Traces

_BLOCK = 4096
LEAST_AGREEMENT = 0.9


def acquired_rules(grammar: CompiledGrammar, network: Network, traces: Traces) -> tuple[int, int]:
    """How many rules are acquired, and how many fire in these traces at all.

    A rule is acquired if the net takes its actions in nine of ten states in which it fires.
    """
    actions, legality = action_numbers(grammar), Legality(grammar, network.steps)
    agrees = np.zeros(len(traces.steps), bool)
    for start in range(0, len(agrees), _BLOCK):
        block = slice(start, start + _BLOCK)
        bits = np.unpackbits(traces.states[block], 1, grammar.bit_count).astype(np.float32)
        scores = np.where(legality.mask(bits), bits @ network.weights + network.bias, -np.inf)
        chosen = network.steps[scores.argmax(axis=1)]
        agrees[block] = actions[chosen] == actions[traces.steps[block]]
    rules = rule_numbers(grammar)[traces.steps]
    fired, agreed = np.bincount(rules), np.bincount(rules, agrees)
    return int(((fired > 0) & (agreed >= LEAST_AGREEMENT * fired)).sum()), int((fired > 0).sum())
