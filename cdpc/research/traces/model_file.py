"""A trace model on disk: the net, and the compiled grammar whose machine it drives."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cdpc.arrays import Array
from cdpc.compiler.driver import build_program
from cdpc.errors import InputError
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Lexicon
from cdpc.program.program_json import structure_program, unstructure_program
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.research.traces.network import Network

KIND, _FORMAT_VERSION = "trace net", 1
_PROGRAM, _LEXICON = "program.json", "machine.json"


def write_model(path: Path, grammar: CompiledGrammar, network: Network) -> None:
    write_with_grammar(path, KIND, _FORMAT_VERSION, grammar, network._asdict())


def read_model(path: Path) -> tuple[CompiledGrammar, Network]:
    grammar, arrays = read_with_grammar(path, KIND, _FORMAT_VERSION, Network._fields.__contains__)
    return grammar, Network(**arrays)


def write_with_grammar(
    path: Path, kind: str, version: int, grammar: CompiledGrammar, own: dict[str, Array]
) -> None:
    """The tables are left out, so that the model outlives a change in their format."""
    data = {
        _PROGRAM: unstructure_program(grammar.program),
        _LEXICON: {"lexicon": grammar.lexicon.data},
    }
    arrays = own | {
        name: np.frombuffer(zlib.compress(json.dumps(value).encode()), np.uint8)
        for name, value in data.items()
    }
    write_tensors(path, kind, version, {"checksum": _checksum(arrays)}, arrays)


def read_with_grammar(
    path: Path, kind: str, version: int, is_own: Callable[[str], bool]
) -> tuple[CompiledGrammar, dict[str, Array]]:
    """The grammar, and the net's own arrays."""
    header, arrays = read_tensors(path, kind, version)
    if header.get("checksum") != _checksum(arrays):  # the kernel checks no bounds
        raise InputError(path, None, f"this {kind} is damaged")
    program, words = (json.loads(zlib.decompress(arrays[n].data)) for n in (_PROGRAM, _LEXICON))
    grammar = build_program(structure_program(program), Lexicon(words["lexicon"]))
    return grammar, {name: array for name, array in arrays.items() if is_own(name)}


def _checksum(arrays: dict[str, Array]) -> str:
    total = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        total.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()
