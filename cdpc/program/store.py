"""A compiled grammar as the files of its folder."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.numpy

from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import (
    FORMAT_VERSION,
    MACHINE_FILE,
    MANIFEST_FILE,
    PROGRAM_FILE,
    TABLES_FILE,
    checksum,
    fresh_files,
)
from cdpc.program.layout import Tables
from cdpc.program.lexicon import Lexicon
from cdpc.program.phrases import read_phrases
from cdpc.program.program import Program

_PLAIN_FIELDS = ("name", "fingerprint", "atom_names", "register_count", "fallback")


def _json(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def serialise(
    grammar: CompiledGrammar, sources: Sequence[tuple[Any, ...]], texts: dict[str, bytes]
) -> dict[str, bytes]:
    """`texts`, which are for people, the files that `read_compiled` reads, and their manifest."""
    from cdpc.program.program_json import unstructure_program

    plain = {field: getattr(grammar, field) for field in _PLAIN_FIELDS}
    if grammar.phrases:
        plain["phrases"] = grammar.phrases
    if grammar.rule_labels:
        plain["rule_labels"] = grammar.rule_labels
    files = {
        TABLES_FILE: safetensors.numpy.save(grammar.tables._asdict()),
        MACHINE_FILE: _json({**plain, "lexicon": grammar.lexicon.data}),
        PROGRAM_FILE: _json(unstructure_program(grammar.program)),
    }
    checksums = {name: checksum(content.strip()) for name, content in files.items()}
    manifest = {"format": FORMAT_VERSION, "sources": sources, "files": checksums}
    manifest["texts"] = {name: checksum(content) for name, content in texts.items()}
    return texts | files | {MANIFEST_FILE: _json(manifest)}


def read_compiled(path: Path) -> CompiledGrammar:
    return deserialise(fresh_files(path)[1])


def deserialise(files: dict[str, bytes]) -> CompiledGrammar:
    fields = json.loads(files[MACHINE_FILE])
    arrays = safetensors.numpy.load(files[TABLES_FILE])
    return CompiledGrammar(
        tables=Tables(**{name: array.copy() for name, array in arrays.items()}),
        lexicon=Lexicon(fields.pop("lexicon")),
        read_program=partial(_read_program, files[PROGRAM_FILE]),
        phrases=read_phrases(fields.pop("phrases")) if "phrases" in fields else None,
        **fields,
    )


def _read_program(content: bytes) -> Program:
    from cdpc.program.program_json import structure_program

    return structure_program(json.loads(content))
