"""Command groups, and the one place where errors become exit codes."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

import click

from cdpc.errors import CdpcError, CheckFailed

INTERRUPTED = 130


class PackageGroup(click.Group):
    """A group with one command for each module of a package, imported on demand.

    Each module defines `command`, and imports heavy libraries inside it, so that `--help` is quick.
    """

    def __init__(self, package: str, **options: Any) -> None:
        settings = {"help_option_names": ["-h", "--help"], "show_default": True}
        super().__init__(context_settings=settings, **options)
        self.package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        folder = importlib.import_module(self.package).__path__
        return [module.name for module in pkgutil.iter_modules(folder)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{self.package}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CdpcError as error:
            click.echo(str(error), err=True)
            ctx.exit(1 if isinstance(error, CheckFailed) else 2)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
