"""A treebank net, and its file."""

from __future__ import annotations

import json
import zlib
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.errors import InputError
from cdpc.native.vectors import LANES
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.treebank.kernel.decider import GAP_SLOTS, LENGTH_CLASSES, NAME_SLOTS
from cdpc.treebank.kernel.moves import FIRST_CREATE, FIRST_PHRASE
from cdpc.treebank.words import CLASS_COLUMNS, COLUMNS, Vocabulary

KIND, FORMAT_VERSION = "treebank net", 1
LAYERS = 2
MOST_TALLEST = 16
LEVELS = np.float32(127)
"""Stored weights are whole numbers up to this, and their scales take a state of 1 to be this."""
_WORDS = "words"


@attrs.frozen
class Labels:
    phrases: list[str]
    tags: list[str]
    tallest: int
    """The most phrases that may span the same words."""

    @property
    def first_tag(self) -> int:
        """The first tag's number among the names."""
        return FIRST_PHRASE + len(self.phrases)

    @property
    def name_count(self) -> int:
        return max(self.first_tag + len(self.tags), LENGTH_CLASSES)

    @property
    def move_count(self) -> int:
        return FIRST_CREATE + 2 * len(self.phrases)


@attrs.frozen
class Model:
    labels: Labels
    vocabulary: Vocabulary
    arrays: dict[str, Array]
    """As `shapes` lists them. Large ones have 8 bits, and their scales are in the others."""
    notice: str = ""
    """Credits and licence, which travel with the weights."""


def shapes(
    labels: Labels, vocabulary: Vocabulary, width: int, units: int, hidden: int
) -> dict[str, tuple[int, ...]]:
    """`width` is that of an embedding, `units` of a direction, and `hidden` of the decider."""
    found: dict[str, tuple[int, ...]] = {
        "embeddings": (vocabulary.unpinned + 1 + len(labels.tags), width),
        "tags": (2 * units, len(labels.tags)),
        "tag_factors": (2, len(labels.tags)),
        "gaps": (2 * units, GAP_SLOTS * hidden),
        "gap_scales": (GAP_SLOTS * hidden,),
        "names": (NAME_SLOTS, labels.name_count, hidden),
        "moves": (hidden + 1, labels.move_count),
    }
    for layer in range(LAYERS):
        found[f"input{layer}"] = (2 * units if layer else width, 6 * units)
        found[f"loop{layer}"] = (2, units, 3 * units)
        found[f"factors{layer}"] = (2, 3, 3 * units)
    return found


def write_model(path: Path, model: Model) -> None:
    forms: dict[tuple[str, ...], list[str]] = {}
    for form, classes in model.vocabulary.classes.items():
        forms.setdefault(classes, []).append(form)
    listed = [(classes, " ".join(sorted(forms[classes]))) for classes in sorted(forms)]
    words = zlib.compress(json.dumps([model.vocabulary.values, listed]).encode())
    header = {"labels": attrs.asdict(model.labels), "notice": model.notice}
    arrays = {**model.arrays, _WORDS: np.frombuffer(words, np.uint8)}
    write_tensors(path, KIND, FORMAT_VERSION, header, arrays)


def read_model(path: Path) -> Model:
    header, arrays = read_tensors(path, KIND, FORMAT_VERSION)
    try:
        vocabulary = _read_vocabulary(*json.loads(zlib.decompress(arrays.pop(_WORDS).tobytes())))
        model = Model(Labels(**header["labels"]), vocabulary, arrays, header["notice"])
        if _is_sound(model):
            return model
    except (zlib.error, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(path, None, f"this {KIND} is damaged")


def _read_vocabulary(values: list[list[str]], listed: list[Any]) -> Vocabulary:
    classes: dict[str, tuple[str, ...]] = {}
    for names, forms in listed:
        classes.update(dict.fromkeys(forms.split(), tuple(names)))
    if len(values) != COLUMNS or any(len(names) != CLASS_COLUMNS for names, _ in listed):
        raise ValueError
    return Vocabulary(values, classes)


def _is_sound(model: Model) -> bool:
    """The kernel checks no bounds."""
    labels, arrays = model.labels, model.arrays
    sizes = arrays["embeddings"].shape[1], arrays["loop0"].shape[1], arrays["names"].shape[2]
    names = [*labels.phrases, *labels.tags]
    return (
        bool(labels.phrases and labels.tags)
        and all(name.split() == [name] for name in names)
        and isinstance(labels.tallest, int)
        and sizes[2] % LANES == 0
        and min(sizes) > 0
        and 1 <= labels.tallest <= MOST_TALLEST
        and {name: a.shape for name, a in arrays.items()}
        == shapes(labels, model.vocabulary, *sizes)
        and all(np.isfinite(array).all() for array in arrays.values())
    )
