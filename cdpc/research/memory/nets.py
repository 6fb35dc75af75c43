"""The net for each kind of memory. Without PyTorch, importing this says how to get it."""

from __future__ import annotations

from cdpc.errors import needing_extra
from cdpc.machine.engine import Engine
from cdpc.research.memory.model_file import Model

with needing_extra("torch"):
    import torch

    from cdpc.research.memory.network import MemoryNet, one_thread
    from cdpc.research.memory.raam_net import RaamNet
    from cdpc.research.memory.recurrent import RecurrentNet
    from cdpc.research.memory.words import WordsNet

NETS: dict[str, type[MemoryNet]] = {"raam": RaamNet, "recurrent": RecurrentNet, "words": WordsNet}


def net_of(model: Model) -> MemoryNet:
    """Ready to parse."""
    # Making a net draws weights, which must not disturb the caller's random numbers.
    with torch.random.fork_rng([]), one_thread():
        net = NETS[model.memory](Engine(model.grammar), model.shape)
        net.load_state_dict({name: torch.tensor(array) for name, array in model.weights.items()})
    return net.eval().requires_grad_(False)
