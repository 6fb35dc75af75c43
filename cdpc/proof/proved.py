"""Loading a net only if its proof passes."""

from __future__ import annotations

from pathlib import Path

from cdpc.machine.net import Net
from cdpc.machine.net_file import find_net
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import StaleOutput, command_for
from cdpc.proof.agreement import prove


def read_proved_net(path: Path, grammar: CompiledGrammar) -> Net:
    file, net = find_net(path, grammar)
    if prove(net, grammar) is not None:
        raise StaleOutput(
            f"{file} does not agree with the rules; run `{command_for('train', path)}`"
        )
    return net
