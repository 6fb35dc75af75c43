"""A neural PCFG, after Kim, Dyer and Rush (2019): embeddings of symbols give the rules' weights."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.research.induction.inside import Counts, Rules
from cdpc.research.induction.model import Model

_WIDTH = 64
# Adam moves every weight at one rate, so these set how fast each kind of score can change.
_ROOT_GAIN = 10.0
_WORD_GAIN = 0.3
_FEATURE_GAIN = 0.1


class Scores(NamedTuple):
    """Log probabilities. Among children, the phrases come before the tags."""

    root: Tensor
    children: Tensor
    """By left child, right child and parent."""
    words: Tensor
    """By tag and terminal."""

    def rules(self) -> Rules:
        n = len(self.root)
        table = self.children.detach().exp().numpy()
        blocks = table[:n, :n], table[n:, :n], table[:n, n:], table[n:, n:]
        return Rules(self.root.detach().exp().numpy(), *map(np.ascontiguousarray, blocks))

    def model(self) -> Model:
        return Model(self.rules(), self.emissions(np.arange(self.words.shape[1])))

    def emissions(self, words: np.ndarray) -> np.ndarray:
        return np.exp(self.words.detach().numpy().T[words])

    def backward(self, counts: Counts, words: np.ndarray, factor: float) -> None:
        """A rule's expected count is the gradient of the log likelihood by its log probability."""
        root, phrase_phrase, tag_phrase, phrase_tag, tag_tag = counts.rules
        children = np.vstack(
            [np.hstack([phrase_phrase, phrase_tag]), np.hstack([tag_phrase, tag_tag])]
        )
        tags = torch.from_numpy(factor * counts.tags).flatten(0, 1).T
        emitted = torch.zeros_like(self.words).index_add_(1, torch.from_numpy(words.ravel()), tags)
        gradients = [torch.from_numpy(factor * root), torch.from_numpy(factor * children), emitted]
        torch.autograd.backward(list(self), gradients)


class _Symbols(nn.Module):
    """Embeddings behind a residual layer. Normalising them keeps every symbol in use."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(0.1 * torch.randn(count, _WIDTH))
        self.layers = nn.Sequential(
            nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU()
        )

    def forward(self) -> Tensor:
        return nn.functional.layer_norm(self.embeddings + self.layers(self.embeddings), [_WIDTH])


class Network(nn.Module):
    """A word's score under a tag comes from its own embedding and, if given, its features."""

    def __init__(
        self, phrases: int, tags: int, frequencies: np.ndarray, features: np.ndarray | None
    ) -> None:
        super().__init__()
        self._symbols = phrases + tags
        self._features = None if features is None else torch.from_numpy(_FEATURE_GAIN * features)
        self.phrases, self.tags = _Symbols(phrases), _Symbols(tags)
        self.root = nn.Parameter(torch.zeros(phrases))
        self.pairs = nn.Parameter(0.01 * torch.randn(self._symbols**2, _WIDTH))
        self.words = nn.Parameter(0.05 * torch.randn(len(frequencies), _WIDTH))
        self.word_bias = nn.Parameter(torch.tensor(frequencies, dtype=torch.float32).log1p())
        if features is not None:
            self.wanted_features = nn.Linear(_WIDTH, features.shape[1], bias=False)

    def forward(self) -> Scores:
        tags = self.tags()
        words = nn.functional.linear(_WORD_GAIN * tags, self.words, self.word_bias)
        if self._features is not None:
            words = words.addmm(self.wanted_features(tags), self._features.T)
        children = nn.functional.linear(self.phrases(), self.pairs).log_softmax(1)
        return Scores(
            (_ROOT_GAIN * self.root).log_softmax(0),
            children.T.unflatten(0, (self._symbols, self._symbols)),
            words.log_softmax(1),
        )
