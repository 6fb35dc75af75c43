"""A fault scorer's weights, and its file."""

from __future__ import annotations

import zlib
from pathlib import Path

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.checker.labels import KEEP, Label
from cdpc.errors import InputError
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.treebank.model import LAYERS, layer_shapes, packed_vocabulary, unpacked_vocabulary
from cdpc.treebank.words import Vocabulary

KIND, FORMAT_VERSION = "fault scorer", 1
SCORER_FILE = "faults.safetensors"
"""A fallback model's scorer lies beside it, under this name."""
_WORDS = "words"


@attrs.frozen
class FaultModel:
    labels: list[Label]
    """The first is `KEEP`."""
    vocabulary: Vocabulary
    """Its forms come commonest first, and its classes serve as a dictionary."""
    arrays: dict[str, Array]
    notice: str = ""


def write_fault_model(path: Path, model: FaultModel) -> None:
    arrays = {**model.arrays, _WORDS: packed_vocabulary(model.vocabulary)}
    header = {"labels": model.labels, "notice": model.notice}
    write_tensors(path, KIND, FORMAT_VERSION, header, arrays)


def read_fault_model(path: Path) -> FaultModel:
    header, arrays = read_tensors(path, KIND, FORMAT_VERSION)
    try:
        vocabulary = unpacked_vocabulary(arrays.pop(_WORDS))
        labels = [Label(*fields) for fields in header["labels"]]
        model = FaultModel(labels, vocabulary, arrays, header["notice"])
        if _is_sound(model):
            return model
    except (zlib.error, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(path, None, f"this {KIND} is damaged")


def _is_sound(model: FaultModel) -> bool:
    """The kernel checks no bounds."""
    arrays, count = model.arrays, len(model.labels)
    width = arrays["embeddings"].shape[1]
    units, own = arrays["loop0"].shape[1], arrays[f"loop{LAYERS}"].shape[1]
    shapes = {
        "embeddings": (model.vocabulary.unpinned + 1, width),
        **layer_shapes(0, width, units),
        **layer_shapes(1, 2 * units, units),
        **layer_shapes(LAYERS, 2 * units, own),
        "faults": (2 * (units + own), count),
        "fault_factors": (2, count),
    }
    return (
        model.labels[0] == KEEP
        and {name: array.shape for name, array in arrays.items()} == shapes
        and all(array.size and np.isfinite(array).all() for array in arrays.values())
    )
