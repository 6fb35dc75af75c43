"""Training a memory net.

It learns at a steady rate until the loss on held-out sentences stops falling. Then the rate falls
to nothing, and the held-out sentences join in, so that none of a small text is wasted.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from cdpc.errors import needing_extra
from cdpc.machine.engine import Engine
from cdpc.progress import Advance, Progress, silent
from cdpc.research.memory.model import Model
from cdpc.research.memory.settings import Settings
from cdpc.research.recording import Parse

with needing_extra("torch"):
    import torch

    from cdpc.research.determinism import seeded
    from cdpc.research.memory.network import MemoryNet
    from cdpc.research.memory.parser import NETS

_BATCH, _BATCHES_A_POOL = 32, 3
_RATE, _WARM_UP = 0.005, 30
_UPDATES_BY_ROOT, _LEAST_UPDATES, _MOST_UPDATES = 60, 300, 12_000
_STEADY_SHARE, _CHECKS, _PATIENCE = 0.6, 12, 4
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 320
# A small text is seen many times over, so its weights must decay faster.
_DECAY_SENTENCES, _LEAST_DECAY, _MOST_DECAY = 400, 0.1, 1.0


def train(
    engine: Engine,
    parses: Sequence[Parse],
    memory: str,
    settings: Settings,
    progress: Progress = silent,
) -> tuple[Model, int]:
    """The model, and the number of updates that it took."""
    kind, examples, advance = NETS[memory], [], progress("traces", len(parses))
    for example in kind.examples(engine, parses):
        examples.append(example)
        advance(1)
    random, most = np.random.default_rng(settings.seed), settings.updates
    with seeded(int(random.integers(2**63))), _without_denormals():
        net = kind(engine, kind.shape_for(engine, examples, settings.width))
        most = most or default_updates(len(examples))
        updates = fit(net, examples, most, random, progress("training", most))
    weights = {name: tensor.numpy() for name, tensor in net.state_dict().items()}
    return Model(memory, engine.grammar, net.shape, weights), updates


def default_updates(sentences: int) -> int:
    return min(max(round(_UPDATES_BY_ROOT * math.sqrt(sentences)), _LEAST_UPDATES), _MOST_UPDATES)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Decaying weights would turn into these, which are slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def fit(
    net: MemoryNet,
    examples: Sequence[Any],
    most: int,
    random: np.random.Generator,
    advance: Advance,
) -> int:
    """Make at most `most` updates, and say how many."""
    examples = [examples[number] for number in random.permutation(len(examples))]
    held = min(int(_HELD_OUT_SHARE * len(examples)), _MOST_HELD_OUT)
    optimiser, steady = _Optimiser(net, len(examples), advance), int(_STEADY_SHARE * most)
    batches, losses = _batches(examples[held:], random), list[float]()
    while optimiser.updates < steady and not _has_stalled(losses):
        for _ in range(min(-(-steady // _CHECKS), steady - optimiser.updates)):
            optimiser.update(next(batches), 1)
        if held:
            losses.append(_loss(net, examples[:held]))
    annealing = (most - steady) * optimiser.updates // steady if steady else most
    batches = _batches(examples, random)
    for left in range(annealing, 0, -1):
        optimiser.update(next(batches), left / annealing)
    advance(most - optimiser.updates)
    return optimiser.updates


class _Optimiser:
    def __init__(self, net: MemoryNet, sentences: int, advance: Advance) -> None:
        decay = min(max(_DECAY_SENTENCES / sentences, _LEAST_DECAY), _MOST_DECAY)
        self._adam = torch.optim.AdamW(
            net.parameters(), betas=(0.9, 0.98), weight_decay=decay, fused=True
        )
        self._net, self._advance, self.updates = net, advance, 0

    def update(self, batch: Sequence[Any], share_of_rate: float) -> None:
        self.updates += 1
        self._adam.param_groups[0]["lr"] = _RATE * min(share_of_rate, self.updates / _WARM_UP)
        self._adam.zero_grad()
        (self._net.train().loss(batch) / len(batch)).backward()
        torch.nn.utils.clip_grad_norm_(self._net.parameters(), 1.0)
        self._adam.step()
        self._advance(1)


def _has_stalled(losses: Sequence[float]) -> bool:
    return len(losses) > _PATIENCE and min(losses[-_PATIENCE:]) >= min(losses[:-_PATIENCE])


@torch.no_grad()
def _loss(net: MemoryNet, examples: Sequence[Any]) -> float:
    starts = range(0, len(examples), _BATCH)
    return sum(net.eval().loss(examples[start : start + _BATCH]).item() for start in starts)


def _batches(examples: Sequence[Any], random: np.random.Generator) -> Iterator[list[Any]]:
    """Without end. Small pools are sorted by length, which saves padding and keeps variety."""
    pools = max(len(examples) // (_BATCH * _BATCHES_A_POOL), 1)
    while True:
        order = [
            number
            for pool in np.array_split(random.permutation(len(examples)), pools)
            for number in sorted(pool, key=lambda number: len(examples[number].steps))
        ]
        batches = np.array_split(order, max(len(examples) // _BATCH, 1))
        for batch in random.permutation(len(batches)):
            yield [examples[number] for number in batches[batch]]
