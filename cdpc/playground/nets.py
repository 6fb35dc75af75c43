"""Finding a net for the rules in the editor. None is used without a proof for those very rules."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cdpc.errors import InputError
from cdpc.language.locations import BUNDLE, project_of
from cdpc.machine.net import Net
from cdpc.machine.net_file import NET_FILE, read_net
from cdpc.playground.project import Project
from cdpc.program.compiled import CompiledGrammar
from cdpc.program.folders import folder_in
from cdpc.proof.agreement import prove


def proved_net(
    project: Project, path: Path, grammar: CompiledGrammar, trained: Net | None
) -> Net | None:
    """The net that was `trained` in the playground, or else one on disk."""
    for net in _candidates(project, path, grammar, trained):
        if net and net.fingerprint == grammar.fingerprint and prove(net, grammar) is None:
            return net
    return None


def _candidates(
    project: Project, path: Path, grammar: CompiledGrammar, trained: Net | None
) -> Iterator[Net | None]:
    yield trained
    own = [folder_in(folder, path) / NET_FILE for folder in (project.root, project_of(path))]
    for file in (*filter(project.holds, own), folder_in(BUNDLE, path) / NET_FILE):
        if os.path.isfile(file):
            with suppress(InputError):  # a damaged file is passed over
                yield read_net(file, grammar)
