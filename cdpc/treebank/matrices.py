"""From a model's stored arrays to the matrices that the kernels multiply by."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.treebank.kernel.encoder import STEP, ZERO, layer_matrix
from cdpc.treebank.kernel.products import Matrix, new_matrix
from cdpc.treebank.model import LAYERS, LEVELS

ENCODED_ZERO = LAYERS * ZERO
"""The encoder's output is the sum of its layers' states."""


def layer_matrices(arrays: dict[str, Array], layer: int) -> list[Matrix]:
    """For each direction. The first layer's inputs are the `Embedder`'s business."""
    inputs = arrays[f"input{layer}"][: None if layer else 0]
    parts = np.hsplit(inputs, 2), arrays[f"loop{layer}"], arrays[f"factors{layer}"]
    zero = ENCODED_ZERO if layer == LAYERS else ZERO
    return [
        layer_matrix(loop * loop_scales * LEVELS, below * scales * LEVELS, bias, zero)
        for below, loop, (scales, loop_scales, bias) in zip(*parts, strict=True)
    ]


def output_matrix(
    weights: Array, scales: Array, bias: Array | float, zero: Array | int = ENCODED_ZERO
) -> Matrix:
    return new_matrix(weights * scales * LEVELS * STEP, bias, zero)
