"""The state behind one page, and its calls by name."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from cdpc.playground.answers import Json
from cdpc.playground.calls.files import FileCalls
from cdpc.playground.calls.nets import NetCalls
from cdpc.playground.calls.other_parsers import OtherParserCalls
from cdpc.playground.calls.parsing import ParsingCalls
from cdpc.playground.calls.testing import TestingCalls
from cdpc.playground.project import Project
from cdpc.playground.session import Sessions
from cdpc.playground.training import Trainer


class Playground:
    """`grammar` is the file that the page opens first."""

    def __init__(self, root: Path, grammar: Path | None = None) -> None:
        project, self.trainer = Project(root), Trainer()
        sessions = Sessions(project, self.trainer.nets)
        groups = (
            FileCalls(project, grammar),
            ParsingCalls(sessions),
            OtherParserCalls(project),
            NetCalls(sessions, self.trainer),
            TestingCalls(sessions),
        )
        self.calls: dict[str, Callable[..., Json]] = {
            name: getattr(group, name)
            for group in groups
            for name in vars(type(group))
            if not name.startswith("_")
        }
