"""Command groups, and the one place where errors become exit codes."""

from __future__ import annotations

import importlib
from collections.abc import Mapping, Sequence
from typing import Any

import click

from cdpc.errors import CdpcError, CheckFailed

INTERRUPTED = 130


class LazyGroup(click.Group):
    """A group whose commands are imported on demand, from the modules that list them.

    Commands import heavy libraries inside their functions, so that `--help` is quick.
    """

    def __init__(self, modules: Mapping[str, Sequence[str]], **options: Any) -> None:
        settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        super().__init__(context_settings=settings, **options)
        self._homes = {name: module for module, names in modules.items() for name in names}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._homes)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._homes:
            return None
        members = vars(importlib.import_module(f"cdpc.cli.{self._homes[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CdpcError as error:
            click.echo(str(error), err=True)
            ctx.exit(1 if isinstance(error, CheckFailed) else 2)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
