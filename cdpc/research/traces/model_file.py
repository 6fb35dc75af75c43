"""A trace model on disk: the net, and the compiled grammar whose machine it drives."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cdpc.arrays import Array
from cdpc.errors import InputError
from cdpc.program import store
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.research.traces.network import Network

KIND, _FORMAT_VERSION = "trace net", 1


def write_model(path: Path, grammar: CompiledGrammar, network: Network) -> None:
    write_with_grammar(path, KIND, _FORMAT_VERSION, grammar, network._asdict())


def read_model(path: Path) -> tuple[CompiledGrammar, Network]:
    grammar, arrays = read_with_grammar(path, KIND, _FORMAT_VERSION, Network._fields.__contains__)
    return grammar, Network(**arrays)


def write_with_grammar(
    path: Path, kind: str, version: int, grammar: CompiledGrammar, own: dict[str, Array]
) -> None:
    files = store.serialise(grammar, (), {})
    arrays = {name: np.frombuffer(zlib.compress(data), np.uint8) for name, data in files.items()}
    arrays |= own
    header = {"machine": store.FORMAT_VERSION, "checksum": _checksum(arrays)}
    write_tensors(path, kind, version, header, arrays)


def read_with_grammar(
    path: Path, kind: str, version: int, is_own: Callable[[str], bool]
) -> tuple[CompiledGrammar, dict[str, Array]]:
    """The grammar, and the net's own arrays."""
    header, arrays = read_tensors(path, kind, version)
    if header.get("machine") != store.FORMAT_VERSION:
        raise InputError(path, None, f"this {kind} is from another version of cdpc; learn it again")
    if header.get("checksum") != _checksum(arrays):  # the kernel checks no bounds
        raise InputError(path, None, f"this {kind} is damaged")
    own = {name: arrays.pop(name) for name in list(filter(is_own, arrays))}
    files = {name: zlib.decompress(array.tobytes()) for name, array in arrays.items()}
    return store.deserialise(files), own


def _checksum(arrays: dict[str, Array]) -> str:
    total = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        total.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()
