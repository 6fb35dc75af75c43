"""The parse loop of every unproved net that chooses the machine's steps."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from cdpc.arrays import Array
from cdpc.machine.stepper import CircleWatch, Stepper
from cdpc.trees.tree import Tree

LEAST_DISTANCE = 1e-3


class Choice(NamedTuple):
    token: int
    step: int
    runner_up: int | None = None
    margin: float = 0.0
    distance: float = 1.0
    """From the net's outputs to the ideal ones for the winner."""


class Outcome(NamedTuple):
    tree: Tree | None
    choices: list[Choice]


class Proposal(NamedTuple):
    choice: Choice | None
    """None if the net has no legal step."""
    key: Hashable = None
    """What the net saw. If it comes back with no progress made, the net is in a loop."""
    state: Any = None
    """The net's state for the next step, if this one is taken."""
    fallback_distance: float = 1.0


Policy = Callable[[Stepper, Any], Proposal]
"""From the machine and the net's state, which starts as None, to the net's next step."""


def run_machine(stepper: Stepper, policy: Policy) -> Outcome:
    """Where the net has no legal step or is in a loop, a word is skipped or a node closed."""
    watch, choices, state = CircleWatch(), [], None
    while not stepper.is_over:
        choice, key, next_state, distance = policy(stepper, state)
        if watch.is_repeat(stepper, key) or stepper.is_over_budget or choice is None:
            choice = Choice(stepper.token, stepper.passing_step(), distance=distance)
        else:
            state = next_state
        choices.append(choice)
        stepper.take(choice.step)
    return Outcome(stepper.tree(), choices)


def softmax(scores: Array, allowed: Array) -> Array:
    """Along the last axis, in which at least one must be allowed."""
    scores = np.where(allowed, scores, -np.inf)
    # The floor keeps the arithmetic clear of denormal numbers, which are slow.
    odds = np.exp((scores - scores.max(axis=-1, keepdims=True)).clip(min=-30)) * allowed
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def choose(token: int, outputs: Array, steps: Array) -> Choice:
    """The winner among outputs that sum to 1."""
    winner, others = outputs.argmax(), outputs.copy()
    best, others[winner] = float(outputs[winner]), 0
    second = others.argmax()
    distance = max(float(np.hypot(1 - best, np.linalg.norm(others))), LEAST_DISTANCE)
    runner_up = int(steps[second]) if others[second] else None
    return Choice(token, int(steps[winner]), runner_up, best - float(others[second]), distance)
