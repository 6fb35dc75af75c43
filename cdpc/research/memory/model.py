"""A trained memory net as plain data, and its file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from cdpc.arrays import Array
from cdpc.program.compiled import CompiledGrammar
from cdpc.research.model_file import read_net, write_net

_KIND, _WEIGHT = "memory net", "weights/"


@attrs.frozen
class Shape:
    """All that a net needs besides its weights."""

    width: int
    inputs: list[int]
    """The bits that the net reads."""
    outputs: list[Any]
    """What each output stands for."""
    traits: list[list[int]]
    """For each output, numbers that it shares with outputs that are alike in some way."""
    units: list[int] = attrs.Factory(list)
    """The units of a RAAM's symbols."""


@attrs.frozen(eq=False)
class Model:
    memory: str
    grammar: CompiledGrammar
    shape: Shape
    weights: dict[str, Array]


def write_model(path: Path, model: Model) -> None:
    # The design goes among the arrays so that the checksum covers it.
    design = json.dumps({"memory": model.memory, **attrs.asdict(model.shape)})
    arrays = {_WEIGHT + name: array for name, array in model.weights.items()}
    arrays["design"] = np.frombuffer(design.encode(), np.uint8)
    write_net(path, _KIND, model.grammar, arrays)


def read_model(path: Path) -> Model:
    grammar, arrays = read_net(path, _KIND)
    design = json.loads(arrays["design"].tobytes())
    weights = {name.removeprefix(_WEIGHT): arrays[name] for name in arrays if _WEIGHT in name}
    return Model(design.pop("memory"), grammar, Shape(**design), weights)
