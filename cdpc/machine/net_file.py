"""A grammar's net on disk."""

from __future__ import annotations

from pathlib import Path

import attrs
import numpy as np

from cdpc.errors import InputError
from cdpc.machine.menu import Prototype, repair_menu
from cdpc.machine.net import NO_FLOOR, Net, RepairLayers, TemplateLayer
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import StaleOutput, candidate_folders, command_for, compiled_folder
from cdpc.program.tensor_file import read_tensors, write_tensors

NET_FILE = "net.safetensors"
_KIND, _FORMAT_VERSION = "grammar net", 4
_REPAIR_ARRAYS = ("hidden_weights", "hidden_bias", "repair_weights", "repair_bias", "scales")


def write_net(path: Path, net: Net) -> None:
    arrays = {f"template_{name}": array for name, array in attrs.asdict(net.templates).items()}
    arrays |= {name: getattr(net.repairs, name) for name in _REPAIR_ARRAYS}
    prototypes = [attrs.astuple(prototype) for prototype in net.repairs.prototypes]
    header = {
        "fingerprint": net.fingerprint,
        "atoms": net.repairs.atoms,
        "models": prototypes,
        "shared_rules": net.repairs.shared_rules,
    }
    write_tensors(path, _KIND, _FORMAT_VERSION, header, arrays)


def read_net(path: Path, grammar: CompiledGrammar) -> Net | None:
    """The net in a file, or None if it was trained for other rules."""
    header, arrays = read_tensors(path, _KIND, _FORMAT_VERSION)
    if header.get("fingerprint") != grammar.fingerprint:
        return None
    try:
        layer = TemplateLayer(*(arrays[f"template_{f.name}"] for f in attrs.fields(TemplateLayer)))
        prototypes = tuple(
            Prototype(str(word), _names(reading), None if kept is None else _names(kept))
            for word, reading, kept in header["models"]
        )
        repairs = RepairLayers(
            **{name: arrays[name] for name in _REPAIR_ARRAYS},
            atoms=_names(header["atoms"]),
            prototypes=prototypes,
            shared_rules=tuple(sorted(set(map(int, header.get("shared_rules", ()))))),
        )
        if _layer_fits(layer, grammar) and _repairs_fit(repairs, grammar):
            return Net(grammar.fingerprint, layer, repairs)
    except (LookupError, TypeError, ValueError):
        pass
    raise InputError(path, None, "the weights do not fit the grammar; the file is damaged")


def _names(names: list[object]) -> tuple[str, ...]:
    return tuple(map(str, names))


def _layer_fits(layer: TemplateLayer, grammar: CompiledGrammar) -> bool:
    """The kernel checks no bounds, and the proof is for integers."""
    count = len(grammar.tables.templates)
    return bool(
        (layer.starts.dtype, layer.bits.dtype) == (np.int64, np.int32)
        and layer.weights.dtype == np.int32
        and layer.bias.dtype in (np.int32, np.int64)
        and (layer.starts.shape, layer.bias.shape) == ((count + 1,), (count,))
        and layer.bits.shape == layer.weights.shape == (layer.starts[-1],)
        and layer.starts[0] == 0
        and np.all(np.diff(layer.starts) >= 0)
        and np.all((layer.bits >= 0) & (layer.bits < grammar.bit_count))
        and not _has_repeats(layer)
        and np.all(abs(layer.as_losses()[0]) < 2**31)
    )


def _has_repeats(layer: TemplateLayer) -> bool:
    owners = np.repeat(np.arange(len(layer.bias), dtype=np.int64), np.diff(layer.starts))
    return not np.diff(np.sort(owners << 32 | layer.bits)).all()


def _repairs_fit(layers: RepairLayers, grammar: CompiledGrammar) -> bool:
    repairs = len(repair_menu(grammar, layers.prototypes)) + at.SUSPECTS
    repairs -= len(layers.shared_rules[1:])
    rules = range(grammar.tables.templates[:, at.RULE].max(initial=-1) + 1)
    (units,), (hidden_shift, floor, repair_shift) = layers.hidden_bias.shape, layers.scales
    return bool(
        layers.hidden_weights.dtype == layers.repair_weights.dtype == np.int8
        and layers.hidden_weights.shape == (at.SIGNALS + len(layers.atoms) * at.VIEWS, units)
        and units <= at.MOST_HIDDEN_UNITS
        and (layers.repair_weights.shape, layers.repair_bias.shape)
        == ((repairs, units), (repairs,))
        and 0 <= min(hidden_shift, repair_shift) <= max(hidden_shift, repair_shift) < 31
        and all(rule in rules for rule in layers.shared_rules)
        and floor in (0, NO_FLOOR)
        and all(prototype.reading for prototype in layers.prototypes)
    )


def find_net(path: Path, grammar: CompiledGrammar) -> tuple[Path, Net]:
    """The net that was trained for the grammar at `path`, and its file."""
    for folder in candidate_folders(path):
        if (file := folder / NET_FILE).is_file():
            try:
                net = read_net(file, grammar)
            except InputError as error:
                raise StaleOutput(f"{error}; run `{command_for('train', path)}`") from None
            if net is not None:
                return file, net
    was_trained = (compiled_folder(path) / NET_FILE).exists()
    fault = "has changed since its net was trained" if was_trained else "has no net yet"
    raise StaleOutput(f"{path} {fault}; run `{command_for('train', path)}`")
