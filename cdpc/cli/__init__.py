"""The `cdpc` command."""

import click

from cdpc import __version__
from cdpc.cli.group import PackageGroup

main = PackageGroup(
    "cdpc.cli.commands",
    name="cdpc",
    help="Compile deterministic grammars into proved neural parsers, and parse with them.",
)
click.version_option(__version__, prog_name="cdpc", message="%(prog)s %(version)s")(main)
