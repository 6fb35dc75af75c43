"""The parts from which the nets are built. A batch is its sentences' rows, end to end."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.research.memory.model import Shape
from cdpc.research.recording import numbered

_SMOOTHING, _CHOOSER_DROPOUT, _ECHO_GAIN = 0.05, 0.2, 3


class Chooser(nn.Module):
    """Scores the outputs, from the memory and from what is in view.

    An output's vector is the sum of its traits' vectors, so a rare one learns from similar ones.
    """

    def __init__(self, shape: Shape, memory: int, view: int, hidden: int) -> None:
        super().__init__()
        self._traits = torch.tensor(shape.traits)
        self.traits = nn.EmbeddingBag(int(self._traits.max()) + 1, hidden, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.05)
        self.hidden = nn.Linear(memory + view, hidden)
        self.direct = nn.Linear(memory + view, hidden)
        self.dropout = Dropout(_CHOOSER_DROPOUT)

    def vectors(self) -> Tensor:
        return self.traits(self._traits)

    def forward(self, memory: Tensor, view: Tensor, vectors: Tensor) -> Tensor:
        seen = self.dropout(torch.cat([memory, view], -1))
        return (self.hidden(seen).relu() + self.direct(seen)) @ vectors.T


class Dropout(nn.Module):
    """As `nn.Dropout`, but drawing a byte for each value, which is quicker."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values.float()
        draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64).random_(-(2**63), None)
        levels = draws.view(torch.uint8)[: values.numel()].view(values.shape)
        dropped = round(256 * self.share)
        return values * (levels >= dropped) * (256 / (256 - dropped))


def choice_loss(scores: Tensor, targets: Tensor) -> Tensor:
    return nn.functional.cross_entropy(scores, targets, reduction="sum", label_smoothing=_SMOOTHING)


def trait_numbers(traits: Sequence[Sequence[Hashable]]) -> list[list[int]]:
    """Equal traits in the same column get the same number."""
    numbers = numbered(key for row in traits for key in enumerate(row))
    return list(numbers.reshape(len(traits), -1).tolist())


def unpacked(packed: Array, columns: Array) -> Tensor:
    return torch.from_numpy(np.unpackbits(packed, -1).take(columns, -1))


def lstm(inputs: int, width: int) -> nn.LSTM:
    """One whose forget gates start with a bias of 1, so that it keeps its state at first."""
    layer = nn.LSTM(inputs, width)
    with torch.no_grad():
        layer.get_parameter("bias_ih_l0")[width : 2 * width] += 1
    return layer


def recur(layer: nn.LSTM, rows: Tensor, lengths: Sequence[int]) -> Tensor:
    """Run a layer over each sentence's rows, padded to [time, sentences, inputs]."""
    times = np.concatenate([np.arange(length) for length in lengths])
    places = torch.from_numpy(times * len(lengths) + np.repeat(np.arange(len(lengths)), lengths))
    padded = rows.new_zeros(max(lengths) * len(lengths), rows.shape[1]).index_copy(0, places, rows)
    outputs, _ = layer(padded.view(max(lengths), len(lengths), -1))
    return outputs.flatten(0, 1).index_select(0, places)


def step_once(
    layer: nn.LSTM, row: Tensor, state: tuple[Tensor, Tensor] | None
) -> tuple[Tensor, Tensor]:
    """A layer's output and cell after one more row. Calling the layer would repack its weights."""
    state = state or (torch.zeros(1, layer.hidden_size),) * 2
    return torch.lstm_cell(row, state, *layer.parameters())


class Echo(nn.Module):
    """Feeds a net its own last output."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = nn.Linear(width, width, bias=False)

    def forward(self, vectors: Tensor) -> Tensor:
        """What is fed back after each output."""
        return _ECHO_GAIN * self.layer(vectors)

    def before(self, vectors: Tensor, targets: Tensor, lengths: Sequence[int]) -> Tensor:
        """What is fed back before each target: zeros at the start of a sentence."""
        follows = torch.ones(len(targets), 1)
        follows[np.cumsum([0, *lengths[:-1]])] = 0
        return self(vectors).index_select(0, targets.roll(1)) * follows
