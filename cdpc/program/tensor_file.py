"""Weights on disk: safetensors, with a header that says what they are."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from cdpc.arrays import Array
from cdpc.errors import InputError
from cdpc.files import write_atomically


def write_tensors(
    path: Path, kind: str, version: int, header: dict[str, Any], arrays: dict[str, Array]
) -> None:
    # safetensors scrambles non-contiguous arrays, and orders several metadata keys at random.
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {"cdpc": json.dumps({"kind": kind, "format": version, **header})}
    write_atomically(path, safetensors.numpy.save(contiguous, metadata))


def stored_kind(path: Path) -> str:
    """The kind that a file's header names."""
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            return str(json.loads(file.metadata()["cdpc"])["kind"])
    except (safetensors.SafetensorError, OSError, ValueError, LookupError, TypeError):
        raise InputError(path, None, "this is not a cdpc model, or it is damaged") from None


def read_tensors(
    path: Path, kind: str, version: int, *, oldest: int | None = None
) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header and arrays of a file of this kind, in a format from `oldest` to `version`."""
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads(file.metadata()["cdpc"])
            found = header["kind"], header["format"]
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except FileNotFoundError:
        raise InputError(path, None, "no such file") from None
    except (safetensors.SafetensorError, OSError, ValueError, LookupError, TypeError):
        raise InputError(path, None, f"this is not a cdpc {kind}, or it is damaged") from None
    if found[0] != kind:
        raise InputError(path, None, f"this is a {found[0]}, not a {kind}")
    if found[1] not in range(oldest or version, version + 1):
        raise InputError(path, None, f"this {kind} has format {found[1]}; cdpc reads {version}")
    return header, arrays
