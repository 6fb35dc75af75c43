import json
from pathlib import Path

import attrs
import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.errors import CheckFailed
from cdpc.machine.engine import Engine
from cdpc.machine.net import NO_FLOOR, untrained_repairs
from cdpc.program import layout as at
from cdpc.tools.ecosystem.onnx_export import check_model, net_inputs
from cdpc.tools.ecosystem.onnx_graph import build_model


@pytest.fixture(scope="module")
def parser():
    return cdpc.load("core")


def export(*arguments):
    return CliRunner().invoke(main, ["export", "onnx", *arguments], catch_exceptions=False)


def test_the_exported_net_takes_the_kernels_steps(parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert export("core").exit_code == 0
    session = onnxruntime.InferenceSession("core.onnx")
    names = json.loads(session.get_modelmeta().custom_metadata_map["steps"])
    for text in "The meeting seems to have been scheduled.", "The dog bark.":
        (outputs,) = session.run(["steps"], net_inputs(parser, text))
        steps = parser.parse(text).steps
        assert len(outputs) == len(steps) > 0
        for row, step in zip(outputs, steps, strict=True):
            assert row.max() <= at.REPAIR_CAP or names[row.argmax()] == step.winner
        assert (outputs.max(1) > at.REPAIR_CAP).all() == parser.parse(text).grammatical


def test_linear_and_absent_hidden_layers(parser):
    net = parser.engine.net
    scales = net.repairs.scales.copy()
    scales[at.HIDDEN_FLOOR] = NO_FLOOR
    for repairs in attrs.evolve(net.repairs, scales=scales), untrained_repairs(parser.grammar):
        engine = Engine(parser.grammar, attrs.evolve(net, repairs=repairs))
        assert check_model(build_model(engine).SerializeToString(), engine) > 0


def test_the_check_notices_one_changed_weight(parser):
    net = parser.engine.net
    weights = net.templates.weights + (np.arange(len(net.templates.weights)) == 5)
    other = attrs.evolve(net, templates=attrs.evolve(net.templates, weights=weights))
    with pytest.raises(CheckFailed):
        check_model(build_model(Engine(parser.grammar, other)).SerializeToString(), parser.engine)


def test_refusals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.cfg").write_text("S -> 'a'\n")
    assert ".cdpg grammar" in export("g.cfg").stderr
    assert "must end in .onnx" in export("core", "-o", "g.cfg").stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["S -> 'a'\n"]
