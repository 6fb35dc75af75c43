"""Serving the playground, to this machine only."""

from __future__ import annotations

import gc
import logging
from pathlib import Path

from cdpc.api.load import CONTEXT_FREE_SUFFIXES
from cdpc.errors import CdpcError, InputError, needing_extra
from cdpc.language.locations import find_source

LOOPBACK = "127.0.0.1"
OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""With the usual 700, a third of each compile goes to looking for garbage."""
_THREADS = 8


def find_first(grammar: str) -> Path:
    """The file that a grammar's name or path stands for, whether context-free or not."""
    path = Path(grammar)
    if path.suffix.lower() not in CONTEXT_FREE_SUFFIXES:
        return find_source(grammar)
    if not path.is_file():
        raise InputError(path, None, "no such grammar file")
    return path


class Server:
    """It listens as soon as it is made. Port 0 takes any free port."""

    def __init__(self, root: Path, grammar: Path | None = None, port: int = 0) -> None:
        with needing_extra("serve"):
            import django_ace  # noqa: F401
            import waitress

            from cdpc.playground.guards import MOST_BYTES
            from cdpc.playground.playground import Playground
            from cdpc.playground.web import application

        self.playground = Playground(root, grammar)
        for logger in ("django.request", "waitress.queue"):
            logging.getLogger(logger).setLevel(logging.ERROR)
        try:
            self._server = waitress.create_server(
                application(self.playground),
                host=LOOPBACK,
                port=port,
                threads=_THREADS,
                max_request_body_size=MOST_BYTES,
                # Else large bodies would pass through temporary files.
                inbuf_overflow=2 * MOST_BYTES,
                outbuf_overflow=8 * MOST_BYTES,
            )
        except OSError as error:
            cause = f"cannot listen on port {port}: {error.strerror}"
            raise CdpcError(f"{cause}; choose another with --port") from None
        self.url = f"http://{LOOPBACK}:{self._server.effective_port}/"

    def run(self) -> None:
        """Answer requests until Ctrl-C."""
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        try:
            self._server.run()
        finally:
            self.playground.trainer.stop()
