"""The state of training after an epoch, in memory and on disk."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import attrs
import numpy as np

from cdpc.errors import InputError
from cdpc.program.tensor_file import read_tensors, write_tensors
from cdpc.research.induction.settings import Settings

_KIND, _VERSION = "induction checkpoint", 1
_ADVICE = "add --start-over to replace it, or write the grammar to another file"

Arrays = dict[str, np.ndarray]


class Epoch(NamedTuple):
    start: int
    number: int
    bits: float
    """The negative log likelihood of a held-out word."""


@attrs.define
class State:
    history: list[Epoch] = attrs.Factory(list)
    latest: Arrays = attrs.Factory(dict)
    """The network and its optimiser, after the last epoch."""
    best: Arrays = attrs.Factory(dict)
    """The same, after the best epoch."""

    @property
    def best_epoch(self) -> Epoch:
        return min(self.history, key=lambda epoch: epoch.bits)


def write_checkpoint(path: Path, state: State, text: str, settings: Settings) -> None:
    """`text` is the corpus's fingerprint."""
    header = {"text": text, "settings": attrs.asdict(settings), "history": state.history}
    parts = {"latest": state.latest, "best": state.best}
    arrays = {f"{part}/{name}": array for part in parts for name, array in parts[part].items()}
    write_tensors(path, _KIND, _VERSION, header, arrays)


def read_checkpoint(path: Path, text: str, settings: Settings) -> State:
    """Refuses the checkpoint of any other run."""
    try:
        header, arrays = read_tensors(path, _KIND, _VERSION)
    except InputError as error:
        raise InputError(path, None, f"{error.cause}; {_ADVICE}") from None
    if difference := _difference(header, text, settings):
        raise InputError(path, None, f"this checkpoint is of a run with {difference}; {_ADVICE}")
    latest, best = (
        {name.removeprefix(part): array for name, array in arrays.items() if name.startswith(part)}
        for part in ("latest/", "best/")
    )
    return State([Epoch(*epoch) for epoch in header["history"]], latest, best)


def _difference(header: dict[str, Any], text: str, settings: Settings) -> str:
    if header.get("text") != text:
        return "other text"
    stored = header.get("settings", {})
    names = [name for name, value in attrs.asdict(settings).items() if stored.get(name) != value]
    return ", ".join(f"another --{name}" for name in names)
