"""Training a net, and keeping it."""

from __future__ import annotations

import attrs

from cdpc.compiler.driver import generated_files
from cdpc.errors import CdpcError
from cdpc.machine.net_file import NET_FILE, write_net
from cdpc.playground.answers import Json
from cdpc.playground.project import Project, has_rules
from cdpc.playground.session import Draft, Sessions
from cdpc.playground.training import Trainer
from cdpc.program.folders import check_folder, folder_in, write_folder


class NetCalls:
    def __init__(self, sessions: Sessions, trainer: Trainer) -> None:
        self.sessions, self.project, self.trainer = sessions, sessions.project, trainer

    def net(self, draft: Draft) -> Json:
        """Whether a net is proved for these rules, and whether it is only in memory."""
        with self.sessions.using(draft) as session:
            net = session.net
            return {"proved": net is not None, "unsaved": bool(net) and net is session.trained}

    def train(self, draft: Draft, repairs: bool) -> Json:
        self.project.path_of(draft.grammar)
        self.trainer.start(self.project, draft, repairs)
        return self.training()

    def training(self) -> Json:
        return attrs.asdict(self.trainer.status)

    def stop_training(self) -> Json:
        self.trainer.stop()
        return self.training()

    def save_net(self, draft: Draft) -> Json:
        """Write what `cdpc compile` and `cdpc train` would, with the net that was trained here."""
        with self.sessions.using(draft) as session:
            if (net := session.net) is None or net is not session.trained:
                raise CdpcError("no net has been trained here for these rules")
            if edited := [name for name in session.names.values() if name in draft.edits]:
                raise CdpcError(f"save {', '.join(edited)} first, since the net is for that text")
            _refuse_namesake(self.project, draft.grammar)
            folder = folder_in(self.project.root, session.path)
            files = generated_files(session.bench.analysis)
            for name in (*files, NET_FILE):
                self.project.check_inside(folder / name)
            check_folder(folder, force=False)
            write_folder(folder, files)
            write_net(folder / NET_FILE, net)
            self.trainer.nets.pop(session.path)
        return {"folder": self.project.name_of(folder)}


def _refuse_namesake(project: Project, grammar: str) -> None:
    path = project.path_of(grammar)
    for name in filter(has_rules, project.grammars()):
        other = project.path_of(name)
        if other != path and other.stem == path.stem and not project.is_bundled(other):
            raise CdpcError(f"{name} and {grammar} would share one output folder; rename one")
