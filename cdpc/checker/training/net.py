"""The fault scorer in torch. It starts as a treebank net's encoder, with all three layers."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from cdpc.arrays import Array
from cdpc.checker.labels import Label
from cdpc.checker.training.damage import Damage, Damaged
from cdpc.checker.training.vocabulary import first_embeddings
from cdpc.treebank.model import LAYERS, LEVELS, Model
from cdpc.treebank.training.annotations import Annotation, numbered
from cdpc.treebank.training.layers import UNKNOWN, Recurrent, answers, cross_entropy, padded
from cdpc.treebank.training.rounding import rounded_encoder, rounded_output
from cdpc.treebank.training.settings import Settings
from cdpc.treebank.training.student import Encoder
from cdpc.treebank.words import COLUMNS, FORM_COLUMN, Vocabulary

_EMBEDDING_SPREAD = 0.15
"""A stored net keeps only the product of this scale and its first layer's."""
_FIRST_KEEP_SCORE = 7.0


class Net(Encoder):
    def __init__(
        self,
        parser: Model,
        vocabulary: Vocabulary,
        labels: Sequence[Label],
        damage: Damage,
        settings: Settings,
    ) -> None:
        arrays = parser.arrays
        units, own = arrays["loop0"].shape[1], arrays[f"loop{LAYERS}"].shape[1]
        width = arrays["embeddings"].shape[1]
        super().__init__(vocabulary.unpinned + 1, settings._replace(units=units, width=width))
        self.vocabulary, self._damage = vocabulary, damage
        self._labels, self._tag_numbers = numbered(labels), numbered(parser.labels.tags)
        self.layers.append(Recurrent(2 * units, own))
        self.tags = nn.Linear(2 * units, len(parser.labels.tags))
        self.faults = nn.Linear(2 * (units + own), len(labels))
        self.faults.bias.data[0] = _FIRST_KEEP_SCORE
        start = {name: torch.tensor(array) for name, array in self._unrounded(parser).items()}
        self.load_state_dict(start, strict=False)

    def _unrounded(self, parser: Model) -> dict[str, Array]:
        arrays = parser.arrays
        step = _EMBEDDING_SPREAD / arrays["embeddings"].std()
        table = arrays["embeddings"] * step
        found = {"embeddings": first_embeddings(self.vocabulary, parser.vocabulary, table)}
        for layer in range(len(self.layers)):
            scales, loop_scales, bias = np.split(arrays[f"factors{layer}"], 3, axis=1)
            inputs = np.stack(np.hsplit(arrays[f"input{layer}"], 2))
            found[f"layers.{layer}.input"] = inputs * scales * (LEVELS if layer else 1 / step)
            found[f"layers.{layer}.loop"] = arrays[f"loop{layer}"] * loop_scales * LEVELS
            found[f"layers.{layer}.bias"] = bias
        scales, found["tags.bias"] = arrays["tag_factors"]
        return found | {"tags.weight": (arrays["tags"] * scales * LEVELS).T}

    def rounded(self) -> dict[str, Array]:
        arrays = rounded_encoder(self)
        output = (part.detach().numpy() for part in (self.faults.weight, self.faults.bias))
        arrays["faults"], arrays["fault_factors"] = rounded_output(*output)
        return arrays

    def loss(self, batch: Sequence[Annotation], epoch: int) -> Tensor:
        """On fresh damage. The tags keep the encoder from forgetting its syntax."""
        random = Random(int(torch.randint(2**62, ())))
        damaged = [self._damage(known, random) for known in batch]
        lengths = torch.tensor([len(each.words) for each in damaged])
        width = int(lengths.max())
        states = self(self._noisy_rows(damaged, width), lengths)
        scores = self.faults(self.for_dependencies(states, lengths))
        labels = [[self._labels.get(label, UNKNOWN) for label in each.labels] for each in damaged]
        tags = answers((each.tags for each in damaged), self._tag_numbers, width)
        tag_loss = self.settings.tag_weight * cross_entropy(self.tags(states), tags)
        return cross_entropy(scores, padded(labels, width)) + tag_loss

    def _noisy_rows(self, batch: Sequence[Damaged], width: int) -> Tensor:
        numbers = numbered(dict.fromkeys(word for each in batch for word in each.words))
        words = padded([[numbers[word] for word in each.words] for each in batch], width, 0)
        rows = torch.from_numpy(self.vocabulary.rows(numbers))[words]
        # Forms come commonest first. The rarer are hidden more often, or they are learned by heart.
        rarity = (rows[..., FORM_COLUMN] - COLUMNS) / len(self.vocabulary.values[FORM_COLUMN])
        is_hidden = torch.rand(words.shape) < self.settings.word_dropout * rarity.clamp(0).sqrt()
        rows[..., FORM_COLUMN].masked_fill_(is_hidden, FORM_COLUMN)
        return torch.cat([rows, torch.full((*words.shape, 1), self.vocabulary.unpinned)], 2)
