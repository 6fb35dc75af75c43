"""Finding a learned model by name or path, and the module that loads its kind."""

from __future__ import annotations

import importlib
import os
from pathlib import Path

from cdpc.api.parser import Parser
from cdpc.errors import CdpcError, InputError
from cdpc.language.locations import BUNDLED_MODELS

LOADERS = {
    "memory net": "cdpc.research.memory.parser",
    "trace net": "cdpc.research.traces.parser",
    "treebank net": "cdpc.api.treebank",
}
"""For each `kind` in a model's header, the module whose `load_model(path)` returns its parser."""

_HEADER_LENGTH_BYTES = 8


def names_a_model(name: str | Path) -> bool:
    """Whether this is a bundled model's name, or a file that is named or begins like a model."""
    if name in BUNDLED_MODELS or Path(name).suffix.lower() in (".safetensors", ".model"):
        return True
    if not os.path.isfile(name):
        return False
    try:
        with open(name, "rb") as file:
            return file.read(_HEADER_LENGTH_BYTES + 1).endswith(b"\0\0\0{")
    except OSError:
        return False


def find_model(name: str | Path) -> Path:
    """A bundled name always means the bundled model; `./treebank` is a file."""
    if isinstance(name, str) and name in BUNDLED_MODELS:
        return BUNDLED_MODELS[name]
    if os.path.isfile(name):
        return Path(name)
    advice = f"give a file that `cdpc learn` wrote, or one of: {', '.join(BUNDLED_MODELS)}"
    raise CdpcError(f"there is no model {str(name)!r}; {advice}")


def load_model(name: str | Path) -> Parser:
    """The parser for a model's path or bundled name."""
    from cdpc.program.tensor_file import stored_kind

    path = find_model(name)
    kind = stored_kind(path)
    if kind not in LOADERS:
        raise InputError(path, None, f"this is a {kind}, not a {' or a '.join(LOADERS)}")
    return importlib.import_module(LOADERS[kind]).load_model(path)
