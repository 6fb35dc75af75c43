"""From trained parameters to the 8-bit arrays of a model."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.treebank.model import LEVELS
from cdpc.treebank.training.student import Student


def _rounded(weights: Array, axis: int | None = -2) -> tuple[Array, Array]:
    """Whole numbers, and the scale of each column or, with no axis, of all."""
    scales = np.abs(weights).max(axis=axis, keepdims=True).clip(1e-9) / LEVELS
    return np.rint(weights / scales).astype(np.int8), scales


def _output(weights: Array, bias: Array) -> tuple[Array, Array]:
    """Of a linear layer over states: whole numbers, and each column's scale and bias."""
    whole, scales = _rounded(weights.T)
    return whole, np.vstack([scales / LEVELS, bias])


def rounded_arrays(student: Student) -> dict[str, Array]:
    trained = {name: values.numpy().copy() for name, values in student.state_dict().items()}
    arrays = {
        "names": trained["decider.names"].astype(np.float16),
        "moves": trained["decider.moves"],
    }
    arrays["embeddings"], embedding_scale = _rounded(trained["embeddings"], None)
    for layer in range(len(student.layers)):
        inputs, input_scales = _rounded(trained[f"layers.{layer}.input"])
        arrays[f"input{layer}"] = np.hstack(list(inputs))
        arrays[f"loop{layer}"], loop_scales = _rounded(trained[f"layers.{layer}.loop"])
        input_scales *= 1 / LEVELS if layer else embedding_scale
        factors = input_scales, loop_scales / LEVELS, trained[f"layers.{layer}.bias"]
        arrays[f"factors{layer}"] = np.concatenate(factors, axis=1)
    arrays["tags"], arrays["tag_factors"] = _output(trained["tags.weight"], trained["tags.bias"])
    arrays["gaps"], gap_scales = _rounded(trained["decider.gaps"])
    arrays["gap_scales"] = gap_scales[0] / LEVELS
    if student.dependencies:
        outputs = (trained[f"dependencies.outputs.{part}"] for part in ("weight", "bias"))
        arrays["arcs"], arrays["arc_factors"] = _output(*outputs)
        arrays["distances"], arrays["relations"] = student.dependencies.weights()
    return arrays
