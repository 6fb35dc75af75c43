"""A treebank net, and its file."""

from __future__ import annotations

import json
import zlib
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.errors import InputError
from cdpc.native.vectors import LANES
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.text.spelling import plain_spelling
from cdpc.treebank.kernel.arcs import FIRST_UPOS, REACH, SIZE
from cdpc.treebank.kernel.decider import GAP_SLOTS, LENGTH_CLASSES, NAME_SLOTS
from cdpc.treebank.kernel.moves import FIRST_CREATE, FIRST_PHRASE
from cdpc.treebank.lemmas import Rule, Rules
from cdpc.treebank.stored_classes import StoredClasses
from cdpc.treebank.words import CLASS_COLUMNS, COLUMNS, Spelling, Vocabulary
from cdpc.trees.dependencies import ROOT_RELATION

KIND, FORMAT_VERSION = "treebank net", 2
LAYERS = 2
"""Of the encoder, which every output shares. Dependencies have one more to themselves."""
MOST_TALLEST = 16
LEVELS = np.float32(127)
"""Stored weights are whole numbers up to this, and their scales take a state of 1 to be this."""
_WORDS = "words"
_SPELLINGS: dict[int, Spelling] = {1: partial(normalize, "NFC"), 2: plain_spelling}
"""By format. A net is shown words as they were spelled when it was trained."""


@attrs.frozen
class Labels:
    phrases: list[str]
    tags: list[str]
    tallest: int
    """The most phrases that may span the same words."""
    upos: list[str] = attrs.Factory(list)
    relations: list[str] = attrs.Factory(list)
    """Both are empty in a net without dependencies. The root's relation is not among them."""

    def of_arcs(self, answers: Array) -> tuple[list[int], list[str], list[str]]:
        """The heads, relations and UPOS that `find_arcs` chose."""
        heads, relations, upos = answers.T.tolist()
        names = [*self.relations, ROOT_RELATION]
        return heads, [names[number] for number in relations], [self.upos[tag] for tag in upos]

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
    """As `_shapes` lists them. Large ones have 8 bits, and their scales are in the others."""
    notice: str = ""
    """Credits and licence, which travel with the weights."""
    lemmas: Rules = attrs.Factory(dict)


def _shapes(model: Model) -> dict[str, tuple[int, ...]]:
    """What each array's shape must be, given the labels and the sizes of a few of them."""
    labels, arrays = model.labels, model.arrays
    width, hidden = arrays["embeddings"].shape[1], arrays["names"].shape[2]
    units = arrays["loop0"].shape[1]
    found = {
        "embeddings": (model.vocabulary.unpinned + 1 + len(labels.tags), width),
        **layer_shapes(0, width, units),
        **layer_shapes(1, 2 * units, units),
        "tags": (2 * units, len(labels.tags)),
        "tag_factors": (2, len(labels.tags)),
        "gaps": (2 * units, GAP_SLOTS * hidden),
        "gap_scales": (GAP_SLOTS * hidden,),
        "names": (NAME_SLOTS, labels.name_count, hidden),
        "moves": (hidden + 1, labels.move_count),
    }
    if labels.relations:
        own, outputs = arrays[f"loop{LAYERS}"].shape[1], FIRST_UPOS + len(labels.upos)
        found |= layer_shapes(LAYERS, 2 * units, own)
        found |= {"arcs": (2 * (units + own), outputs), "arc_factors": (2, outputs)}
        found |= {"distances": (2 * REACH + 1,), "relations": (len(labels.relations), SIZE + 1)}
    return found


def layer_shapes(layer: int, inputs: int, units: int) -> dict[str, tuple[int, ...]]:
    return {
        f"input{layer}": (inputs, 6 * units),
        f"loop{layer}": (2, units, 3 * units),
        f"factors{layer}": (2, 3, 3 * units),
    }


def packed_vocabulary(vocabulary: Vocabulary) -> Array:
    forms: dict[tuple[str, ...], list[str]] = {}
    for form, classes in vocabulary.classes.items():
        forms.setdefault(classes, []).append(form)
    listed = [(classes, " ".join(sorted(forms[classes]))) for classes in sorted(forms)]
    return np.frombuffer(zlib.compress(json.dumps([vocabulary.values, listed]).encode()), np.uint8)


def write_model(path: Path, model: Model) -> None:
    header = {"labels": attrs.asdict(model.labels), "notice": model.notice, "lemmas": model.lemmas}
    arrays = {**model.arrays, _WORDS: packed_vocabulary(model.vocabulary)}
    write_tensors(path, KIND, FORMAT_VERSION, header, arrays)


def read_model(path: Path) -> Model:
    header, arrays = read_tensors(path, KIND, FORMAT_VERSION, oldest=1)
    try:
        vocabulary = unpacked_vocabulary(arrays.pop(_WORDS), _SPELLINGS[header["format"]])
        lemmas = {tag: _read_rules(rules) for tag, rules in header.get("lemmas", {}).items()}
        model = Model(Labels(**header["labels"]), vocabulary, arrays, header["notice"], lemmas)
        if _is_sound(model):
            return model
    except (zlib.error, ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(path, None, f"this {KIND} is damaged")


def unpacked_vocabulary(packed: Array, spelling: Spelling = plain_spelling) -> Vocabulary:
    values, listed = json.loads(zlib.decompress(packed.tobytes()))
    if len(values) != COLUMNS or any(len(names) != CLASS_COLUMNS for names, _ in listed):
        raise ValueError
    return Vocabulary(values, StoredClasses(listed), spelling)


def _read_rules(rules: dict[str, list[Any]]) -> dict[str, Rule]:
    return {ending: (bool(keep), int(cut), str(add)) for ending, (keep, cut, add) in rules.items()}


def _is_sound(model: Model) -> bool:
    """The kernel checks no bounds."""
    labels, arrays = model.labels, model.arrays
    names = [*labels.phrases, *labels.tags, *labels.upos, *labels.relations]
    return (
        bool(labels.phrases and labels.tags and (labels.upos or not labels.relations))
        and all(name.split() == [name] for name in names)
        and isinstance(labels.tallest, int)
        and arrays["names"].shape[2] % LANES == 0
        and 1 <= labels.tallest <= MOST_TALLEST
        and {name: a.shape for name, a in arrays.items()} == _shapes(model)
        and all(array.size and np.isfinite(array).all() for array in arrays.values())
    )
