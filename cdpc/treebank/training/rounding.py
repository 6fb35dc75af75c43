"""From trained parameters to the 8-bit arrays of a model."""

from __future__ import annotations

import numpy as np

from cdpc.arrays import Array
from cdpc.treebank.model import LEVELS
from cdpc.treebank.training.student import Encoder, Student


def _rounded(weights: Array, axis: int | None = -2) -> tuple[Array, Array]:
    """Whole numbers, and the scale of each column or, with no axis, of all."""
    scales = np.abs(weights).max(axis=axis, keepdims=True).clip(1e-9) / LEVELS
    return np.rint(weights / scales).astype(np.int8), scales


def rounded_output(weights: Array, bias: Array) -> tuple[Array, Array]:
    """Of a linear layer over states: whole numbers, and each column's scale and bias."""
    whole, scales = _rounded(weights.T)
    return whole, np.vstack([scales / LEVELS, bias])


def _trained(net: Encoder) -> dict[str, Array]:
    return {name: values.numpy().copy() for name, values in net.state_dict().items()}


def rounded_encoder(encoder: Encoder) -> dict[str, Array]:
    trained, arrays = _trained(encoder), {}
    arrays["embeddings"], embedding_scale = _rounded(trained["embeddings"], None)
    for layer in range(len(encoder.layers)):
        inputs, input_scales = _rounded(trained[f"layers.{layer}.input"])
        arrays[f"input{layer}"] = np.hstack(list(inputs))
        arrays[f"loop{layer}"], loop_scales = _rounded(trained[f"layers.{layer}.loop"])
        input_scales *= 1 / LEVELS if layer else embedding_scale
        factors = input_scales, loop_scales / LEVELS, trained[f"layers.{layer}.bias"]
        arrays[f"factors{layer}"] = np.concatenate(factors, axis=1)
    return arrays


def rounded_arrays(student: Student) -> dict[str, Array]:
    trained, arrays = _trained(student), rounded_encoder(student)
    arrays["names"] = trained["decider.names"].astype(np.float16)
    arrays["moves"] = trained["decider.moves"]
    arrays["tags"], arrays["tag_factors"] = rounded_output(
        trained["tags.weight"], trained["tags.bias"]
    )
    arrays["gaps"], gap_scales = _rounded(trained["decider.gaps"])
    arrays["gap_scales"] = gap_scales[0] / LEVELS
    if student.dependencies:
        outputs = (trained[f"dependencies.outputs.{part}"] for part in ("weight", "bias"))
        arrays["arcs"], arrays["arc_factors"] = rounded_output(*outputs)
        arrays["distances"], arrays["relations"] = student.dependencies.weights()
    return arrays
