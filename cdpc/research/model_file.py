"""A trace or memory net on disk, with the Program and lexicon of its grammar.

The compiled tables are built again on reading, so a model outlives a change in their format.
"""

from __future__ import annotations

import hashlib
import json
import zlib
from pathlib import Path

import numpy as np

from cdpc.arrays import Array
from cdpc.compiler.driver import build_program
from cdpc.errors import InputError
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.lexicon import Lexicon
from cdpc.program.program_json import structure_program, unstructure_program
from cdpc.program.tensor_file import read_tensors, write_tensors

_FORMAT_VERSION = 1
_PROGRAM, _LEXICON = "program.json", "machine.json"


def write_net(path: Path, kind: str, grammar: CompiledGrammar, net: dict[str, Array]) -> None:
    data = {
        _PROGRAM: unstructure_program(grammar.program),
        _LEXICON: {"lexicon": grammar.lexicon.data},
    }
    arrays = net | {
        name: np.frombuffer(zlib.compress(json.dumps(value).encode()), np.uint8)
        for name, value in data.items()
    }
    write_tensors(path, kind, _FORMAT_VERSION, {"checksum": _checksum(arrays)}, arrays)


def read_net(path: Path, kind: str) -> tuple[CompiledGrammar, dict[str, Array]]:
    """The grammar, and the file's arrays by name."""
    header, arrays = read_tensors(path, kind, _FORMAT_VERSION)
    if header.get("checksum") != _checksum(arrays):  # the kernel checks no bounds
        raise InputError(path, None, f"this {kind} is damaged")
    program, words = (json.loads(zlib.decompress(arrays[n].data)) for n in (_PROGRAM, _LEXICON))
    return build_program(structure_program(program), Lexicon(words["lexicon"])), arrays


def _checksum(arrays: dict[str, Array]) -> str:
    total = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        total.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()
