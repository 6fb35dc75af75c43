"""Retraining in a process of its own, which leaves the page quick and can be stopped."""

from __future__ import annotations

import multiprocessing
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Literal

import attrs

from cdpc.errors import CdpcError
from cdpc.machine.net import Net
from cdpc.playground.project import Project
from cdpc.playground.session import Draft, Session
from cdpc.progress import Advance


@attrs.frozen
class Status:
    state: Literal["idle", "running", "done", "stopped", "failed"]
    message: str = ""
    """The stage of a run, or why it failed."""
    done: int = 0
    total: int = 0


class Trainer:
    """One run at a time. The latest net of each grammar is kept in memory, and never written."""

    def __init__(self) -> None:
        self.status = Status("idle")
        self.nets: dict[str, Net] = {}
        self._process: BaseProcess | None = None
        self._listener: threading.Thread | None = None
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
            self.status = Status("running", "compiling")
            self._listener = threading.Thread(target=self._listen, args=(receiver,), daemon=True)
            self._listener.start()

    def stop(self) -> None:
        with self._lock:
            if self._process and self._listener and self.status.state == "running":
                self._process.terminate()
                self._listener.join()
                if self.status.state != "done":
                    self.status = Status("stopped")

    def _listen(self, receiver: Connection) -> None:
        with receiver, suppress(EOFError, OSError):
            while isinstance(message := receiver.recv(), Status):
                self.status = message
                if message.state == "failed":
                    return
            name, net = message
            self.nets[name] = net
            self.status = Status("done")
            return
        self.status = Status("failed", "the training process ended early; see the terminal")


def _train(project: Project, draft: Draft, repairs: bool, sender: Connection) -> None:
    """Sends statuses and, if all goes well, the grammar's name and its net."""
    from cdpc.net.training import USUAL_REPAIR, train_net

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the server ends this process

    def progress(stage: str, total: int) -> Advance:
        done = 0

        def advance(units: int) -> None:
            nonlocal done
            done += units
            sender.send(Status("running", stage, done, total))

        advance(0)
        return advance

    with suppress(BrokenPipeError):
        try:
            grammar = Session(project, draft).grammar
            net = train_net(grammar, progress=progress, repair=USUAL_REPAIR if repairs else None)
            sender.send((grammar.name, net))
        except CdpcError as error:
            sender.send(Status("failed", str(error)))
