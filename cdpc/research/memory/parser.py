"""The parser whose net has a learned memory. Without PyTorch, importing this says how to get it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cdpc.errors import needing_extra
from cdpc.research.memory.model import Model, read_model
from cdpc.research.parser import UnprovedParser
from cdpc.research.running import Outcome
from cdpc.text.sentence import Sentence

with needing_extra("torch"):
    import torch

    from cdpc.research.determinism import one_thread, seeded
    from cdpc.research.memory.network import MemoryNet
    from cdpc.research.memory.raam_net import RaamNet
    from cdpc.research.memory.recurrent import RecurrentNet
    from cdpc.research.memory.words import WordsNet

NETS: dict[str, type[MemoryNet]] = {"raam": RaamNet, "recurrent": RecurrentNet, "words": WordsNet}


def load_model(path: Path) -> MemoryParser:
    return MemoryParser(read_model(path))


class MemoryParser(UnprovedParser):
    def __init__(self, model: Model) -> None:
        super().__init__(model.grammar)
        with seeded(0):  # making a net draws weights
            net = NETS[model.memory](self.engine, model.shape)
            net.load_state_dict({name: torch.tensor(a) for name, a in model.weights.items()})
        self.net, self.step_name = net.eval().requires_grad_(False), net.step_name

    def run(self, sentences: Sequence[Sentence]) -> list[Outcome]:
        """One at a time, so that no result depends on its batch."""
        with one_thread(), torch.inference_mode():
            return list(map(self.net.parse, sentences))
