"""Training the network by stochastic gradient ascent on the likelihood of the text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch

from cdpc.progress import Advance, Progress
from cdpc.research.determinism import seeded
from cdpc.research.induction.checkpoint import Arrays, Epoch, State
from cdpc.research.induction.corpus import Corpus, Line, batches
from cdpc.research.induction.cues import Cues
from cdpc.research.induction.features import learn_features
from cdpc.research.induction.inside import Chart
from cdpc.research.induction.model import Model
from cdpc.research.induction.network import Network
from cdpc.research.induction.settings import Settings

_BATCH_WORDS = 128
_RATE = 6e-3
_BETAS = 0.75, 0.999
_LEAST_STEPS, _MOST_STEPS = 100, 4000
"""In an epoch. It goes over a small text several times, and over a sample of a large one."""
_STEPS_FOR_ALL_STARTS = 8000
_MOST_STARTS = 4
_PATIENCE = 3
"""A start ends after so many epochs that are no better than its best."""


class Learner:
    """A network and its optimiser."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._adam = torch.optim.Adam(network.parameters(), _RATE, _BETAS, fused=True)

    def step(self, batch: Line, bonus: np.ndarray, rate: float) -> None:
        scores = self._network()
        counts = Chart(scores.rules(), scores.emissions(batch.words), bonus).counts()
        self._adam.param_groups[0]["lr"] = rate
        self._adam.zero_grad()
        scores.backward(counts, batch.words, -1 / _BATCH_WORDS)
        self._adam.step()

    def model(self) -> Model:
        return self._network().model()

    def save(self) -> Arrays:
        return {
            f"{name}/{part}": tensor.detach().numpy().copy()
            for name, weights in self._network.named_parameters()
            for part, tensor in {"weights": weights, **self._adam.state[weights]}.items()
        }

    def restore(self, arrays: Arrays) -> None:
        for name, weights in self._network.named_parameters():
            weights.data.copy_(torch.tensor(arrays[f"{name}/weights"]))
            parts = "step", "exp_avg", "exp_avg_sq"
            self._adam.state[weights] = {p: torch.tensor(arrays[f"{name}/{p}"]) for p in parts}
            self._adam.state[weights]["step"].squeeze_()


class Trainer:
    """Each epoch draws its own random numbers, so it is the same after a resumption."""

    def __init__(self, corpus: Corpus, cues: Cues, settings: Settings) -> None:
        self._corpus, self._cues, self._settings = corpus, cues, settings
        one_pass = len(batches(corpus.training, _BATCH_WORDS))
        self._steps = min(max(one_pass, _LEAST_STEPS), _MOST_STEPS)
        affordable = _STEPS_FOR_ALL_STARTS // (self._steps * settings.epochs)
        self.starts = settings.starts or min(max(affordable, 1), _MOST_STARTS)
        self._features = learn_features(corpus, self._random(0, 0)) if settings.features else None

    def train(self, state: State, progress: Progress) -> Iterator[Epoch]:
        """Go on from `state`, which is up to date whenever an epoch is yielded."""
        steps_a_start = self._steps * self._settings.epochs
        advance = progress("training", self.starts * steps_a_start)
        for start in range(1, self.starts + 1):
            learner = self._new_learner(start)
            scores = [epoch.bits for epoch in state.history if epoch.start == start]
            advance(len(scores) * self._steps)
            if scores:
                learner.restore(state.latest)
            while not self._is_finished(scores):
                self._run_epoch(learner, start, len(scores), advance)
                scores.append(learner.model().bits_a_word(self._corpus.held_out))
                state.history.append(epoch := Epoch(start, len(scores), scores[-1]))
                state.latest = learner.save()
                if epoch == state.best_epoch:
                    state.best = state.latest
                yield epoch
            advance(steps_a_start - len(scores) * self._steps)

    def best_model(self, state: State) -> Model:
        learner = self._new_learner(state.best_epoch.start)
        learner.restore(state.best)
        return learner.model()

    def _is_finished(self, scores: list[float]) -> bool:
        has_stalled = bool(scores) and min(scores) not in scores[-_PATIENCE:]
        return has_stalled or len(scores) == self._settings.epochs

    def _random(self, start: int, epoch: int) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, start, epoch])

    def _new_learner(self, start: int) -> Learner:
        sizes = self._settings.phrases, self._settings.tags
        with seeded(int(self._random(start, 0).integers(1 << 62))):
            return Learner(Network(*sizes, self._corpus.frequencies, self._features))

    def _run_epoch(self, learner: Learner, start: int, done: int, advance: Advance) -> None:
        """The rate falls to zero over the second half of the epochs."""
        stream = _shuffled_batches(self._corpus.training, self._random(start, done + 1))
        for step, batch in enumerate(islice(stream, self._steps)):
            remaining = 1 - (done + step / self._steps) / self._settings.epochs
            learner.step(batch, self._cues.bonus(batch), _RATE * min(1, 2 * remaining))
            advance(1)


def _shuffled_batches(lines: list[Line], random: np.random.Generator) -> Iterator[Line]:
    while True:
        made = batches((lines[number] for number in random.permutation(len(lines))), _BATCH_WORDS)
        yield from (made[number] for number in random.permutation(len(made)))
