"""The 1989 net on disk, in a file of its own that is marked unproved."""

from __future__ import annotations

from pathlib import Path

from cdpc.errors import InputError
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import StaleOutput, candidate_folders, command_for
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.research.net1989.coding import Coding
from cdpc.research.net1989.network import Network, layer_shapes

NET_FILE = "net-1989.safetensors"
_KIND, _FORMAT_VERSION = "1989 net", 1


def _header(grammar: CompiledGrammar) -> dict[str, object]:
    return {"proved": False, "fingerprint": grammar.fingerprint, "atoms": grammar.atom_names}


def write_network(path: Path, network: Network, grammar: CompiledGrammar) -> None:
    write_tensors(path, _KIND, _FORMAT_VERSION, _header(grammar), network._asdict())


def _read_network(path: Path, grammar: CompiledGrammar) -> Network | None:
    """None if it was trained for other rules or other features."""
    header, arrays = read_tensors(path, _KIND, _FORMAT_VERSION)
    if any(header.get(key) != value for key, value in _header(grammar).items()):
        return None
    coding = Coding(grammar)
    shapes = layer_shapes(len(coding.inputs), len(coding.outputs))
    found = {name: array.shape for name, array in arrays.items()}
    if found != dict(zip(Network._fields, shapes, strict=True)):
        raise InputError(path, None, "the weights do not fit the grammar; the file is damaged")
    return Network(**arrays)


def find_network(path: Path, grammar: CompiledGrammar) -> Network:
    """The 1989 net that was trained for the grammar at `path`."""
    remedy = f"run `{command_for('train --method 1989', path)}`"
    files = [file for folder in candidate_folders(path) if (file := folder / NET_FILE).is_file()]
    for file in files:
        try:
            if network := _read_network(file, grammar):
                return network
        except InputError as error:
            raise StaleOutput(f"{error}; {remedy}") from None
    fault = "has changed since its 1989 net was trained" if files else "has no 1989 net yet"
    raise StaleOutput(f"{path} {fault}; {remedy}")
