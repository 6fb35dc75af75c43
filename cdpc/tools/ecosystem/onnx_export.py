"""Exporting a grammar's net to ONNX, and checking the model before it is written."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cdpc.api.deterministic import DeterministicParser
from cdpc.api.inputs import Parsable, as_sentence
from cdpc.api.load import load
from cdpc.api.parser import Parser
from cdpc.errors import CdpcError, CheckFailed, InputError, needing_extra
from cdpc.files import check_replaceable, write_atomically
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at

_DENSITIES = (0.01, 0.05, 0.15, 0.5)
_STATES_A_DENSITY = 64
_DOC_STRING_OF_64_BYTES = b"\x32\x40"

Inputs = dict[str, at.Array]


def export_onnx(
    grammar: str | Path, output: Path | None = None, *, force: bool = False
) -> tuple[Path, int]:
    """Write a grammar's net. Returns the file, and the number of states that it was checked on."""
    output = output or Path(f"{Path(grammar).stem}.onnx")
    if output.suffix.lower() != ".onnx":
        raise InputError(output, None, "the file's name must end in .onnx")
    check_replaceable(output, _has_valid_checksum, force)
    engine = _engine_of(load(grammar, fallback=False))
    with needing_extra("onnx"):
        import onnx

        from cdpc.tools.ecosystem.onnx_graph import build_model

    model = build_model(engine)
    onnx.checker.check_model(model, full_check=True)
    content = _with_checksum(model.SerializeToString())
    states = check_model(content, engine)
    write_atomically(output.resolve(), content)
    return output, states


def _with_checksum(content: bytes) -> bytes:
    """The checksum is the model's `doc_string`, since protobuf lets any field come last."""
    return content + _DOC_STRING_OF_64_BYTES + hashlib.sha256(content).hexdigest().encode()


def _has_valid_checksum(path: Path) -> bool:
    content = path.read_bytes()
    return content == _with_checksum(content[: -len(_with_checksum(b""))])


def net_inputs(parser: Parser, sentence: Parsable) -> Inputs:
    """The model's inputs, with a row for each step that the net takes on a sentence."""
    engine = _engine_of(parser)
    stepper = Stepper(engine, parser.listed_words.join(as_sentence(sentence, parser.tags)))
    bits, contexts = [], []
    while not (stepper.is_over or stepper.is_over_budget):
        bits.append(stepper.bits())
        contexts.append(np.bincount(stepper.context(), minlength=engine.net.repairs.input_count))
        step = stepper.decide("net")
        assert step is not None
        stepper.take(step)
    return {
        "bits": np.array(bits, np.uint8).reshape(-1, engine.grammar.bit_count),
        "context": np.array(contexts, np.uint8).reshape(-1, engine.net.repairs.input_count),
    }


def _engine_of(parser: Parser) -> Engine:
    if not isinstance(parser, DeterministicParser) or parser.decider != "net":
        raise CdpcError("only the net of a .cdpg grammar can be exported")
    parser.grammar.refuse_patterns("the ONNX model")
    return parser.engine


def check_model(content: bytes, engine: Engine) -> int:
    """Compare every output under onnxruntime with the net's own. Returns the number of states."""
    with needing_extra("onnx"):
        import onnxruntime

    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    net, states = engine.net, 0
    for inputs in _trial_inputs(engine):
        found = np.hstack(session.run(["steps", "blame"], inputs))
        for row, bits, context in zip(found, inputs["bits"], inputs["context"], strict=True):
            expected = net.templates.outputs(bits), net.repairs.outputs(np.flatnonzero(context))
            if not np.array_equal(row, np.concatenate(expected)):
                raise CheckFailed("onnxruntime's outputs differ from the net's; nothing is written")
            states += 1
    return states


def _trial_inputs(engine: Engine) -> Iterator[Inputs]:
    """Random states, each made to match some template so that outputs of both signs occur."""
    random, grammar = np.random.default_rng(0), engine.grammar
    for density in _DENSITIES:
        bits = random.random((_STATES_A_DENSITY, grammar.bit_count)) < density
        for row in bits if grammar.cubes else ():
            cube = grammar.cubes[random.integers(len(grammar.cubes))]
            row[list(cube)] = list(cube.values())
        context = random.random((_STATES_A_DENSITY, engine.net.repairs.input_count)) < density / 5
        yield {"bits": bits.astype(np.uint8), "context": context.astype(np.uint8)}
