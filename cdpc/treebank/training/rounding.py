"""From trained parameters to the 8-bit arrays of a model."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.treebank.model import LAYERS, LEVELS


def _rounded(weights: Array, axis: int | None = -2) -> tuple[Array, Array]:
    """Whole numbers, and the scale of each column or, with no axis, of all."""
    scales = np.abs(weights).max(axis=axis, keepdims=True).clip(1e-9) / LEVELS
    return np.rint(weights / scales).astype(np.int8), scales


def rounded_arrays(parameters: dict[str, Array], tag_count: int) -> dict[str, Array]:
    arrays = {"names": parameters["names"].astype(np.float16), "moves": parameters["moves"].copy()}
    arrays["embeddings"], embedding_scale = _rounded(parameters["embeddings"], None)
    for layer in range(LAYERS):
        inputs, input_scales = _rounded(parameters[f"input{layer}"])
        arrays[f"input{layer}"] = np.hstack(list(inputs))
        arrays[f"loop{layer}"], loop_scales = _rounded(parameters[f"loop{layer}"])
        input_scales *= 1 / LEVELS if layer else embedding_scale
        factors = input_scales, loop_scales / LEVELS, parameters[f"bias{layer}"]
        arrays[f"factors{layer}"] = np.concatenate(factors, axis=1)
    arrays["tags"], tag_scales = _rounded(parameters["tags"][:, :tag_count])
    arrays["tag_factors"] = np.vstack([tag_scales / LEVELS, parameters["tag_bias"][:tag_count]])
    arrays["gaps"], gap_scales = _rounded(parameters["gaps"])
    arrays["gap_scales"] = gap_scales[0] / LEVELS
    return arrays
