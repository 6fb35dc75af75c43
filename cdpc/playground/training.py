"""Retraining in a process of its own, which leaves the page quick and can be stopped."""

from __future__ import annotations

import multiprocessing
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Literal

import attrs

from cdpc.errors import CdpcError
from cdpc.machine.net import Net
from cdpc.playground.project import Project
from cdpc.playground.session import Draft, Session
from cdpc.progress import Advance


@attrs.frozen
class Status:
    state: Literal["idle", "running", "done", "stopped", "failed"] = "idle"
    run: int = 0
    """How many runs have been started."""
    grammar: str = ""
    message: str = ""
    """The stage of a run, or why it failed."""
    done: int = 0
    total: int = 0


class Trainer:
    """One run at a time. The latest net of each grammar is kept in memory, by its path."""

    def __init__(self) -> None:
        self.status = Status()
        self.nets: dict[Path, Net] = {}
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()

    def start(self, project: Project, draft: Draft, repairs: bool) -> None:
        with self._lock:
            if self.status.state == "running":
                raise CdpcError("a net is being trained already")
            context = multiprocessing.get_context("spawn")  # forking a threaded server can hang
            receiver, sender = context.Pipe(duplex=False)
            arguments = project, draft, repairs, sender
            self._process = context.Process(target=_train, args=arguments, daemon=True)
            self._process.start()
            sender.close()
            self.status = Status("running", self.status.run + 1, draft.grammar, "compiling")
            listening = receiver, self.status.run, project.path_of(draft.grammar)
            threading.Thread(target=self._listen, args=listening, daemon=True).start()

    def stop(self) -> None:
        """This waits for nothing, and the process cannot ignore it."""
        with self._lock:
            if self._process and self.status.state == "running":
                self._process.kill()
                self.status = attrs.evolve(self.status, state="stopped")

    def _listen(self, receiver: Connection, run: int, path: Path) -> None:
        try:
            with receiver, suppress(EOFError, OSError):
                while True:
                    self._report(run, path, **receiver.recv())
        finally:
            cause = "the training process ended early; see the terminal"
            self._report(run, path, state="failed", message=cause)

    def _report(self, run: int, path: Path, net: Net | None = None, **changes: Any) -> None:
        """A run that has ended, or was stopped, has no more to say."""
        with self._lock:
            if (self.status.run, self.status.state) == (run, "running"):
                if net:
                    self.nets[path] = net
                self.status = attrs.evolve(self.status, **changes)


def _train(project: Project, draft: Draft, repairs: bool, sender: Connection) -> None:
    """Sends changes to the status and, if all goes well, the net."""
    from cdpc.net.training import USUAL_REPAIR, train_net

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the server ends this process

    def progress(stage: str, total: int) -> Advance:
        done = 0

        def advance(units: int) -> None:
            nonlocal done
            done += units
            sender.send({"message": stage, "done": done, "total": total})

        advance(0)
        return advance

    with suppress(BrokenPipeError):
        try:
            grammar = Session(project, draft).bench.grammar
            net = train_net(grammar, progress=progress, repair=USUAL_REPAIR if repairs else None)
            sender.send({"state": "done", "net": net})
        except CdpcError as error:
            sender.send({"state": "failed", "message": str(error)})
