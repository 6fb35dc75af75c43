"""The training loop of both the teacher and the student: batches, schedule and checkpoints."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.progress import Progress
from cdpc.treebank.engine import runs
from cdpc.treebank.training.annotations import Annotation

_KIND, _VERSION = "checkpoint", 1
_SECONDS_A_CHECKPOINT = 120
_WARM_UP = 0.04
_LEAST_BATCHES = 40
"""In an epoch. A small treebank gets small batches, or it would have too few updates."""
_LENGTH_JITTER = 0.05

Batch = Sequence[Annotation]


class Schedule(NamedTuple):
    stage: str
    epochs: int
    batch_words: int
    seed: int
    checkpoint: Path | None
    """Where the state is kept, so that a stopped run goes on as if it had not stopped."""


def digest(*parts: object) -> str:
    """A name for whatever is worked out from these."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def batches_of(lengths: Array, most_words: int, keys: Array) -> list[Array]:
    """The numbers of the sentences in each batch, in the order of their keys."""
    order = np.argsort(keys, kind="stable")
    return [order[run] for run in runs(lengths[order].tolist(), most_words)]


def fit(
    net: nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    loss: Callable[[Batch, int], Tensor],
    examples: Batch,
    schedule: Schedule,
    progress: Progress,
) -> Iterator[int]:
    """Yields each epoch's number as it ends, and always the last. `loss` is told the epoch too.

    The optimisers' rates are the highest; they rise to those, and then fall to zero.
    """
    steps = list(_steps(np.array([len(known.words) for known in examples]), schedule))
    first, saved = _restore(schedule.checkpoint, net, optimisers), monotonic()
    groups = [(group, group["lr"]) for each in optimisers for group in each.param_groups]
    advance = progress(schedule.stage, len(steps) - first)
    for step, (epoch, batch) in enumerate(steps[first:], first + 1):
        done = (step - 0.5) / len(steps)
        for group, rate in groups:
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        torch.manual_seed(hash((schedule.seed, step)))
        loss([examples[number] for number in batch], epoch).backward()
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        advance(1)
        is_last = step == len(steps)
        if schedule.checkpoint and (is_last or monotonic() > saved + _SECONDS_A_CHECKPOINT):
            _save(schedule.checkpoint, step, net, [] if is_last else optimisers)
            saved = monotonic()
        if not is_last and steps[step][0] > epoch:
            yield epoch
    yield schedule.epochs


def _steps(lengths: Array, schedule: Schedule) -> Iterator[tuple[int, Array]]:
    """Each step's epoch, and its batch: sentences of about one length."""
    random = np.random.default_rng(schedule.seed)
    size = min(schedule.batch_words, int(lengths.sum()) // _LEAST_BATCHES)
    for epoch in range(1, schedule.epochs + 1):
        keys = lengths * random.lognormal(0, _LENGTH_JITTER, len(lengths))
        batches = batches_of(lengths, size, keys)
        yield from ((epoch, batches[number]) for number in random.permutation(len(batches)))


def _trained(net: nn.Module) -> dict[str, nn.Parameter]:
    return {name: values for name, values in net.named_parameters() if values.requires_grad}


def _save(
    path: Path, step: int, net: nn.Module, optimisers: Sequence[torch.optim.Optimizer]
) -> None:
    arrays = {name: values.detach().numpy() for name, values in _trained(net).items()}
    for number, optimiser in enumerate(optimisers):
        for place, state in optimiser.state_dict()["state"].items():
            arrays |= {f"{number} {place} {key}": np.asarray(value) for key, value in state.items()}
    write_tensors(path, _KIND, _VERSION, {"step": step}, arrays)


def _restore(path: Path | None, net: nn.Module, optimisers: Sequence[torch.optim.Optimizer]) -> int:
    """Returns the number of steps that were done."""
    if path is None or not path.exists():
        return 0
    header, arrays = read_tensors(path, _KIND, _VERSION)
    for name, values in _trained(net).items():
        values.data.copy_(torch.from_numpy(arrays.pop(name)))
    states = [optimiser.state_dict() for optimiser in optimisers]
    for name, array in arrays.items():
        number, place, key = name.split()
        value = array.item() if key == "step" else torch.from_numpy(array)
        states[int(number)]["state"].setdefault(int(place), {})[key] = value
    for optimiser, state in zip(optimisers, states, strict=True):
        optimiser.load_state_dict(state)
    return int(header["step"])
