"""A grammar's net as an ONNX graph. It computes in integers, so the proof carries over."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from cdpc.machine.engine import Engine
from cdpc.machine.net import RepairLayers, TemplateLayer
from cdpc.program import layout as at

_OPSET, _IR_VERSION = 17, 8


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Inputs are names or constants. Returns the name of the output."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = output or f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def wide(self, value: Any) -> str:
        return self.add("Cast", value, to=TensorProto.INT64)

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        array = value if isinstance(value, np.ndarray) else np.array(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def _template_outputs(graph: _Graph, layer: TemplateLayer) -> str:
    """The layer is sparse: each output is the difference of two running sums."""
    seen = graph.add("Gather", graph.wide("bits"), np.append(layer.bits, 0), axis=1)
    terms = graph.add("Mul", seen, graph.wide(np.append(layer.weights, np.int32(0))))
    sums = graph.add("CumSum", terms, 1, exclusive=1)
    ends = graph.add("Gather", sums, layer.starts[1:], axis=1)
    starts = graph.add("Gather", sums, layer.starts[:-1], axis=1)
    return graph.add("Add", graph.add("Sub", ends, starts), graph.wide(layer.bias))


def _dense(graph: _Graph, inputs: str, weights: at.Array, bias: at.Array, *limits: int) -> str:
    """`limits` are a right shift, a floor and a cap."""
    shift, floor, cap = limits
    sums = graph.add("Add", graph.add("MatMul", inputs, graph.wide(weights)), graph.wide(bias))
    # Div rounds towards zero, and a shift rounds down.
    multiples = graph.add("Sub", sums, graph.add("Mod", sums, 1 << shift))
    return graph.add("Clip", graph.add("Div", multiples, 1 << shift), floor, cap)


def _repair_outputs(graph: _Graph, layers: RepairLayers) -> str:
    shift, floor, last_shift = layers.scales.tolist()
    first, bias, second = layers.hidden_weights, layers.hidden_bias, layers.repair_weights.T
    if not len(bias):  # a net with no hidden units gets one that is always 0
        first, bias = np.zeros((len(first), 1), np.int8), np.zeros(1, np.int32)
        second = np.zeros((1, second.shape[1]), np.int8)
    hidden = _dense(graph, graph.wide("context"), first, bias, shift, floor, at.HIDDEN_CAP)
    rows = _dense(graph, hidden, second, layers.repair_bias, last_shift, 1, at.REPAIR_CAP)
    return graph.add("Gather", rows, layers.output_rows, axis=1)


def build_model(engine: Engine) -> onnx.ModelProto:
    """From `bits` and `context` to `steps`, the templates and then the repairs, and `blame`."""
    grammar, net, graph = engine.grammar, engine.net, _Graph()
    templates = _template_outputs(graph, net.templates)
    hidden_fed = _repair_outputs(graph, net.repairs)
    count = len(net.repairs.output_rows) - at.SUSPECTS
    repairs = graph.add("Slice", hidden_fed, [0], [count], [1])
    graph.add("Concat", templates, repairs, axis=1, output="steps")
    graph.add("Slice", hidden_fed, [count], [count + at.SUSPECTS], [1], output="blame")
    steps = list(map(engine.step_name, range(len(grammar.templates) + count)))
    inputs = _rows(TensorProto.UINT8, bits=grammar.bit_count, context=net.repairs.input_count)
    outputs = _rows(TensorProto.INT64, steps=len(steps), blame=at.SUSPECTS)
    model = helper.make_model(
        helper.make_graph(graph.nodes, grammar.name, inputs, outputs, graph.constants),
        producer_name="cdpc",
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    names = {"bits": list(map(str, grammar.encoding.bits)), "steps": steps}
    described = {key: json.dumps(value) for key, value in names.items()}
    helper.set_model_props(model, {**described, "fingerprint": grammar.fingerprint})
    return model


def _rows(kind: int, **widths: int) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(n, kind, ["states", w]) for n, w in widths.items()]
